/* Planes for kernels that write several outputs at once. */
#ifndef TARN_MAPS_OUTPUTS_H
#define TARN_MAPS_OUTPUTS_H

#include <tarn/planes.h>

/* One plane for each channel of an output; of scratch memory when nobody wants that output. */
static inline tarn_status output_planes(const tarn_call *call, const tarn_block *block, int32_t port,
                                        int32_t channels, tarn_plane *planes)
{
    const tarn_field *field = block->outputs[port];
    if (!field) {
        field = tarn_scratch_field(call, block->region, channels);
    }
    if (!field) {
        return TARN_NO_MEMORY;
    }
    for (int32_t channel = 0; channel < channels; channel++) {
        planes[channel] = tarn_plane_of(field, channel, block->region);
    }
    return TARN_OK;
}

/* The first channel of an input, from the block's north-west sample. */
static inline tarn_plane input_plane(const tarn_block *block, tarn_input input)
{
    return tarn_plane_of(block->inputs[input], 0, block->region);
}

/* One over the spacing of a block's samples. */
static inline float per_metre_of(const tarn_call *call, const tarn_block *block)
{
    return (float)(1 / tarn_spacing(call, block->region.level));
}

#endif
