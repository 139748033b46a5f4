/* The CPU's way through a noise, in tiles that stay in the first-level cache. A plugin includes this
 * after its kernel, and gets `noise_code`.
 *
 * On a grid, an octave's lines are made once for each lattice row and serve all the rows of samples
 * beside it. Every inner loop has a fixed length, so it vectorises with no remainder. */
#ifndef FRACTAL_TILES_H
#define FRACTAL_TILES_H

#include "fractal.h"

/* A tile of a grid is TILE x TILE. Scattered places come TILE at a time, from a patch if they can. */
enum { TILE = 64, PATCH_WIDTH = 16, PATCH_HEIGHT = TILE / PATCH_WIDTH };

/* Keeps the three sums of a sample from falling on the same cache set. */
enum { SUM_PADDING = 5 * TILE };

/* Goes before a loop over TILE lanes whose body is too long to gain from being unrolled. */
#define EACH_LANE TARN_INDEPENDENT _Pragma("GCC unroll 1")

#ifndef NOISE_VARIETIES
#define NOISE_VARIETIES 1
#endif

/* Unrolled, a noise with short lines keeps them in registers from row to row. */
#if NOISE_WORDS <= 4
#define NOISE_SAMPLE_LOOP TARN_INDEPENDENT
#else
#define NOISE_SAMPLE_LOOP EACH_LANE
#endif

typedef struct along_table {
    _Alignas(64) uint key[NOISE_COLUMNS][TILE];
    float fraction[TILE];
    float term[NOISE_TERMS][TILE];
} along_table;

typedef struct line_table {
    _Alignas(64) float word[NOISE_WORDS][TILE];
} line_table;

typedef struct tile {
    fractal_args args;
    const noise_octave *octaves;
    const tarn_plane *planes;
    int32_t left, top, width, height;
    int32_t pitch; /* sums from a row to the next */
    _Alignas(64) uint x[TILE];
    uint y[TILE];
    float x_part[TILE], y_part[TILE];
    along_table columns;
    along_table rows[FRACTAL_MAX_OCTAVES]; /* a grid's serve a whole row of tiles */
    line_table lines[NOISE_ROWS];
    float sums[3][TILE * TILE + SUM_PADDING]; /* height, dx and dy */
} tile;

TARN_INLINE bool has_slopes(int form)
{
    return form >= FORM_WEATHERED;
}

TARN_INLINE void store_along(along_table *table, int i, noise_along along, bool slopes)
{
    TARN_UNROLL
    for (int k = 0; k < NOISE_COLUMNS; k++) {
        table->key[k][i] = along.key[k];
    }
    table->fraction[i] = along.fraction;
    TARN_UNROLL
    for (int k = 0; k < NOISE_TERMS; k++) {
        if (slopes || k < NOISE_PLAIN_TERMS) {
            table->term[k][i] = along.term[k];
        }
    }
}

TARN_INLINE noise_along load_along(const along_table *table, int i)
{
    noise_along along;
    TARN_UNROLL
    for (int k = 0; k < NOISE_COLUMNS; k++) {
        along.key[k] = table->key[k][i];
    }
    along.fraction = table->fraction[i];
    TARN_UNROLL
    for (int k = 0; k < NOISE_TERMS; k++) {
        along.term[k] = table->term[k][i];
    }
    return along;
}

TARN_INLINE void load_lines(line_table *const tables[NOISE_ROWS], int x, noise_line lines[NOISE_ROWS])
{
    TARN_UNROLL
    for (int j = 0; j < NOISE_ROWS; j++) {
        TARN_UNROLL
        for (int k = 0; k < NOISE_WORDS; k++) {
            lines[j].word[k] = tables[j]->word[k][x];
        }
    }
}

TARN_INLINE void add_layer(tile *work, fractal_args args, int form, ptrdiff_t i, noise_value layer)
{
    noise_value sum =
        fractal_add(args, form, noise_value_of(work->sums[0][i], work->sums[1][i], work->sums[2][i]), layer);
    work->sums[0][i] = sum.height;
    if (has_slopes(form)) {
        work->sums[1][i] = sum.dx;
        work->sums[2][i] = sum.dy;
    }
}

