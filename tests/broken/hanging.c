/* A generator that never returns. */
#include <tarn/plugin.h>
#include <unistd.h>

static tarn_status wait_for_ever(const tarn_call *call, const tarn_points *points)
{
    (void)call;
    while (points->count) {
        pause();
    }
    return TARN_OK;
}

TARN_PLUGIN({.name = "hanging", .points = wait_for_ever});
