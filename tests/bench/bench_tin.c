/* `tin` beside delatin on Mount Fuji, padded to 513 x 513; on ridged noise where that file is absent. Our
 * time includes reading the heights, normals and skirts. */
#include <stdio.h>
#include <stdlib.h>
#include <tarn/tables.h>
#include <unistd.h>

#include "bench.h"

enum { SIDE = 513, RUNS = 7, TEXT_BYTES = 4096 };
static const tarn_region REGION = {0, 0, SIDE, SIDE, 0};
static const double MOST_TRIANGLES = 1.05;
static const double LEAST_SPEED = 2;

#define WORLD "world: {cell: 62.4, size: [513, 513]}\n"

static void require(bool condition, const char *message)
{
    if (!condition) {
        fprintf(stderr, "%s\n", message);
        exit(2);
    }
}

/* Writes heights.r32, and returns the name of the land in it. */
static const char *write_heights(void)
{
    char fuji[TEXT_BYTES];
    const char *data = getenv("TARN_TEST_DATA");
    snprintf(fuji, sizeof fuji, "%s/dem/fuji.png", data ? data : BENCH_SOURCE "/../shared/data");
    bool present = access(fuji, R_OK) == 0;
    FILE *config = fopen("land.yaml", "w");
    require(config, "cannot write land.yaml");
    if (present) {
        fprintf(config, WORLD "nodes: {land: {use: image, path: '%s', encoding: terrain-rgb}}\n", fuji);
    } else {
        printf("fuji.png is absent; set TARN_TEST_DATA to the public test files\n");
        fputs(WORLD "nodes: {land: {use: perlin, wavelength: 16000, amplitude: 1500, fractal: ridged}}\n",
              config);
    }
    fclose(config);
    bench_command((const char *[]){"export", "land.yaml", "--node", "land", "-o", "heights.r32", NULL});
    return present ? "Fuji" : "noise";
}

static double count_triangles(const char *config)
{
    tarn_error error;
    const char *plugin_dirs[] = {BENCH_BUILD "/lib/tarn/plugins", NULL};
    tarn_host_options options = {.size = sizeof options, .plugin_dirs = plugin_dirs};
    tarn_host *host = tarn_host_create(&options, &error);
    require(host, error.message);
    tarn_load_options load = {.size = sizeof load, .path = "bench.yaml", .text = config};
    tarn_graph *graph = tarn_graph_load(host, &load, &error);
    tarn_want want = {.region = REGION};
    require(graph && tarn_graph_find(graph, "ground", &want.output, &error) == TARN_OK, error.message);
    tarn_request_options asked = {.size = sizeof asked, .wants = &want, .want_count = 1};
    tarn_request *request = tarn_request_start(graph, &asked, &error);
    require(request && tarn_request_wait(request, &error) == TARN_OK, error.message);
    const tarn_section *finest = tarn_table_find(tarn_request_table(request, 0), TARN_COLUMN_SECTION)->data;
    double count = finest->triangle_count - finest->skirt_count;
    tarn_request_release(request);
    tarn_graph_release(graph);
    tarn_host_destroy(host);
    return count;
}

static void compare(const char *land, int error)
{
    char text[TEXT_BYTES];
    snprintf(text, sizeof text, "node '" BENCH_SOURCE "/tests/bench/delatin_peer.mjs' heights.r32 %d", error);
    FILE *peer = popen(text, "r");
    double peer_triangles = 0;
    double peer_seconds = 0;
    require(peer && fscanf(peer, "%lf %lf", &peer_triangles, &peer_seconds) == 2, "delatin did not run");
    pclose(peer);

    snprintf(text, sizeof text,
             WORLD
             "nodes:\n  land: {use: image, path: heights.r32}\n  ground: {use: tin, in: land, error: %d}\n",
             error);
    double triangles = count_triangles(text);
    double seconds = bench_node(text, "ground", REGION, RUNS) * SIDE * SIDE;
    snprintf(text, sizeof text, "tin on %s at %d m, beside delatin", land, error);
    bench_report(text, triangles / 1000, peer_triangles / 1000, "k faces", BENCH_COSTS, MOST_TRIANGLES);
    bench_report(text, seconds * 1000, peer_seconds * 1000, "ms", BENCH_FASTER, LEAST_SPEED);
}

int main(void)
{
    if (access(BENCH_SOURCE "/tests/node_modules/delatin", R_OK) != 0) {
        printf("skipped: delatin is absent; run npm install in tests/\n");
        return 0;
    }
    char folder[] = BENCH_BUILD "/tin-XXXXXX";
    require(mkdtemp(folder) && chdir(folder) == 0, "cannot make a scratch folder");
    const char *land = write_heights();
    compare(land, 5);
    compare(land, 30);
    remove("land.yaml");
    remove("heights.r32");
    rmdir(folder);
    return bench_status();
}
