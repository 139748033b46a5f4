/* Node types that crash, each in another callback or another way. */
#include <stdlib.h>
#include <tarn/export.h>

typedef struct {
    tarn_input in;
} filter;

static const tarn_param filter_params[] = {TARN_INPUT(filter, in, .required = true, .help = "Any"), {0}};

/* NOLINTNEXTLINE(misc-no-recursion) */
static int descend(const volatile int *above)
{
    volatile int here[256] = {*above + 1};
    return here[0] < 0 ? 0 : descend(here) + here[1];
}

static tarn_status overflow_stack(const tarn_call *call, const tarn_block *block)
{
    (void)call;
    return descend(&block->region.width) ? TARN_OK : TARN_FAILED;
}

static tarn_status overflow_while_loading(const tarn_call *call, tarn_setup *setup)
{
    (void)call;
    return descend(&setup->halo) ? TARN_OK : TARN_FAILED;
}

static tarn_status write_zeros(const tarn_call *call, const tarn_points *points)
{
    (void)call;
    memset(points->out[0], 0, points->count * sizeof(float));
    return TARN_OK;
}

static tarn_status leave_state(const tarn_call *call, tarn_setup *setup)
{
    setup->state = tarn_keep(call, 1);
    return TARN_OK;
}

static tarn_status skip_piece(const tarn_call *call, tarn_part *part, const tarn_piece *piece)
{
    (void)call;
    (void)part;
    (void)piece;
    return TARN_OK;
}

static void abort_release(void *state)
{
    (void)state;
    abort();
}

static void abort_discard(tarn_part *part)
{
    abort_release(part);
}

static void abort_end(tarn_export *job)
{
    abort_release(job);
}

static const tarn_exporter in_discard = {
    .size = sizeof in_discard, .write = skip_piece, .discard = abort_discard};
static const tarn_exporter in_end = {.size = sizeof in_end, .write = skip_piece, .end = abort_end};

#define EXPORTER(name, calls)                                                                                \
    TARN_NAMED_NODE(name, filter, .kind = TARN_EXPORTER, .params = filter_params,                            \
                    .extensions = TARN_EXPORTER_EXTENSIONS(calls))

TARN_PLUGIN({.name = "block", .block = overflow_stack, .gpu = true},
            {.name = "prepare", .prepare = overflow_while_loading, .points = write_zeros},
            {.name = "release", .prepare = leave_state, .release = abort_release, .points = write_zeros},
            EXPORTER("discard", &in_discard), EXPORTER("end", &in_end));
