/* Nodes whose results are known in closed form and whose timing a test can steer, for the scheduler's
 * tests. They share counters and a gate with the test through the address in their `board` parameter. */
#include <math.h>
#include <stdlib.h>
#include <tarn/plugin.h>
#include <time.h>

#include "probe.h"

typedef struct probe {
    tarn_input in;
    const char *board;
    int32_t radius, meet;
    double gain;
    bool fail;
} probe;

#define BOARD_PARAM TARN_TEXT(probe, board, .help = "The address of a probe_board, in decimal")

static probe_board *board_of(const tarn_call *call)
{
    static probe_board unwatched;
    const char *address = ((const probe *)call->params)->board;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return address ? (probe_board *)(uintptr_t)strtoull(address, NULL, 10) : &unwatched;
}

/* Waits while the gate is shut, or until `meet` calls are inside at once. */
static tarn_status pass_gate(const tarn_call *call)
{
    probe_board *board = board_of(call);
    atomic_fetch_add(&board->entered, 1);
    while (board->shut || board->entered < ((const probe *)call->params)->meet) {
        if (tarn_cancelled(call)) {
            return TARN_CANCELLED;
        }
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    }
    return TARN_OK;
}

/* x + 1000 y, times the gain. */
static tarn_status plane_at(const tarn_call *call, const tarn_points *points)
{
    TARN_TRY(pass_gate(call));
    for (size_t i = 0; i < points->count; i++) {
        points->out[0][i] =
            (float)(((const probe *)call->params)->gain * (points->x[i] + 1000 * points->y[i]));
    }
    return TARN_OK;
}

static void shift_needs(const tarn_call *call, tarn_needs *needs)
{
    const probe *self = call->params;
    tarn_need(needs, self->in, tarn_region_grow(needs->region, self->radius));
}

/* The input `radius` samples to the south-east. */
static tarn_status shift_block(const tarn_call *call, const tarn_block *block)
{
    const probe *self = call->params;
    tarn_region region = block->region;
    TARN_TRY(pass_gate(call));
    atomic_fetch_add(&board_of(call)->samples, (long)tarn_region_samples(region));
    for (int64_t y = region.y; y < region.y + region.height; y++) {
        for (int64_t x = region.x; x < region.x + region.width; x++) {
            *tarn_field_at(block->outputs[0], 0, x, y) =
                *tarn_field_at(block->inputs[self->in], 0, x + self->radius, y + self->radius);
        }
    }
    return self->fail ? tarn_fail(call, "was told to fail") : TARN_OK;
}

enum { TOTAL_SIDE = 8 };

static void total_needs(const tarn_call *call, tarn_needs *needs)
{
    tarn_need(needs, ((const probe *)call->params)->in, (tarn_region){0, 0, TOTAL_SIDE, TOTAL_SIDE, 0});
}

typedef struct summing {
    const tarn_field *field;
    double rows[TOTAL_SIDE];
} summing;

static tarn_status sum_row(void *user, size_t row)
{
    summing *work = user;
    for (int x = 0; x < TOTAL_SIDE; x++) {
        work->rows[row] += tarn_field_row(work->field, 0, (int64_t)row)[x];
    }
    return TARN_OK;
}

/* Everywhere, the sum of the input's 8 x 8 samples from (0, 0). */
static tarn_status total_build(const tarn_call *call, const tarn_block *block, tarn_table *built)
{
    const probe *self = call->params;
    TARN_TRY(pass_gate(call));
    summing work = {.field = block->inputs[self->in]};
    TARN_TRY(tarn_parallel_for(call, TOTAL_SIDE, sum_row, &work));
    tarn_column *column = tarn_add_column(call, built, "total", TARN_F64, 1, 1);
    if (!column) {
        return TARN_NO_MEMORY;
    }
    for (int row = 0; row < TOTAL_SIDE; row++) {
        *(double *)column->data += work.rows[row];
    }
    return self->fail ? tarn_fail(call, "was told to fail") : TARN_OK;
}

static tarn_status total_at(const tarn_call *call, const tarn_points *points)
{
    for (size_t i = 0; i < points->count; i++) {
        points->out[0][i] = (float)*(const double *)tarn_table_find(call->built, "total")->data;
    }
    return TARN_OK;
}

/* The input, but NaN at the position (3, 2). */
static tarn_status hole_at(const tarn_call *call, const tarn_points *points)
{
    for (size_t i = 0; i < points->count; i++) {
        points->out[0][i] =
            points->x[i] == 3 && points->y[i] == 2 ? NAN : points->in[((const probe *)call->params)->in][i];
    }
    return TARN_OK;
}

static const tarn_param plane_params[] = {
    BOARD_PARAM,
    TARN_NUMBER(probe, gain, .fallback = 1, .help = "Scales the plane"),
    TARN_INTEGER(probe, meet, .max = 64, .help = "Calls that must be inside at once"),
    {0},
};

static const tarn_param filter_params[] = {
    BOARD_PARAM,
    TARN_INPUT(probe, in, .required = true, .help = "Any field"),
    TARN_INTEGER(probe, radius, .fallback = 2, .max = 100000, .help = "Samples"),
    TARN_INTEGER(probe, meet, .max = 64, .help = "Calls that must be inside at once"),
    TARN_BOOL(probe, fail, .help = "Fail after the work"),
    {0},
};

TARN_PLUGIN(
    TARN_NAMED_NODE("plane", probe, .help = "A tilted plane", .params = plane_params, .points = plane_at),
    TARN_NAMED_NODE("shift", probe, .help = "Moves a field", .kind = TARN_FILTER, .reach = TARN_REGIONAL,
                    .params = filter_params, .needs = shift_needs, .block = shift_block),
    TARN_NAMED_NODE("total", probe, .help = "Sums a corner", .kind = TARN_FILTER, .params = filter_params,
                    .build_needs = total_needs, .build = total_build, .points = total_at),
    TARN_NAMED_NODE("hole", probe, .help = "Makes one NaN", .kind = TARN_FILTER, .params = filter_params,
                    .points = hole_at));