TARN_INLINE void locate(along_table *table, lattice_axis axis, float weight, uint multiplier,
                        const uint *indices, const float *parts, bool scattered, bool slopes)
{
    EACH_LANE
    for (int i = 0; i < TILE; i++) {
        noise_along along = scattered ? lattice_at_place(axis, multiplier, indices[i], parts[i])
                                      : lattice_at_sample(axis, multiplier, indices[i]);
        store_along(table, i, noise_terms(along, weight, axis.slope), slopes);
    }
}

TARN_INLINE void locate_octave(tile *work, const noise_octave *octave, along_table *rows, bool scattered,
                               bool slopes)
{
    locate(&work->columns, octave->x, octave->weight, LATTICE_X_KEY, work->x, work->x_part, scattered,
           slopes);
    if (scattered || work->left == 0) {
        locate(rows, octave->y, octave->weight, LATTICE_Y_KEY, work->y, work->y_part, scattered, slopes);
    }
}

TARN_INLINE void make_line(line_table *table, const along_table *columns, uint row_key, noise_octave octave,
                           int form, int variety)
{
    EACH_LANE
    for (int x = 0; x < TILE; x++) {
        noise_line line = noise_make_line(load_along(columns, x), row_key, octave, variety);
        TARN_UNROLL
        for (int k = 0; k < NOISE_WORDS; k++) {
            if (has_slopes(form) || k < NOISE_PLAIN_WORDS(variety)) {
                table->word[k][x] = line.word[k];
            }
        }
    }
}

TARN_INLINE void add_grid_octave(tile *work, const along_table *rows, noise_octave octave, int form,
                                 int variety)
{
    const fractal_args args = work->args;
    line_table *tables[NOISE_ROWS];
    int oldest = 0;
    for (int y = 0, height = work->height; y < height;) {
        /* A step to the next lattice row keeps all the lines but one. */
        bool stepped = y > 0 && rows->key[0][y] == rows->key[1][y - 1];
        for (int i = stepped ? NOISE_ROWS - 1 : 0; i < NOISE_ROWS; i++) {
            make_line(&work->lines[oldest], &work->columns, rows->key[i][y], octave, form, variety);
            oldest = (oldest + 1) % NOISE_ROWS;
        }
        TARN_UNROLL
        for (int i = 0; i < NOISE_ROWS; i++) {
            tables[i] = &work->lines[(oldest + i) % NOISE_ROWS];
        }
        for (uint key = rows->key[0][y]; y < height && rows->key[0][y] == key; y++) {
            noise_along row = load_along(rows, y);
            NOISE_SAMPLE_LOOP
            for (int x = 0; x < TILE; x++) {
                noise_line lines[NOISE_ROWS];
                load_lines(tables, x, lines);
                add_layer(work, args, form, (ptrdiff_t)y * TILE + x,
                          noise_sample(lines, row, octave, form, variety));
            }
        }
    }
}

TARN_INLINE bool in_one_cell(const along_table *columns, const along_table *rows)
{
    uint different = 0;
    for (int i = 0; i < TILE; i++) {
        different |= (columns->key[0][i] ^ columns->key[0][0]) | (rows->key[0][i] ^ rows->key[0][0]);
    }
    return different == 0;
}

/* With `together`, all places take the keys of the first, so the compiler hashes outside the loop. */
TARN_INLINE void add_scattered_octave(tile *work, const along_table *rows, noise_octave octave, bool together,
                                      int form, int variety)
{
    const fractal_args args = work->args;
    const noise_along first_column = load_along(&work->columns, 0);
    const noise_along first_row = load_along(rows, 0);
    EACH_LANE
    for (int i = 0; i < TILE; i++) {
        noise_along column = load_along(&work->columns, i);
        noise_along row = load_along(rows, i);
        TARN_UNROLL
        for (int k = 0; k < NOISE_COLUMNS; k++) {
            column.key[k] = together ? first_column.key[k] : column.key[k];
            row.key[k] = together ? first_row.key[k] : row.key[k];
        }
        noise_lines lines = fractal_lines(column, row, octave, variety);
        add_layer(work, args, form, i, noise_sample(lines.row, row, octave, form, variety));
    }
}

