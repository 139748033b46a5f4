/* Erodes one region of one level: refines the coarser level, runs the steps, and writes the outputs. */
#include "erosion.h"

#include <stdio.h>
#include <stdlib.h>
#include <tarn/interpolate.h>

#include "erosion.kernel.h"

static float K(const char *name, double fallback) { const char *t = getenv(name); return (float)(t ? atof(t) : fallback); }

enum { TILE_WIDTH = 256, TILE_HEIGHT = 32 };
static const double SAMPLES_TO_A_FEATURE = 6;

/* Planes that all start at the north-west sample of `region`, which includes the halo. */
typedef struct workspace {
    const tarn_call *call;
    tarn_region region;
    level_args args;
    tarn_plane in, hardness, rainfall;
    tarn_plane height[3], water[2], load[2], sediment, softness, rock;
} workspace;

static double octaves_below_largest(const tarn_call *call, int32_t level)
{
    const erosion *node = call->params;
    return tarn_log(node->feature_size / (SAMPLES_TO_A_FEATURE * tarn_spacing(call, level))) / tarn_log(2);
}

double erosion_level_weight(const tarn_call *call, int32_t level)
{
    const erosion *node = call->params;
    if (level > TARN_MAX_LEVEL || node->strength == 0) {
        return 0;
    }
    double octaves = octaves_below_largest(call, level);
    return tarn_clamp(octaves + 1, 0, 1) * tarn_pow(K("dec", 0.77) + 0.4 * node->detail, fmax(octaves, 0));
}

tarn_region erosion_parent_region(tarn_region region)
{
    tarn_region parent = tarn_region_grow(tarn_region_coarsen(region, region.level + 1), 1);
    parent.width++;
    parent.height++;
    return parent;
}

static level_args level_constants(const tarn_call *call, tarn_region region)
{
    const erosion *node = call->params;
    double spacing = tarn_spacing(call, region.level);
    int octave = 0;
    double step = frexp(spacing, &octave) * K("step", 0.7) * 65536;
    double turn = 0.5 + 2.4 * octave;
    return (level_args){
        .x = (uint)region.x,
        .y = (uint)region.y,
        .seed = tarn_hash2((uint)call->seed, (uint)(call->seed >> 32U), (uint)octave),
        .along = (uint)(int32_t)floor(step * tarn_cos(turn) + 0.5),
        .across = (uint)(int32_t)floor(step * tarn_sin(turn) + 0.5),
        .spacing = (float)spacing,
        .per_metre = (float)(1 / spacing),
        .weight = (float)(node->strength * erosion_level_weight(call, region.level)),
        .talus = (float)tarn_tan(tarn_radians(node->talus)),
        .settle = (float)(node->deposition * K("settle", 1.7) * tarn_pow(K("fade", 1), fmax(0, octaves_below_largest(call, region.level)))),
        K("bump", 1.2), K("vein", 0.5), K("q0", 0.3), K("qmax", 9), K("cut", 0.021) * (float)tarn_pow(K("cdec", 0.75), fmax(0, octaves_below_largest(call, region.level))), K("stand", 0.65), K("fall", 0.2),
        K("rise", 0.3), K("smooth", 0.04), K("creep", 0.003), K("cover", 8), K("pit", 1), K("gentle", 6), K("rw", 0.3), K("patch", 0.9), K("crag", 1.5), K("shed", 0.07), K("keep", 0.85), K("river", 0.05), K("r0", 5) + K("r1", 1) * (float)fmax(0, octaves_below_largest(call, region.level)), K("smin", 0.005), K("wall", 0.15), K("warp", 1.5), K("n2", 3), K("b0", 0.35), K("rdep", 0.5), K("cs", 0.5), K("lin", 0.06), K("g0", 0.4), K("g1", 20),
    };
}

