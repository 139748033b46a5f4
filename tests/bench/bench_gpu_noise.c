/* The 8-octave Perlin kernel on the GPU, with its results left there. Wall time, so run it alone. */
#include <dlfcn.h>
#include <stdio.h>
#include <tarn/device.h>
#include <time.h>

#include "bench.h"

enum { SIDE = 8192, PASSES = 50 };
static const double REQUIRED_MILLIONS = 25000;

static double wall_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Seconds until the last of `passes` has finished, or a negative number. */
static double time_passes(tarn_graph *graph, const tarn_device *device, const tarn_field *into, int passes)
{
    tarn_error error;
    double start = wall_seconds();
    for (int pass = 0; pass < passes; pass++) {
        if (tarn_graph_run_on_device(graph, device, (tarn_output){0, 0}, 0, NULL, into, &error) != TARN_OK) {
            fprintf(stderr, "%s\n", error.message);
            return -1;
        }
    }
    tarn_readback *first_sample = device->read_begin(device->user, into->buffer, sizeof(float));
    if (!first_sample || !device->read_bytes(device->user, first_sample, true)) {
        return -1;
    }
    device->read_end(device->user, first_sample);
    return wall_seconds() - start;
}

int main(void)
{
    char why_not[512] = "this build has no gpu.so";
    void *module = dlopen(BENCH_BUILD "/lib/tarn/gpu.so", RTLD_NOW);
    const tarn_device *(*open_gpu)(char *, size_t) = module ? dlsym(module, "tarn_gpu_open") : NULL;
    const tarn_device *device = open_gpu ? open_gpu(why_not, sizeof why_not) : NULL;
    if (!device || strstr(device->name, "llvmpipe")) {
        printf("the GPU's noise is not timed: %s\n", device ? "this machine has no GPU" : why_not);
        return 0;
    }
    tarn_host *host = tarn_host_create(NULL, NULL);
    tarn_load_options options = {
        .size = sizeof options,
        .path = "noise.yaml",
        .text = "world: {cell: 1}\nnodes: {land: {use: perlin, wavelength: 1024, octaves: 8}}"};
    tarn_graph *graph = host ? tarn_graph_load(host, &options, NULL) : NULL;
    if (!graph || !device->attach(device->user)) {
        return 1;
    }
    tarn_field into = {.region = {0, 0, SIDE, SIDE, 0},
                       .channels = 1,
                       .row_stride = SIDE,
                       .buffer = device->create(device->user, sizeof(float) * SIDE * SIDE)};
    double seconds = into.buffer && time_passes(graph, device, &into, PASSES) > 0
                         ? time_passes(graph, device, &into, PASSES)
                         : -1;
    if (seconds < 0) {
        return 1;
    }
    double millions = 1e-6 * SIDE * SIDE * PASSES / seconds;
    printf("%s: %.0f million 8-octave samples a second\n", device->name, millions);
    bench_report("Perlin on the GPU, against 25,000 million/s", 1e6 / millions, 1e6 / REQUIRED_MILLIONS,
                 "ps/sample", BENCH_FASTER, 1);
    return bench_status();
}