TARN_INLINE void add_octave(tile *work, const along_table *rows, noise_octave octave, bool scattered,
                            int form, int variety)
{
    if (!scattered) {
        add_grid_octave(work, rows, octave, form, variety);
    } else if (NOISE_WORDS <= 4 && variety == 0 && in_one_cell(&work->columns, rows)) {
        add_scattered_octave(work, rows, octave, true, form, variety);
    } else {
        add_scattered_octave(work, rows, octave, false, form, variety);
    }
}

/* Turns the form into a constant. */
TARN_INLINE void add_octave_in_form(tile *work, const along_table *rows, noise_octave octave, bool scattered,
                                    int variety)
{
    switch (work->args.form) {
    case FORM_PLAIN:
        add_octave(work, rows, octave, scattered, FORM_PLAIN, variety);
        break;
    case FORM_FOLDED:
        add_octave(work, rows, octave, scattered, FORM_FOLDED, variety);
        break;
    case FORM_WEATHERED:
        add_octave(work, rows, octave, scattered, FORM_WEATHERED, variety);
        break;
    default:
        add_octave(work, rows, octave, scattered, FORM_SLOPES, variety);
        break;
    }
}

TARN_INLINE float *tile_row(const tile *work, int plane, int y)
{
    return tarn_plane_shift(work->planes[plane], work->left, work->top + y).data;
}

TARN_INLINE void store_tile(const tile *work)
{
    const fractal_args args = work->args;
    int width = work->width;
    for (int y = 0; y < work->height; y++) {
        ptrdiff_t start = (ptrdiff_t)y * work->pitch;
        const float *amplitudes = tile_row(work, PLANE_AMPLITUDE, y);
        float *heights = tile_row(work, PLANE_HEIGHT, y);
        TARN_INDEPENDENT
        for (int x = 0; x < width; x++) {
            heights[x] = fractal_height(args, work->sums[0][start + x], amplitudes[x]) + 0.0F;
        }
        for (int axis = 0; axis < 2 && args.form == FORM_SLOPES; axis++) {
            float *slopes = tile_row(work, PLANE_DX + axis, y);
            TARN_INDEPENDENT
            for (int x = 0; x < width; x++) {
                slopes[x] = fractal_slope(args, work->sums[1 + axis][start + x], amplitudes[x]) + 0.0F;
            }
        }
    }
}

TARN_INLINE void fill_tile(tile *work, bool scattered)
{
    bool slopes = has_slopes(work->args.form);
    for (int i = 0; i < (slopes ? 3 : 1); i++) {
        memset(work->sums[i], 0, (size_t)(scattered ? 1 : work->height) * TILE * sizeof(float));
    }
    for (int i = 0; i < work->args.octaves; i++) {
        const noise_octave *octave = &work->octaves[i];
        along_table *rows = &work->rows[scattered ? 0 : i];
        if (slopes) {
            locate_octave(work, octave, rows, scattered, true);
        } else {
            locate_octave(work, octave, rows, scattered, false);
        }
        if (NOISE_VARIETIES > 1 && work->args.variety) {
            add_octave_in_form(work, rows, *octave, scattered, 1);
        } else {
            add_octave_in_form(work, rows, *octave, scattered, 0);
        }
    }
    store_tile(work);
}

/* Turns the bits of level-0 indices into the indices of lattices. */
TARN_INLINE void index_tile(tile *work)
{
    const fractal_args args = work->args;
    if (args.period == 0) {
        for (int i = 0; i < TILE; i++) {
            work->x[i] += LATTICE_BIAS;
            work->y[i] += LATTICE_BIAS;
        }
        return;
    }
    for (int i = 0; i < TILE; i++) {
        work->x[i] = lattice_index(args, work->x[i]);
        work->y[i] = lattice_index(args, work->y[i]);
    }
}