static tarn_status open_workspace(const tarn_call *call, const tarn_block *block, workspace *work)
{
    const erosion *node = call->params;
    tarn_region region = tarn_region_grow(block->region, HALO);
    *work = (workspace){.call = call, .region = region, .args = level_constants(call, region)};
    tarn_field *field = tarn_scratch_field(call, region, WORK_PLANES);
    if (!field) {
        return TARN_NO_MEMORY;
    }
    tarn_plane *planes[WORK_PLANES] = {&work->height[0], &work->height[1], &work->height[2],
                                       &work->water[0],  &work->water[1],  &work->load[0],
                                       &work->load[1],   &work->sediment,  &work->softness, &work->rock};
    for (int32_t i = 0; i < WORK_PLANES; i++) {
        *planes[i] = tarn_plane_of(field, i, region);
    }
    work->in = tarn_plane_of(block->inputs[node->in], 0, region);
    TARN_TRY(tarn_plane_varying(call, block, node->hardness, region, &work->hardness));
    return tarn_plane_varying(call, block, node->rainfall, region, &work->rainfall);
}

/* Runs a kernel on a part of the workspace. */
static tarn_status run_part(const workspace *work, const tarn_kernel *kernel, tarn_plane *planes, size_t count,
                            tarn_region part)
{
    level_args args = work->args;
    args.x = (uint)part.x;
    args.y = (uint)part.y;
    for (size_t i = 0; i < count; i++) {
        planes[i] = tarn_plane_shift(planes[i], part.x - work->region.x, part.y - work->region.y);
    }
    return tarn_run(work->call, kernel, &args, planes, count, part.width, part.height);
}

#define RUN_PART(work, kernel, planes, part)                                                                 \
    run_part(work, &(kernel), planes, sizeof(planes) / sizeof((planes)[0]), part)

static tarn_status inherit(const workspace *work, const tarn_field *parent)
{
    const tarn_call *call = work->call;
    tarn_region region = work->region;
    tarn_plane targets[CARRIED_CHANNELS] = {work->height[1], work->water[0], work->sediment, work->load[0], work->rock};
    if (!parent) {
        tarn_plane zero;
        TARN_TRY(tarn_plane_constant(call, 0, region.width, &zero));
        for (int32_t i = 0; i < CARRIED_CHANNELS; i++) {
            TARN_TRY(tarn_plane_copy(call, zero, targets[i], region.width, region.height));
        }
        return TARN_OK;
    }
    refine_args columns = {(int)(region.x & 1)};
    refine_args rows = {(int)(region.y & 1)};
    for (int32_t i = 0; i < CARRIED_CHANNELS; i++) {
        tarn_plane widened[] = {tarn_plane_of(parent, i, parent->region), work->height[2]};
        TARN_TRY(tarn_run(call, &refine_columns, &columns, widened, 2, region.width, parent->region.height));
        tarn_plane refined[] = {work->height[2], targets[i]};
        TARN_TRY(TARN_RUN(call, refine_rows, rows, refined, region));
    }
    return TARN_OK;
}

static tarn_status start(const workspace *work)
{
    tarn_plane rough[] = {work->in,      work->height[1], work->hardness, work->water[0],
                          work->load[0], work->sediment,  work->softness, work->height[0], work->rock};
    TARN_TRY(RUN_PART(work, roughen, rough, tarn_region_grow(work->region, -1)));
    tarn_plane wet[] = {work->height[0], work->water[0], work->load[0]};
    return RUN_PART(work, release, wet, tarn_region_grow(work->region, -2));
}

static tarn_status run_step(const workspace *work, int32_t step, tarn_region tile)
{
    int32_t now = step % 2;
    tarn_plane planes[] = {work->height[step % 3],
                           work->height[step ? (step - 1) % 3 : 0],
                           work->water[now],
                           work->load[now],
                           work->softness,
                           work->rainfall,
                           work->sediment,
                           work->height[(step + 1) % 3],
                           work->water[1 - now],
                           work->load[1 - now]};
    tarn_region part = tarn_region_intersect(tile, tarn_region_grow(work->region, -3 - step));
    return part.width ? RUN_PART(work, wear_down, planes, part) : TARN_OK;
}

