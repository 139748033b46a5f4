/* A noise at a patch of scattered places. */
#ifndef FRACTAL_SCATTERED_TILE_H
#define FRACTAL_SCATTERED_TILE_H

#include "lanes.h"

typedef struct lane_places {
    _Alignas(64) uint index[LANES];
    float part[LANES];
    uint high[LANES], low[LANES]; /* each index times `step` */
    uint64_t step;
} lane_places;

TARN_INLINE void gather_channel(const tile *work, int channel, void *lanes)
{
    if (work->width == PATCH_WIDTH && work->height == PATCH_HEIGHT) {
        for (int y = 0; y < PATCH_HEIGHT; y++) {
            memcpy((float *)lanes + y * PATCH_WIDTH, tile_row(work, PLANE_PLACES + channel, y),
                   PATCH_WIDTH * sizeof(float));
        }
        return;
    }
    memset(lanes, 0, LANES * sizeof(float));
    for (int y = 0; y < work->height; y++) {
        memcpy((float *)lanes + y * work->pitch, tile_row(work, PLANE_PLACES + channel, y),
               (size_t)work->width * sizeof(float));
    }
}

TARN_INLINE void gather_places(const tile *work, int channel, lane_places *places)
{
    gather_channel(work, channel, places->index);
    gather_channel(work, channel + 1, places->part);
    index_lanes(&work->job->args, places->index);
}

TARN_INLINE void walk_places(lane_places *places, lattice_axis axis, bool first)
{
    if (!first && lattice_step(axis) == 2 * places->step) {
        for (int i = 0; i < LANES; i++) {
            places->high[i] = places->high[i] << 1U | places->low[i] >> 31U;
            places->low[i] <<= 1U;
        }
    } else {
        for (int i = 0; i < LANES; i++) {
            lattice_steps steps = lattice_walk(axis, places->index[i]);
            places->high[i] = steps.high;
            places->low[i] = steps.low;
        }
    }
    places->step = lattice_step(axis);
}

TARN_INLINE noise_along locate_place(lattice_axis axis, float weight, uint multiplier,
                                     const lane_places *places, int i)
{
    lattice_steps steps = {places->high[i], places->low[i]};
    return noise_terms(lattice_at_place(axis, multiplier, steps, places->part[i]), weight, axis.slope);
}

TARN_INLINE void locate_places(along_table *table, lattice_axis axis, float weight, uint multiplier,
                               const lane_places *places, bool slopes){
    FOR_LANES(i, !slopes, store_along(table, i, locate_place(axis, weight, multiplier, places, i), slopes))}

TARN_INLINE bool in_one_cell(const tile *work)
{
    uint different = 0;
    for (int i = 0; i < LANES; i++) {
        different |= work->columns.key[0][i] ^ work->columns.key[0][0];
        different |= work->octave_rows[0].key[0][i] ^ work->octave_rows[0].key[0][0];
    }
    return different == 0;
}

/* Lane `i`, with the keys of lane `keyed`. When that is 0 for all, the compiler hashes outside the loop. */
TARN_INLINE noise_value sample_place(const tile *work, int i, int keyed, noise_octave octave, int form,
                                     int variety)
{
    noise_along column = load_along(&work->columns, i);
    noise_along row = load_along(&work->octave_rows[0], i);
    TARN_UNROLL
    for (int j = 0; j < NOISE_COLUMNS; j++) {
        column.key[j] = work->columns.key[j][keyed];
        row.key[j] = work->octave_rows[0].key[j][keyed];
    }
    noise_lines lines = fractal_lines(column, row, octave, variety);
    return noise_sample(lines.row, row, octave, form, variety);
}

TARN_INLINE void add_scattered(tile *work, int form, int variety)
{
    const fractal_args args = work->job->args;
    const noise_octave octave = *work->octave;
    const bool common = NOISE_IS_LIGHT && variety == 0 && !has_slopes(form);
    lane_sums *sums = &work->sums[0];
    if (common && work->together) {
        FOR_LANES(i, true, add_layer(sums, i, args, form, sample_place(work, i, 0, octave, form, variety)))
    } else {
        FOR_LANES(i, common, add_layer(sums, i, args, form, sample_place(work, i, i, octave, form, variety)))
    }
}

TARN_INLINE void fill_scattered_tile(tile *work)
{
    const fractal_args *args = &work->job->args;
    lane_places x;
    lane_places y;
    gather_places(work, TARN_PLACE_X, &x);
    gather_places(work, TARN_PLACE_Y, &y);
    clear_sums(&work->sums[0], args->form);
    for (int k = 0; k < args->octaves; k++) {
        const noise_octave *octave = &work->job->octaves[k];
        work->octave = octave;
        walk_places(&x, octave->x, k == 0);
        walk_places(&y, octave->y, k == 0);
        if (has_slopes(args->form)) {
            locate_places(&work->columns, octave->x, octave->weight, LATTICE_X_KEY, &x, true);
            locate_places(&work->octave_rows[0], octave->y, octave->weight, LATTICE_Y_KEY, &y, true);
        } else {
            locate_places(&work->columns, octave->x, octave->weight, LATTICE_X_KEY, &x, false);
            locate_places(&work->octave_rows[0], octave->y, octave->weight, LATTICE_Y_KEY, &y, false);
        }
        work->together = NOISE_IS_LIGHT && (k == 0 || work->together) && in_one_cell(work);
        CALL_SPECIALISED(add_scattered, work)
    }
    for (int row = 0; row < work->height; row++) {
        if (work->width == PATCH_WIDTH && args->form != FORM_SLOPES) {
            store_row(work, row, &work->sums[0], row * work->pitch, PATCH_WIDTH, false);
        } else {
            store_any_row(work, row, &work->sums[0], row * work->pitch);
        }
    }
}

/* The chains of operations here are longer than a CPU looks ahead. Clang interleaves them unasked. */
#ifndef __clang__
#pragma GCC push_options
#pragma GCC optimize("schedule-insns", "sched-pressure", "fp-contract=off", "no-trapping-math")
#endif
TARN_FOR_EACH_SIMD(fill_scattered_tile, (tile * work), (work));
#ifndef __clang__
#pragma GCC pop_options
#endif

#endif
