/* Layered simplex noise. */
#include "simplex.kernel.h"

#include <fractal/tiles.h>

static const tarn_param params[] = {
    FRACTAL_PARAMS,
    {0},
};

static tarn_status prepare(const tarn_call *call, tarn_setup *setup)
{
    return fractal_prepare(call, setup, (fractal_basis){&noise_code, .triangular = true});
}

TARN_PLUGIN(FRACTAL_NODE(
    "simplex", .params = params, .prepare = prepare,
    .help = "Layered simplex noise: like perlin, with rounder, tighter hills and no trace of a square grid"));