/* On the CPU, takes one cache-sized tile through all its steps before the next. Each step's tile lies a
 * sample further north-west, so what it reads is finished and what it overwrites is no longer needed. */
static tarn_status run_steps(const workspace *work)
{
    tarn_region all = work->region;
    int32_t width = work->call->on_gpu ? all.width : TILE_WIDTH;
    int32_t height = work->call->on_gpu ? all.height : TILE_HEIGHT;
    for (int64_t y = all.y; y < all.y + all.height; y += height) {
        for (int64_t x = all.x; x < all.x + all.width; x += width) {
            for (int32_t step = 0; step < STEPS; step++) {
                TARN_TRY(run_step(work, step, (tarn_region){x - step, y - step, width, height, all.level}));
            }
        }
    }
    return TARN_OK;
}

static tarn_status show_outputs(const tarn_call *call, const tarn_block *block, const tarn_plane *carried,
                                tarn_plane mask)
{
    const erosion *node = call->params;
    tarn_region region = block->region;
    for (int port = 0; port < PORT_CARRIED; port++) {
        if (block->outputs[port]) {
            show_args args = {port};
            tarn_plane planes[] = {tarn_plane_of(block->inputs[node->in], 0, region),
                                   mask,
                                   carried[CARRIED_CHANGE],
                                   carried[CARRIED_WATER],
                                   carried[CARRIED_SEDIMENT],
                                   tarn_plane_of(block->outputs[port], 0, region)};
            TARN_TRY(TARN_RUN(call, show, args, planes, region));
        }
    }
    return TARN_OK;
}

static tarn_status finish(const workspace *work, const tarn_block *block)
{
    const erosion *node = work->call->params;
    tarn_region region = block->region;
    int32_t now = STEPS % 2;
    const tarn_field *wanted = block->outputs[PORT_CARRIED];
    tarn_plane planes[] = {work->height[STEPS % 3], work->height[(STEPS - 1) % 3], work->water[now], work->load[now],
        work->in, work->rainfall, work->sediment, work->height[(STEPS + 1) % 3], work->water[1 - now], work->softness, work->load[1 - now], work->rock, work->rock};
    for (size_t i = 0; i < 13; i++) {
        planes[i] = tarn_plane_shift(planes[i], HALO, HALO);
    }
    for (int32_t i = 0; wanted && i < CARRIED_CHANNELS; i++) {
        planes[7 + i] = tarn_plane_of(wanted, i, region);
    }
    TARN_TRY(TARN_RUN(work->call, collect, work->args, planes, region));
    tarn_varying fade = {1, block->inputs[node->mask] ? node->mask : 0};
    tarn_plane mask;
    TARN_TRY(tarn_plane_varying(work->call, block, fade, region, &mask));
    return show_outputs(work->call, block, planes + 7, mask);
}

static tarn_status pass_through(const tarn_call *call, const tarn_block *block)
{
    tarn_plane zero;
    TARN_TRY(tarn_plane_constant(call, 0, block->region.width, &zero));
    tarn_plane carried[CARRIED_CHANNELS] = {zero, zero, zero, zero};
    return show_outputs(call, block, carried, zero);
}

tarn_status erosion_block(const tarn_call *call, const tarn_block *block)
{
    if (erosion_level_weight(call, block->region.level) == 0) {
        return pass_through(call, block);
    }
    workspace work;
    TARN_TRY(open_workspace(call, block, &work));
    TARN_TRY(inherit(&work, tarn_block_own(block, PORT_CARRIED, block->region.level + 1)));
    TARN_TRY(start(&work));
    TARN_TRY(run_steps(&work));
    return finish(&work, block);
}
