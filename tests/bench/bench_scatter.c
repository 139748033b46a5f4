/* `scatter` on one thread, with a density map, limits and three species; its inputs are counted in. */
#include <tarn/tables.h>

#include "bench.h"

enum { RUNS = 7 };

static const double NANOSECONDS = 1e9;
static const double GOAL_PER_SECOND = 2e6;
static const tarn_region REGION = {.width = 1024, .height = 1024};

static const char CONFIG[] =
    "world: { cell: 4 }\n"
    "nodes:\n"
    "  land: { use: perlin, wavelength: 2048, amplitude: 300, octaves: 6 }\n"
    "  patches: { use: perlin, wavelength: 512, amplitude: 2, octaves: 2 }\n"
    "  woods: { use: select, in: patches, range: [-0.3, 9], fade: 0.5 }\n"
    "  trees: { use: scatter, in: land, density: woods, height: [-200, 150], height_fade: 50,\n"
    "           species: { fir: { share: 2 }, pine: {}, oak: { share: patches } } }\n";

/* 0 if anything fails, which the timing then reports. */
static size_t count_instances(void)
{
    tarn_error error;
    const char *plugin_dirs[] = {BENCH_BUILD "/lib/tarn/plugins", NULL};
    tarn_host *host =
        tarn_host_create(&(tarn_host_options){sizeof(tarn_host_options), .plugin_dirs = plugin_dirs}, &error);
    tarn_load_options load = {.size = sizeof load, .path = "bench.yaml", .text = CONFIG};
    tarn_graph *graph = host ? tarn_graph_load(host, &load, &error) : NULL;
    tarn_want want = {.region = REGION};
    size_t count = 0;
    if (graph && tarn_graph_find(graph, "trees", &want.output, &error) == TARN_OK) {
        tarn_request_options options = {.size = sizeof options, .wants = &want, .want_count = 1};
        tarn_request *request = tarn_request_start(graph, &options, &error);
        if (request && tarn_request_wait(request, &error) == TARN_OK) {
            count = tarn_table_find(tarn_request_table(request, 0), TARN_COLUMN_POSITION)->count;
        }
        tarn_request_release(request);
    }
    tarn_graph_release(graph);
    tarn_host_destroy(host);
    return count;
}

int main(void)
{
    double seconds = bench_node(CONFIG, "trees", REGION, RUNS) * (double)tarn_region_samples(REGION);
    double each = seconds / (double)count_instances() * NANOSECONDS;
    bench_report("an instance beside a sample of stb_perlin", each, bench_stb_fbm() * NANOSECONDS, "ns",
                 BENCH_COSTS, 0);
    bench_report("an instance beside 2 million a second", each, NANOSECONDS / GOAL_PER_SECOND, "ns",
                 BENCH_FASTER, 1);
    return bench_status();
}
