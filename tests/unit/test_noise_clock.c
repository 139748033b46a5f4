/* Perlin noise on the scene's clock, and on coarse levels, which only the library can ask for. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <tarn/tarn.h>

enum { SIDE = 9 };

static const char CONFIG[] = "nodes:\n"
                             "  moving: { use: perlin, wavelength: 50, seed: 1, z: -10, speed: 8 }\n"
                             "  still: { use: perlin, wavelength: 50, seed: 1, z: 14 }\n"
                             "  bent: { use: warp, in: still, east: still, south: 0.4 }\n";

typedef struct heights {
    float at[SIDE][SIDE];
} heights;

/* Every `stride`th sample of a level, from a place north-west of the origin. */
static heights compute(const char *name, double time, int32_t level, int32_t stride)
{
    const char *plugin_dirs[] = {TEST_PLUGINS "/../../lib/tarn/plugins", NULL};
    tarn_host *host = tarn_host_create(
        &(tarn_host_options){.size = sizeof(tarn_host_options), .threads = 1, .plugin_dirs = plugin_dirs},
        NULL);
    assert_non_null(host);
    tarn_load_options load = {.size = sizeof load, .path = "clock.yaml", .text = CONFIG};
    tarn_graph *graph = tarn_graph_load(host, &load, NULL);
    assert_non_null(graph);
    tarn_want want = {.region = {-3 * stride, -5 * stride, SIDE * stride, SIDE * stride, level}};
    assert_int_equal(tarn_graph_find(graph, name, &want.output, NULL), TARN_OK);
    tarn_request_options options = {.size = sizeof options, .wants = &want, .want_count = 1, .time = time};
    tarn_request *request = tarn_request_start(graph, &options, NULL);
    assert_int_equal(tarn_request_wait(request, NULL), TARN_OK);
    heights result;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            result.at[y][x] = tarn_field_row(tarn_request_field(request, 0), 0, y * stride)[x * stride];
        }
    }
    tarn_request_release(request);
    tarn_graph_release(graph);
    tarn_host_destroy(host);
    return result;
}

static void speed_moves_the_slice_with_the_clock(void **state)
{
    (void)state;
    heights still = compute("still", 100, 0, 1);
    heights early = compute("moving", 0, 0, 1);
    heights arrived = compute("moving", 3, 0, 1);
    assert_memory_equal(&arrived, &still, sizeof still);
    assert_memory_not_equal(&early, &still, sizeof still);
}

static void a_coarse_level_holds_the_same_values(void **state)
{
    (void)state;
    const char *names[] = {"still", "bent"};
    for (int i = 0; i < 2; i++) {
        heights fine = compute(names[i], 0, 0, 8);
        heights coarse = compute(names[i], 0, 3, 1);
        assert_memory_equal(&fine, &coarse, sizeof fine);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(speed_moves_the_slice_with_the_clock),
        cmocka_unit_test(a_coarse_level_holds_the_same_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
