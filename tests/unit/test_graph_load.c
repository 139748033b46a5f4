/* What an embedder sees of a loaded graph: order, keys, files, reloaded plugins, and any locale. */
#include <locale.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <tarn/tarn.h>
#include <unistd.h>

#include <cmocka.h>

#define WITH(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char CHAIN[] = "world: {cell: 2, size: 9}\n"
                            "export: [{use: heightmap, in: land}]\n"
                            "nodes:\n"
                            "  land: {use: terrace, in: soft}\n"
                            "  soft: {use: blur, in: steps}\n"
                            "  steps: {use: terrace, in: hills}\n"
                            "  hills: {use: perlin, gain: 0.5}\n";

static char folder[] = "/tmp/tarn-test-XXXXXX";
static tarn_host *host;

static tarn_graph *load(const char *text, const char *const *overrides)
{
    tarn_error error;
    tarn_load_options options = {.size = sizeof options, .text = text, .overrides = overrides};
    tarn_graph *graph = tarn_graph_load(host, &options, &error);
    if (!graph) {
        fail_msg("%s", error.message);
    }
    return graph;
}

/* A letter for each node: '=' if its key is the same in both graphs, which it releases, else 'x'. */
static void expect_keys(tarn_graph *before, tarn_graph *after, const char *expected)
{
    char found[16] = "";
    for (int32_t i = 0; i < tarn_graph_node_count(before); i++) {
        tarn_key a = tarn_graph_node(before, i)->key;
        tarn_key b = tarn_graph_node(after, i)->key;
        found[i] = a.low == b.low && a.high == b.high ? '=' : 'x';
    }
    assert_string_equal(found, expected);
    tarn_graph_release(before);
    tarn_graph_release(after);
}

static void nodes_follow_their_inputs(void **state)
{
    (void)state;
    static const char *const names[] = {"hills", "steps", "soft", "land", "export.0"};
    tarn_graph *graph = load(CHAIN, NULL);
    assert_int_equal(tarn_graph_node_count(graph), 5);
    for (int32_t i = 0; i < 5; i++) {
        const tarn_node_info *node = tarn_graph_node(graph, i);
        assert_string_equal(node->name, names[i]);
        assert_true(i == 0 || node->inputs[1].node == i - 1);
        assert_true(i == 4 || node->outputs[0]->point_only == (i < 2));
    }
    tarn_graph_release(graph);
}

static void the_land_is_the_node_of_that_name_or_the_last_height(void **state)
{
    (void)state;
    static const char *const configs[][2] = {
        {"nodes: {land: {use: perlin}, later: {use: blur, in: land}}", "land"},
        {"nodes: {b: {use: blur, in: a}, a: {use: perlin}, land: {use: slope, in: b}}", "b"},
    };
    for (size_t i = 0; i < 2; i++) {
        tarn_graph *graph = load(configs[i][0], NULL);
        tarn_output land;
        assert_int_equal(tarn_graph_find(graph, NULL, &land, NULL), TARN_OK);
        assert_string_equal(tarn_graph_node(graph, land.node)->name, configs[i][1]);
        tarn_graph_release(graph);
    }
}

static void keys_change_only_with_what_results_depend_on(void **state)
{
    (void)state;
    expect_keys(load(CHAIN, NULL), load(CHAIN, WITH("hills.gain='5e-1'")), "=====");
    expect_keys(load(CHAIN, NULL), load(CHAIN, WITH("steps.step=33")), "=xxxx");
    expect_keys(load(CHAIN, NULL), load(CHAIN, WITH("world.size=99", "world.origin=8")), "====x");
    expect_keys(load(CHAIN, NULL), load(CHAIN, WITH("world.cell=1")), "xxxxx");
    expect_keys(load(CHAIN, NULL), load(CHAIN, WITH("seed=1")), "xxxxx");
    expect_keys(load("nodes: {a: {use: perlin, seed: 1}}", NULL),
                load("nodes: {b: {use: perlin, seed: 1}}", NULL), "=");
}

