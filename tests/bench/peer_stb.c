/* stb_perlin, in the same file as the loop that calls it so that the compiler can inline it. */
#include "peer_stb.h"

#define STB_PERLIN_IMPLEMENTATION
#include <stb_perlin.h>

enum { OCTAVES = 8 };

static const float FREQUENCY = 1.0F / 1024;

void peer_stb_fbm(float *heights, int width, int height)
{
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            *heights++ =
                stb_perlin_fbm_noise3((float)x * FREQUENCY, (float)y * FREQUENCY, 0, 2, 0.5F, OCTAVES);
        }
    }
}