TARN_INLINE void fill_grid_tile(tile *work)
{
    const fractal_args args = work->args;
    for (int i = 0; i < TILE; i++) {
        work->x[i] = (args.x + (uint)(work->left + i)) << args.level;
        work->y[i] = (args.y + (uint)(work->top + i)) << args.level;
    }
    index_tile(work);
    fill_tile(work, false);
}

TARN_INLINE void gather_places(const tile *work, int channel, void *lanes)
{
    tarn_plane plane = tarn_plane_shift(work->planes[PLANE_PLACES + channel], work->left, work->top);
    if (work->width == PATCH_WIDTH && work->height == PATCH_HEIGHT) {
        for (int y = 0; y < PATCH_HEIGHT; y++) {
            memcpy((float *)lanes + y * PATCH_WIDTH, plane.data + y * plane.stride,
                   PATCH_WIDTH * sizeof(float));
        }
        return;
    }
    memset(lanes, 0, TILE * sizeof(float));
    for (int y = 0; y < work->height; y++) {
        memcpy((float *)lanes + y * work->pitch, plane.data + y * plane.stride,
               (size_t)work->width * sizeof(float));
    }
}

TARN_INLINE void fill_scattered_tile(tile *work)
{
    gather_places(work, TARN_PLACE_X, work->x);
    gather_places(work, TARN_PLACE_X_PART, work->x_part);
    gather_places(work, TARN_PLACE_Y, work->y);
    gather_places(work, TARN_PLACE_Y_PART, work->y_part);
    index_tile(work);
    fill_tile(work, true);
}

TARN_FOR_EACH_SIMD(fill_grid_tile, (tile * work), (work));
TARN_FOR_EACH_SIMD(fill_scattered_tile, (tile * work), (work));

static tarn_status fill_on_cpu(const tarn_call *call, const fractal_job *job)
{
    tile *work = tarn_scratch(call, sizeof *work);
    if (!work) {
        return TARN_NO_MEMORY;
    }
    work->args = job->args;
    work->octaves = job->octaves;
    work->planes = job->planes;
    work->pitch = job->scattered && job->height >= PATCH_HEIGHT ? PATCH_WIDTH : TILE;
    int32_t tile_height = job->scattered ? TILE / work->pitch : TILE;
    for (work->top = 0; work->top < job->height; work->top += tile_height) {
        if (tarn_cancelled(call)) {
            return TARN_CANCELLED;
        }
        work->height = job->height - work->top < tile_height ? job->height - work->top : tile_height;
        for (work->left = 0; work->left < job->width; work->left += work->pitch) {
            work->width = job->width - work->left < work->pitch ? job->width - work->left : work->pitch;
            (job->scattered ? fill_scattered_tile_for : fill_grid_tile_for)[call->simd](work);
        }
    }
    return TARN_OK;
}

#define NOISE_KERNEL(name)                                                                                   \
    {                                                                                                        \
#name, "fractal_args", sizeof(fractal_args), TARN_KERNEL_TEXT,                                       \
        {                                                                                                    \
            NULL                                                                                             \
        }                                                                                                    \
    }
#define NOISE_FORMS(path, variety)                                                                           \
    {                                                                                                        \
        NOISE_KERNEL(path##_0_##variety), NOISE_KERNEL(path##_1_##variety),                                  \
            NOISE_KERNEL(path##_2_##variety), NOISE_KERNEL(path##_3_##variety)                               \
    }

static const fractal_code noise_code = {
    .fill_on_cpu = fill_on_cpu,
    .grid_kernels = {NOISE_FORMS(grid, 0), NOISE_FORMS(grid, 1)},
    .place_kernels = {NOISE_FORMS(places, 0), NOISE_FORMS(places, 1)},
};

#endif
