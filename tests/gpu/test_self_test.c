/* The self-test of a GPU's arithmetic, on a real device whose results are spoilt on their way back. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "gl/headless.h"
#include "gpu/compute.h"

enum { TRIALS = 5, SAMPLES = 512 };

static tarn_device *real;
static size_t spoilt_trial;

static const void *read_spoilt(void *user, tarn_readback *readback, bool wait)
{
    static uint32_t words[TRIALS][SAMPLES];
    memcpy(words, real->read_bytes(user, readback, wait), sizeof words);
    words[spoilt_trial][SAMPLES - 1] ^= 1U;
    return words;
}

static void one_wrong_bit_turns_the_device_away_with_its_fault(void **state)
{
    (void)state;
    static const char *const faults[TRIALS] = {"fuses", "reorders", "roots", "rounds down", "become zero"};
    char why_not[512];
    headless *context = headless_create(false, why_not, sizeof why_not);
    if (!context) {
        skip();
    }
    real = compute_create(why_not, sizeof why_not);
    assert_non_null(real);
    assert_true(compute_self_test(real, why_not, sizeof why_not));
    tarn_device wrapped = *real;
    wrapped.read_bytes = read_spoilt;
    for (spoilt_trial = 0; spoilt_trial < TRIALS; spoilt_trial++) {
        assert_false(compute_self_test(&wrapped, why_not, sizeof why_not));
        assert_non_null(strstr(why_not, faults[spoilt_trial]));
    }
    compute_destroy(real);
    headless_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_wrong_bit_turns_the_device_away_with_its_fault)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
