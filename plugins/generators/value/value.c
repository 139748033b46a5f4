/* Layered value noise. */
#include "value.kernel.h"

#include <fractal/tiles.h>

static const tarn_param params[] = {
    FRACTAL_PARAMS,
    {0},
};

static tarn_status prepare(const tarn_call *call, tarn_setup *setup)
{
    return fractal_prepare(call, setup, (fractal_basis){.code = &noise_code});
}

TARN_PLUGIN(FRACTAL_NODE("value", .params = params, .prepare = prepare,
                         .help = "Layered value noise: broad, blocky swells and basins"));
