/* The CPU's way through a noise, in tiles that stay in the first-level cache. A plugin includes this
 * after its kernel, and gets `noise_code`.
 *
 * On a grid, an octave's lines are made once for each lattice row and serve all the rows of samples
 * beside it. Every inner loop has a fixed length, so it vectorises with no remainder. */
#ifndef FRACTAL_TILES_H
#define FRACTAL_TILES_H

#include "fractal.h"

enum { TILE = 64 };

#ifndef NOISE_VARIETIES
#define NOISE_VARIETIES 1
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
    _Alignas(64) uint x[TILE];
    uint y[TILE];
    float x_part[TILE], y_part[TILE];
    along_table columns, rows;
    line_table lines[NOISE_ROWS];
    float sums[TILE][TILE];
    float slopes[TILE][2][TILE];
} tile;

TARN_INLINE bool has_slopes(int form)
{
    return form >= FORM_WEATHERED;
}

TARN_INLINE void store_along(along_table *table, int i, noise_along along)
{
    TARN_UNROLL
    for (int k = 0; k < NOISE_COLUMNS; k++) {
        table->key[k][i] = along.key[k];
    }
    table->fraction[i] = along.fraction;
    TARN_UNROLL
    for (int k = 0; k < NOISE_TERMS; k++) {
        table->term[k][i] = along.term[k];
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

TARN_INLINE noise_lines load_lines(line_table *const tables[NOISE_ROWS], int x)
{
    noise_lines lines;
    TARN_UNROLL
    for (int i = 0; i < NOISE_ROWS * NOISE_WORDS; i++) {
        lines.row[i / NOISE_WORDS].word[i % NOISE_WORDS] = tables[i / NOISE_WORDS]->word[i % NOISE_WORDS][x];
    }
    return lines;
}

TARN_INLINE void add_layer(tile *work, fractal_args args, int form, int x, int y, noise_value layer)
{
    noise_value sum = noise_value_of(work->sums[y][x], work->slopes[y][0][x], work->slopes[y][1][x]);
    sum = fractal_add(args, form, sum, layer);
    work->sums[y][x] = sum.height;
    if (has_slopes(form)) {
        work->slopes[y][0][x] = sum.dx;
        work->slopes[y][1][x] = sum.dy;
    }
}

TARN_INLINE void locate_samples(along_table *table, lattice_axis axis, uint multiplier, const uint *indices)
{
    TARN_INDEPENDENT
    for (int i = 0; i < TILE; i++) {
        store_along(table, i, noise_terms(lattice_at_sample(axis, multiplier, indices[i]), axis.slope));
    }
}

TARN_INLINE void locate_places(along_table *table, lattice_axis axis, uint multiplier, const uint *indices,
                               const float *parts)
{
    TARN_INDEPENDENT
    for (int i = 0; i < TILE; i++) {
        store_along(table, i,
                    noise_terms(lattice_at_place(axis, multiplier, indices[i], parts[i]), axis.slope));
    }
}

TARN_INLINE void make_line(line_table *table, const along_table *columns, uint row_key, noise_octave octave,
                           int form, int variety)
{
    TARN_INDEPENDENT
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

TARN_INLINE void add_grid_octave(tile *work, noise_octave octave, int form, int variety)
{
    const fractal_args args = work->args;
    const along_table *rows = &work->rows;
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
            TARN_INDEPENDENT
            for (int x = 0; x < TILE; x++) {
                add_layer(work, args, form, x, y,
                          noise_sample(load_lines(tables, x), row, octave, form, variety));
            }
        }
    }
}

/* Scattered places come as a tile of one row. */
TARN_INLINE void add_scattered_octave(tile *work, noise_octave octave, int form, int variety)
{
    const fractal_args args = work->args;
    TARN_INDEPENDENT
    for (int x = 0; x < TILE; x++) {
        noise_along row = load_along(&work->rows, x);
        noise_lines lines = fractal_lines(load_along(&work->columns, x), row, octave, variety);
        add_layer(work, args, form, x, 0, noise_sample(lines, row, octave, form, variety));
    }
}

TARN_INLINE void add_octave(tile *work, noise_octave octave, bool scattered, int form, int variety)
{
    if (scattered) {
        add_scattered_octave(work, octave, form, variety);
    } else {
        add_grid_octave(work, octave, form, variety);
    }
}

/* Turns the form into a constant. */
TARN_INLINE void add_octave_in_form(tile *work, noise_octave octave, bool scattered, int variety)
{
    switch (work->args.form) {
    case FORM_PLAIN:
        add_octave(work, octave, scattered, FORM_PLAIN, variety);
        break;
    case FORM_FOLDED:
        add_octave(work, octave, scattered, FORM_FOLDED, variety);
        break;
    case FORM_WEATHERED:
        add_octave(work, octave, scattered, FORM_WEATHERED, variety);
        break;
    default:
        add_octave(work, octave, scattered, FORM_SLOPES, variety);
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
        const float *amplitudes = tile_row(work, PLANE_AMPLITUDE, y);
        float *heights = tile_row(work, PLANE_HEIGHT, y);
        TARN_INDEPENDENT
        for (int x = 0; x < width; x++) {
            heights[x] = fractal_height(args, work->sums[y][x], amplitudes[x]) + 0.0F;
        }
        for (int axis = 0; axis < 2 && args.form == FORM_SLOPES; axis++) {
            float *slopes = tile_row(work, PLANE_DX + axis, y);
            TARN_INDEPENDENT
            for (int x = 0; x < width; x++) {
                slopes[x] = fractal_slope(args, work->slopes[y][axis][x], amplitudes[x]) + 0.0F;
            }
        }
    }
}

TARN_INLINE void fill_tile(tile *work, bool scattered)
{
    memset(work->sums, 0, (size_t)work->height * sizeof work->sums[0]);
    if (has_slopes(work->args.form)) {
        memset(work->slopes, 0, (size_t)work->height * sizeof work->slopes[0]);
    }
    for (int i = 0; i < work->args.octaves; i++) {
        noise_octave octave = work->octaves[i];
        if (scattered) {
            locate_places(&work->columns, octave.x, LATTICE_X_KEY, work->x, work->x_part);
            locate_places(&work->rows, octave.y, LATTICE_Y_KEY, work->y, work->y_part);
        } else {
            locate_samples(&work->columns, octave.x, LATTICE_X_KEY, work->x);
            locate_samples(&work->rows, octave.y, LATTICE_Y_KEY, work->y);
        }
        if (NOISE_VARIETIES > 1 && work->args.variety) {
            add_octave_in_form(work, octave, scattered, 1);
        } else {
            add_octave_in_form(work, octave, scattered, 0);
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

TARN_INLINE void fill_scattered_tile(tile *work)
{
    void *channels[TARN_PLACE_CHANNELS] = {work->x, work->x_part, work->y, work->y_part};
    for (int i = 0; i < TARN_PLACE_CHANNELS; i++) {
        if (work->width == TILE) {
            memcpy(channels[i], tile_row(work, PLANE_PLACES + i, 0), TILE * sizeof(float));
        } else {
            memset(channels[i], 0, TILE * sizeof(float));
            memcpy(channels[i], tile_row(work, PLANE_PLACES + i, 0), (size_t)work->width * sizeof(float));
        }
    }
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
    int32_t tile_height = job->scattered ? 1 : TILE;
    for (work->top = 0; work->top < job->height; work->top += tile_height) {
        if (tarn_cancelled(call)) {
            return TARN_CANCELLED;
        }
        work->height = job->height - work->top < tile_height ? job->height - work->top : tile_height;
        for (work->left = 0; work->left < job->width; work->left += TILE) {
            work->width = job->width - work->left < TILE ? job->width - work->left : TILE;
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
