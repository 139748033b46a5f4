/* Fills the bottoms of valleys with sediment, the deeper the larger the river, to make level floors. */
#include <tarn/interpolate.h>
#include <tarn/kernel.h>

#include "rivers.h"

static const float LEAST_SLOPE = 0.002F;

void rivers_lay_floors(landscape *land, float *floor, float *bed)
{
    const rivers *node = land->call->params;
    const survey *lattice = &land->lattice;
    drainage *flow = &land->flow;
    float *heights = land->heights;
    float spacing = (float)lattice->spacing;
    float source = fmaxf((float)(node->source_area * 1e6 / (spacing * spacing)), 16);
    drainage_route(flow, heights, (drainage_rules){land->sea_level, 0.2F, 1});
    if (!node->valleys) {
 for (int32_t cell = 0; cell < flow->count; cell++) { floor[cell] = 0; bed[cell] = flow->area[cell] >= source ? drainage_fill_level(flow, heights, cell) - 1 : CHANNEL_NONE; }
 return; }
 float *surface = bed;
    float thick = K("r_thick", 6) * (float)node->floors, side = K("r_side", 0.03);
    for (int32_t i = flow->count - 1; i >= 0; i--) {
        int32_t cell = flow->order[i];
        int32_t below = drainage_receiver(flow, cell);
        float run = drainage_run(flow->way[cell]) * spacing;
        float kilometres = sqrtf(flow->area[cell]) * spacing * 1e-3F;
        float own = heights[cell] + thick * fmaxf(sqrtf(kilometres) * 2 - 1, 0);
        if (below == cell) {
            surface[cell] = heights[cell];
        } else {
            float rising = surface[below] + run * (LEAST_SLOPE + side / (1 + 4 * kilometres * kilometres));
            surface[cell] = fmaxf(rising, fminf(own, fmaxf(surface[below] + run * 0.01F, heights[cell] + surface[below] - heights[below])));
        }
    }
    for (int32_t cell = 0; cell < flow->count; cell++) {
        floor[cell] = tarn_smoothf((surface[cell] - heights[cell]) / (0.2F * spacing));
        heights[cell] = surface[cell];
    }
    int32_t width = lattice->width;
    for (int32_t pass = 0; pass < (int)K("r_pass", 6); pass++) {
        for (int32_t row = 1; row < lattice->height - 1; row++) {
            for (int32_t cell = row * width + 1; cell < (row + 1) * width - 1; cell++) {
                float sum = 0;
                for (int32_t way = 0; way < DRAINAGE_WAYS; way++) {
                    int32_t near = cell + flow->offsets[way];
                    sum += tarn_clampf(heights[near] - heights[cell], -0.15F * spacing, 0.15F * spacing);
                }
                heights[cell] += flow->area[cell] < 500 ? floor[cell] * sum / DRAINAGE_WAYS : 0;
            }
        }
    }
    for (int32_t cell = 0; cell < flow->count; cell++) {
        bed[cell] = flow->area[cell] >= source ? bed[cell] : CHANNEL_NONE;
    }
}
