/* Layered gradient noise. */
#include <tarn/interpolate.h>
#include <tarn/noise.h>
#include <tarn/plugin.h>

typedef struct perlin {
    double wavelength, lacunarity, gain;
    tarn_varying amplitude;
    int32_t octaves, fractal;
} perlin;

static const char *const modes[] = {"fbm", "ridged", "billow", "weathered", NULL};

static const tarn_param params[] = {
    TARN_NUMBER(perlin, wavelength, .fallback = 1024, .min = 0.001, .max = 1e8, .unit = "m", .help = "Size"),
    TARN_VARYING(perlin, amplitude, .fallback = 200, .min = -1e6, .max = 1e6, .unit = "m", .help = "Height"),
    TARN_INTEGER(perlin, octaves, .fallback = 8, .min = 1, .max = 24, .help = "Layers"),
    TARN_NUMBER(perlin, lacunarity, .fallback = 2, .min = 1, .max = 8, .help = "Finer by"),
    TARN_NUMBER(perlin, gain, .fallback = 0.5, .max = 2, .help = "Weaker by"),
    TARN_CHOICE(perlin, fractal, .choices = modes, .help = "How the layers add"),
    {0},
};

static tarn_status at_points(const tarn_call *call, const tarn_points *points)
{
    const perlin *noise = call->params;
    for (size_t i = 0; i < points->count; i++) {
        double sum = 0, total = 0, weight = 1, scale = 1 / noise->wavelength;
        for (int32_t octave = 0; octave < noise->octaves; octave++) {
            double n = tarn_noise2(tarn_random1(call->seed, octave), points->x[i] * scale + 0.37 * octave,
                                   points->y[i] * scale + 0.61 * octave);
            sum += weight * (noise->fractal == 1 ? 1 - fabs(n) : noise->fractal == 2 ? fabs(n) : n);
            total += weight;
            weight *= noise->gain;
            scale *= noise->lacunarity;
        }
        points->out[0][i] = (float)(sum / total) * tarn_varying_at(noise->amplitude, points, i);
    }
    return TARN_OK;
}

TARN_PLUGIN(TARN_NODE(perlin, .kind = TARN_GENERATOR, .help = "Layered gradient noise", .params = params,
                      .points = at_points));
