/* Thermal, droplets and gullies raise no invalid floating-point operation. The output alone would not
 * show one, since a minimum or a maximum can swallow a NaN. */
#include <fenv.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <tarn/tarn.h>
#include <unistd.h>

#include <cmocka.h>

enum { SIDE = 24, QUARTER = SIDE / 2, TEXT_BYTES = 1024 };

typedef struct fixture {
    tarn_host *host;
    char path[TEXT_BYTES];
} fixture;

/* A flat, a cliff, a pit and a cone, one in each quarter. */
static float shape_at(int x, int y)
{
    int east = x % QUARTER - QUARTER / 2;
    int south = y % QUARTER - QUARTER / 2;
    if (y < QUARTER) {
        return x >= QUARTER && east > 0 ? 1 : 0;
    }
    if (x < QUARTER) {
        return east == 0 && south == 0 ? -1 : 0;
    }
    return fmaxf(1 - sqrtf((float)(east * east + south * south)) / 5, 0);
}

static void write_shapes(const char *path, float metres)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    for (int i = 0; i < SIDE * SIDE; i++) {
        float height = shape_at(i % SIDE, i / SIDE) * metres;
        assert_int_equal(fwrite(&height, sizeof height, 1, file), 1);
    }
    fclose(file);
}

/* The host has one worker, whose flags stay raised until they are cleared here. */
static void take_flag(void *raised, tarn_request *request, tarn_status status)
{
    (void)request;
    (void)status;
    *(bool *)raised = fetestexcept(FE_INVALID);
    feclearexcept(FE_INVALID);
}

static void raise_flag(void *raised, tarn_request *request, tarn_status status)
{
    take_flag(raised, request, status);
    volatile float negative = -1;
    negative = sqrtf(negative);
}

static bool raises_invalid(const fixture *setup, const char *node, double cell,
                           void (*done)(void *, tarn_request *, tarn_status))
{
    char config[2 * TEXT_BYTES];
    snprintf(config, sizeof config,
             "world: {cell: %g}\nnodes:\n  shapes: {use: image, path: '%s'}\n  land: {in: shapes, use: %s}\n",
             cell, setup->path, node);
    tarn_error error;
    tarn_load_options load = {.size = sizeof load, .path = "test.yaml", .text = config};
    tarn_graph *graph = tarn_graph_load(setup->host, &load, &error);
    if (!graph) {
        fail_msg("%s", error.message);
    }
    tarn_want want = {.region = {-2, -2, SIDE + 4, SIDE + 4, 0}};
    assert_int_equal(tarn_graph_find(graph, NULL, &want.output, &error), TARN_OK);
    bool raised = true;
    tarn_request_options options = {
        .size = sizeof options, .wants = &want, .want_count = 1, .done = done, .user = &raised};
    tarn_request *request = tarn_request_start(graph, &options, &error);
    assert_non_null(request);
    assert_int_equal(tarn_request_wait(request, &error), TARN_OK);
    tarn_request_release(request);
    tarn_graph_release(graph);
    return raised;
}

static void the_check_sees_a_flag_raised_on_the_worker(void **state)
{
    write_shapes(((fixture *)*state)->path, 1);
    raises_invalid(*state, "gullies", 1, raise_flag);
    assert_true(raises_invalid(*state, "thermal, reach: 1", 1, take_flag));
}

static void flats_cliffs_pits_and_cones_raise_nothing_at_extreme_settings(void **state)
{
    static const struct {
        const char *node;
        double cell;
    } cases[] = {
        {"thermal, talus_angle: 0, reach: 30", 1},
        {"thermal, talus_angle: 89, reach: 0.01", 1000},
        {"thermal, talus_angle: shapes, mask: shapes, reach: 0.2", 0.01},
        {"droplets, strength: 10, inertia: 0.95, deposition: 1, showers: 2, feature_size: 0.32", 0.01},
        {"droplets, strength: 0, inertia: 0, deposition: 0, showers: 1, feature_size: 16000", 1000},
        {"droplets, strength: shapes, mask: shapes, showers: 2, feature_size: 16", 1},
        {"gullies, strength: 10, gain: 1, octaves: 12, feature_size: 1e6", 1000},
        {"gullies, strength: 0, gain: 0, feature_size: 0.05", 0.01},
        {"gullies, strength: shapes, mask: shapes, feature_size: 9", 1},
    };
    static const float heights[] = {0, 1e-20F, 8, 1e7F};
    for (size_t height = 0; height < sizeof heights / sizeof *heights; height++) {
        write_shapes(((fixture *)*state)->path, heights[height]);
        for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
            if (raises_invalid(*state, cases[i].node, cases[i].cell, take_flag)) {
                fail_msg("%s, on shapes %g m high", cases[i].node, heights[height]);
            }
        }
    }
}

static int start(void **state)
{
    static const char *const folders[] = {TEST_PLUGINS "/../../lib/tarn/plugins", NULL};
    static fixture setup;
    tarn_error error;
    tarn_host_options options = {.size = sizeof options, .threads = 1, .plugin_dirs = folders};
    setup.host = tarn_host_create(&options, &error);
    snprintf(setup.path, sizeof setup.path, "%s/tarn-shapes-XXXXXX.r32", P_tmpdir);
    *state = &setup;
    return setup.host ? close(mkstemps(setup.path, (int)strlen(".r32"))) : -1;
}

static int stop(void **state)
{
    fixture *setup = *state;
    tarn_host_destroy(setup->host);
    return remove(setup->path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_check_sees_a_flag_raised_on_the_worker),
        cmocka_unit_test(flats_cliffs_pits_and_cones_raise_nothing_at_extreme_settings),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
