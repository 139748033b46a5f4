/* Grows a river network from coarse to fine. Rivers cut down while uplift gives back, smoothly, what the
 * land has lost, so the large shapes stay and valleys and ridges take the place of the small ones. */
#include <float.h>
#include <tarn/interpolate.h>
#include <tarn/noise.h>
#include <tarn/resample.h>

#include "incise.h"
#include "rivers.h"

typedef struct stage {
    survey lattice;
    int32_t halvings;
    float *target, *uplift;
    incise_rock *rock;
    float *stands, *breadth;
} stage;

static void survey_rock(const landscape *land, const stage *now)
{
    const rivers *node = land->call->params;
    const survey *lattice = &now->lattice;
    uint64_t seed = land->call->seed;
    double talus = tarn_tan(tarn_radians(node->talus));
    double K0 = K("r_wide", 25);
    double soft = K("r_soft", 0.15), vary = K("r_vary", 1.5), tv = K("r_tv", 0.6), gr = K("r_grit", 0.7),
           fine = K("r_fine", 1);
    for (int32_t row = 0; row < lattice->height; row++) {
        double y = (lattice->north + row * lattice->spacing) / node->feature_size;
        for (int32_t column = 0; column < lattice->width; column++) {
            double x = (lattice->west + column * lattice->spacing) / node->feature_size;
            int32_t cell = row * lattice->width + column;
            int32_t source = (row * land->lattice.width + column) << now->halvings;
            double hardness = tarn_clamp(land->hardness[source], 0, 1);
            double broad = tarn_noise2(seed, 0.8 * x + 0.6 * y, 0.8 * y - 0.6 * x);
            double narrow = tarn_noise2(seed + 1, 3.9 * x - 2.1 * y, 3.9 * y + 2.1 * x);
            double grit =
                tarn_noise2(seed + 2, (0.8 * column + 0.6 * row) / 4, (0.8 * row - 0.6 * column) / 4);
            narrow += gr * grit;
            double grain = 1 + 0.25 * vary * (broad + fine * narrow);
            now->target[cell] = land->given[source];
            now->rock[cell].softness =
                (float)(soft * node->strength * (2 - 2 * hardness) * grain * grain * grain * grain);
            now->breadth[cell] = (float)(K0 * node->floors * grain * grain * grain);
            now->stands[cell] = now->rock[cell].steepest =
                (float)(talus * lattice->spacing * (0.5 + hardness) * (1 - tv * 0.5 * (broad + narrow)));
        }
    }
}

/* Carries the coarser stage's heights over, with the input's own detail and some roughness. */
static void begin_stage(const landscape *land, const stage *now, bool first)
{
    const survey *lattice = &now->lattice;
    survey coarse = survey_halved(lattice, 1);
    tarn_grid change = {now->uplift, coarse.width, coarse.height, 0};
    double wl = K("r_wl", 7), warp = K("r_warp", 1.3);
    float rough = K("r_rough", 0.05);
    for (int32_t row = 0; row < lattice->height; row++) {
        for (int32_t column = 0; column < lattice->width; column++) {
            int32_t cell = row * lattice->width + column;
            double shift[2];
            tarn_noise_vector2(land->call->seed + 7 + (uint64_t)now->halvings, column / wl, row / wl, shift);
            double more[2];
            tarn_noise_vector2(land->call->seed + 17 + (uint64_t)now->halvings, column / wl * 2.1,
                               row / wl * 2.1, more);
            shift[0] += 0.6 * more[0];
            shift[1] += 0.6 * more[1];
            tarn_noise_vector2(land->call->seed + 27 + (uint64_t)now->halvings, column / wl * 0.45,
                               row / wl * 0.45, more);
            more[0] *= 2.8;
            more[1] *= 2.8;
            shift[0] += 0.6 * more[0];
            shift[1] += 0.6 * more[1];
            double inherited = first ? 0
                                     : tarn_grid_bilinear(&change, 0.5 * column + warp * shift[0],
                                                          0.5 * row + warp * shift[1]);
            double bump = tarn_random_signed(tarn_random1(land->call->seed + (uint64_t)now->halvings, cell));
            bool edge = row == 0 || column == 0 || row == lattice->height - 1 || column == lattice->width - 1;
            double height = now->target[cell] + inherited + rough * bump * lattice->spacing;
            land->heights[cell] =
                edge || now->target[cell] <= land->sea_level ? now->target[cell] : (float)height;
        }
    }
}

