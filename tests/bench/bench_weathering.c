/* What gullies, thermal and droplets cost with their defaults, beside stb_perlin's 8-octave fBm. The times
 * include halos and the noise underneath. */
#include <stdio.h>

#include "bench.h"

int main(void)
{
    static const char *const types[] = {"gullies", "thermal", "droplets"};
    double peer = bench_stb_fbm();
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        char config[256];
        snprintf(config, sizeof config,
                 "world: {cell: 4}\nnodes:\n  hills: {use: perlin, wavelength: 2000, amplitude: 900}\n"
                 "  land: {use: %s, in: hills}\n",
                 types[i]);
        double ours = bench_node(config, NULL, (tarn_region){0, 0, 2048, 2048, 0}, 1);
        bench_report(types[i], ours * 1e9, peer * 1e9, "ns/sample", BENCH_COSTS, 0);
    }
    return bench_status();
}
