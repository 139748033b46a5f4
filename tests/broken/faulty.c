/* Node types that each break the contract in one way. */
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <tarn/export.h>
#include <tarn/tables.h>
#include <time.h>

typedef struct {
    tarn_input in;
} filter;

static const tarn_param filter_params[] = {TARN_INPUT(filter, in, .required = true, .help = "Any"), {0}};

static tarn_status fill(const tarn_block *block, float value)
{
    for (int32_t row = 0; row < block->region.height; row++) {
        for (int32_t column = 0; column < block->region.width; column++) {
            tarn_field_row(block->outputs[0], 0, row)[column] = value;
        }
    }
    return TARN_OK;
}

#define BLOCK(name)                                                                                          \
    static tarn_status name(const tarn_call *call __attribute__((unused)), const tarn_block *block)

BLOCK(from_corner)
{
    return fill(block, (float)block->region.x);
}

BLOCK(count_calls)
{
    static atomic_int calls;
    return fill(block, (float)++calls);
}

/* Threads are numbered as they first come, so every new pool gives other values. */
BLOCK(count_threads)
{
    static atomic_int threads;
    static _Thread_local int own;
    own = own ? own : ++threads;
    return fill(block, (float)own);
}

BLOCK(follow_simd)
{
    return fill(block, (float)call->simd);
}

BLOCK(read_two_east)
{
    tarn_region region = block->region;
    for (int64_t y = region.y; y < region.y + region.height; y++) {
        for (int64_t x = region.x; x < region.x + region.width; x++) {
            *tarn_field_at(block->outputs[0], 0, x, y) = *tarn_field_at(block->inputs[1], 0, x + 2, y);
        }
    }
    return TARN_OK;
}

BLOCK(write_input)
{
    block->inputs[1]->data[0] += 1;
    return fill(block, 0);
}

BLOCK(write_first_only)
{
    block->outputs[0]->data[0] = 0;
    return TARN_OK;
}

BLOCK(write_one_more)
{
    block->outputs[0]->data[block->region.width] = 0;
    return fill(block, 0);
}

BLOCK(write_nan)
{
    return fill(block, NAN);
}

BLOCK(write_two)
{
    return fill(block, 2);
}

BLOCK(read_fresh_scratch)
{
    const float *scratch = tarn_scratch(call, sizeof(float));
    return scratch ? fill(block, *scratch) : TARN_NO_MEMORY;
}

BLOCK(overrun_scratch)
{
    float *scratch = tarn_scratch(call, 4);
    if (scratch) {
        scratch[3] = 1;
    }
    return fill(block, 0);
}

BLOCK(never_ask)
{
    struct timespec start, now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    do {
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    } while (block->region.width > 200 &&
             (double)(now.tv_sec - start.tv_sec) + 1e-9 * (double)(now.tv_nsec - start.tv_nsec) < 1.3);
    return fill(block, 0);
}

BLOCK(crash)
{
    raise(SIGSEGV);
    return fill(block, 0);
}

BLOCK(index_past_the_vertices)
{
    tarn_table *mesh = block->output_tables[0];
    tarn_column *triangles = tarn_add_column(call, mesh, TARN_COLUMN_INDEX, TARN_U32, 3, 1);
    if (!triangles || !tarn_add_column(call, mesh, TARN_COLUMN_POSITION, TARN_F32, 3, 3)) {
        return TARN_NO_MEMORY;
    }
    ((uint32_t *)triangles->data)[2] = 3;
    return TARN_OK;
}

static tarn_status write_ones(const tarn_call *call, const tarn_points *points)
{
    (void)call;
    for (size_t i = 0; i < points->count; i++) {
        points->out[0][i] = 1;
    }
    return TARN_OK;
}

static tarn_status write_run_number(const tarn_call *call, tarn_export *job)
{
    static int runs;
    tarn_file *file = NULL;
    runs++;
    TARN_TRY(job->files->create(call, "run.bin", &file));
    return job->files->append(call, file, &runs, sizeof runs);
}

static tarn_status skip_piece(const tarn_call *call, tarn_part *part, const tarn_piece *piece)
{
    (void)call;
    (void)part;
    (void)piece;
    return TARN_OK;
}

static const tarn_exporter dated = {.size = sizeof dated, .write = skip_piece, .finish = write_run_number};
static const tarn_port one_mask[] = {{.name = "mask", .meaning = TARN_MASK}, {0}};
static const tarn_port one_mesh[] = {{.name = "mesh", .meaning = TARN_MESH}, {0}};

#define FILTER(name, ...)                                                                                    \
    TARN_NAMED_NODE(name, filter, .kind = TARN_FILTER, .params = filter_params, __VA_ARGS__)

TARN_PLUGIN({.name = "tiling", .block = from_corner}, {.name = "repetition", .block = count_calls},
            {.name = "threads", .block = count_threads}, {.name = "simd", .block = follow_simd},
            FILTER("halo", .reach = TARN_REGIONAL, .halo = 1, .block = read_two_east),
            FILTER("scribble", .block = write_input), {.name = "unwritten", .block = write_first_only},
            {.name = "overrun", .block = write_one_more}, {.name = "nan", .block = write_nan},
            {.name = "mask", .outputs = one_mask, .block = write_two},
            {.name = "fresh_scratch", .block = read_fresh_scratch},
            {.name = "short_scratch", .block = overrun_scratch}, {.name = "deaf", .block = never_ask},
            {.name = "crash", .block = crash}, {.name = "two_ways", .block = write_two, .points = write_ones},
            {.name = "mesh",
             .kind = TARN_MESHER,
             .reach = TARN_REGIONAL,
             .outputs = one_mesh,
             .block = index_past_the_vertices},
            TARN_NAMED_NODE("dated", filter, .kind = TARN_EXPORTER, .params = filter_params,
                            .extensions = TARN_EXPORTER_EXTENSIONS(&dated)),
            {.name = "sound", .points = write_ones});