/* Copies a file into the test's folder, in place, and adds some text to its end. */
static const char *put_file(const char *name, const char *from, const char *ending)
{
    static char path[256];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *in = fopen(from, "rb");
    FILE *out = fopen(path, "wb");
    assert_true(in && out);
    for (int byte = fgetc(in); byte != EOF; byte = fgetc(in)) {
        fputc(byte, out);
    }
    fputs(ending, out);
    fclose(in);
    fclose(out);
    return path;
}

static void a_key_follows_the_contents_of_a_file(void **state)
{
    (void)state;
    char config[512];
    const char *path = put_file("data", "/dev/null", "one");
    snprintf(config, sizeof config, "nodes: {a: {use: echo.grid, file: %s}, b: {use: perlin}}", path);
    tarn_graph *before = load(config, NULL);
    const char *const *files = tarn_graph_files(before);
    assert_non_null(strstr(files[0], "/echo.so"));
    assert_string_equal(files[1], path);
    assert_non_null(strstr(files[2], "/perlin.so"));
    assert_null(files[3]);
    put_file("data", "/dev/null", "two");
    expect_keys(before, load(config, NULL), "x=");
    unlink(path);
}

static void a_rebuilt_plugin_is_seen_and_the_old_graph_still_runs(void **state)
{
    (void)state;
    static const char CONFIG[] = "nodes: {land: {use: short-structs}}";
    put_file("short_structs.so", TEST_PLUGINS "/short_structs.so", "");
    tarn_graph *before = load(CONFIG, NULL);
    const char *path = put_file("short_structs.so", "/dev/null", "half a build");
    assert_null(tarn_host_find_type(host, "short-structs", NULL));
    double height = 0;
    double normal[3];
    assert_int_equal(tarn_graph_ground(before, (tarn_output){0, 0}, 8, 0, &height, normal, NULL), TARN_OK);
    assert_true(height == 116);

    put_file("short_structs.so", TEST_PLUGINS "/short_structs.so", "changed");
    tarn_graph *after = load(CONFIG, NULL);
    assert_true(tarn_graph_node(before, 0)->type->points != tarn_graph_node(after, 0)->type->points);
    expect_keys(before, after, "x");
    unlink(path);
}

/* The locale is compiled here, since few machines have one with a decimal comma installed. */
static void numbers_read_the_same_where_the_comma_is_decimal(void **state)
{
    (void)state;
    char command[512];
    snprintf(command, sizeof command,
             "cd %s && printf 'LC_NUMERIC\\ndecimal_point \",\"\\nthousands_sep \"\"\\ngrouping -1\\n"
             "END LC_NUMERIC\\n' > source && localedef --quiet -c -i ./source ./comma 2> log",
             folder);
    setenv("LOCPATH", folder, 1);
    bool has_comma = system(command) >= 0 && setlocale(LC_NUMERIC, "comma");
    unsetenv("LOCPATH");
    if (!has_comma) {
        skip();
    }
    assert_true(strtod("0,5", NULL) == 0.5);
    tarn_graph *graph = load("{world: {cell: 2.5}, nodes: {a: {use: perlin}}}", NULL);
    assert_true(strtod("0,5", NULL) == 0.5);
    setlocale(LC_NUMERIC, "C");
    assert_true(tarn_graph_world(graph)->cell == 2.5);
    tarn_graph_release(graph);
}

static int set_up(void **state)
{
    (void)state;
    tarn_host_options options = {.size = sizeof options,
                                 .threads = 1,
                                 .plugin_dirs = WITH(mkdtemp(folder), TEST_PLUGINS),
                                 .reloadable = true};
    host = tarn_host_create(&options, NULL);
    return host ? 0 : -1;
}

static int tear_down(void **state)
{
    (void)state;
    char command[64];
    snprintf(command, sizeof command, "rm -r %s", folder);
    tarn_host_destroy(host);
    return system(command);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_follow_their_inputs),
        cmocka_unit_test(the_land_is_the_node_of_that_name_or_the_last_height),
        cmocka_unit_test(keys_change_only_with_what_results_depend_on),
        cmocka_unit_test(a_key_follows_the_contents_of_a_file),
        cmocka_unit_test(a_rebuilt_plugin_is_seen_and_the_old_graph_still_runs),
        cmocka_unit_test(numbers_read_the_same_where_the_comma_is_decimal),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