static void raise_land(const landscape *land, const stage *now)
{
    const rivers *node = land->call->params;
    const survey *lattice = &now->lattice;
    float *heights = land->heights;
    for (int32_t cell = 0; cell < lattice->count; cell++) {
        now->uplift[cell] = now->target[cell] - heights[cell];
    }
    survey_blur(lattice, now->uplift, (float)(K("r_blur", 0.3) * node->feature_size / lattice->spacing));
    float gain = K("r_gain", 0.3), least = (float)(K("r_least", 0.03) * lattice->spacing),
          creep = K("r_creep", 0.06);
    int32_t width = lattice->width;
    float most =
        (float)(K("r_most", 1.3) * lattice->spacing * tarn_pow(lattice->spacing / 32, K("r_me", -0.8)));
    for (int32_t row = 1; row < lattice->height - 1; row++) {
        for (int32_t cell = row * width + 1; cell < (row + 1) * width - 1; cell++) {
            float around =
                heights[cell - 1] + heights[cell + 1] + heights[cell - width] + heights[cell + width];
            float lift = gain * now->uplift[cell];
            now->uplift[cell] =
                (lift > least ? lift * most / (lift + most) : least) + creep * (around - 4 * heights[cell]);
        }
    }
    for (int32_t row = 1; row < lattice->height - 1; row++) {
        for (int32_t cell = row * width + 1; cell < (row + 1) * width - 1; cell++) {
            float out = 1 - survey_inwardness(lattice, cell - row * width, row);
            heights[cell] += now->target[cell] > land->sea_level ? now->uplift[cell] : 0;
            heights[cell] += out * out * (now->target[cell] - heights[cell]);
        }
    }
}

static void widen_valleys(const landscape *land, const stage *now)
{
    const drainage *flow = &land->flow;
    float *reach = now->uplift;
    float spacing = (float)now->lattice.spacing;
    float gentle = K("r_gentle", 0.04) * spacing, from = K("r_from", 0.8);
    for (int32_t i = flow->count - 1; i >= 0; i--) {
        int32_t cell = flow->order[i];
        int32_t below = drainage_receiver(flow, cell);
        float own = now->breadth[cell] * fminf(sqrtf(flow->area[cell]) * spacing * 1e-3F - from, 7) / spacing;
        float left = below == cell ? 0 : reach[below] / drainage_run(flow->way[cell]);
        float share = left > 1 ? 1 : left > 0 ? left : 0;
        now->rock[cell].steepest =
            now->stands[cell] + (gentle - now->stands[cell]) * share * (own < 0 ? 1 : 0);
        left = (left - 1) * drainage_run(flow->way[cell]);
        reach[cell] = own > left ? own : left;
    }
}

tarn_status rivers_evolve(landscape *land)
{
    const tarn_call *call = land->call;
    const int32_t steps[] = {(int32_t)K("r_s0", 6), (int32_t)K("r_s1", 12), (int32_t)K("r_s2", 20),
                             (int32_t)K("r_s3", 40)};
    stage now = {.target = land->spare[0], .uplift = land->spare[1]};
    now.rock = tarn_scratch(call, (size_t)land->lattice.count * sizeof *now.rock);
    now.stands = tarn_scratch(call, (size_t)land->lattice.count * 8);
    now.breadth = now.stands + land->lattice.count;
    if (!now.rock) {
        return TARN_NO_MEMORY;
    }
    for (now.halvings = SURVEY_HALVINGS; now.halvings >= 0; now.halvings--) {
        now.lattice = survey_halved(&land->lattice, now.halvings);
        land->flow = drainage_in(land->routing, now.lattice.width, now.lattice.height, call->simd);
        survey_rock(land, &now);
        begin_stage(land, &now, now.halvings == SURVEY_HALVINGS);
        for (int32_t step = 0; step < steps[now.halvings]; step++) {
            if (tarn_cancelled(call)) {
                return TARN_CANCELLED;
            }
            drainage_rules rules = {
                land->sea_level, K("r_jit", 0.7),
                (uint32_t)tarn_random1(call->seed, now.halvings + 4 * step * (int)K("r_dyn", 1))};
            raise_land(land, &now);
            incise(&land->flow, rules, now.rock, land->heights);
            widen_valleys(land, &now);
        }
        for (int32_t cell = 0; cell < now.lattice.count; cell++) {
            now.uplift[cell] = land->heights[cell] - now.target[cell];
        }
    }
    return TARN_OK;
}
