/* A generator that claims the GPU, though its kernel does not compile as a shader. */
#include <tarn/planes.h>

#include "c_only.kernel.h"

static tarn_status fill(const tarn_call *call, const tarn_block *block)
{
    level_args args = {1};
    tarn_plane planes[] = {tarn_plane_of(block->outputs[0], 0, block->region)};
    return TARN_RUN(call, level, args, planes, block->region);
}

TARN_PLUGIN({.name = "c_only", .gpu = true, .block = fill});
