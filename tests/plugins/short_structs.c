/* A plugin as an SDK with shorter structs would have built it: each element ends early, and the next
 * follows at once. */
#include <tarn/plugin.h>

typedef struct {
    const char *name;
    tarn_param_type type;
    size_t offset, size, item_size;
    double fallback;
} short_param;

static const short_param params[] = {
    {"base", TARN_PARAM_NUMBER, 0, sizeof(double), 0, 100},
    {"rise", TARN_PARAM_NUMBER, sizeof(double), sizeof(double), 0, 2},
    {0},
};

static tarn_status slope_east(const tarn_call *call, const tarn_points *points)
{
    const double *values = call->params;
    for (size_t i = 0; i < points->count; i++) {
        points->out[0][i] = (float)(values[0] + values[1] * points->x[i]);
    }
    return TARN_OK;
}

/* The extensions lie past the recorded size, so the host must not follow them. */
static const tarn_node_type type = {.name = "short_structs",
                                    .params_size = 2 * sizeof(double),
                                    .params = (const tarn_param *)params,
                                    .points = slope_east,
                                    .extensions = (const tarn_extension *)params};

const tarn_plugin tarn_plugin_entry = {
    TARN_ABI_VERSION, offsetof(tarn_node_type, block), sizeof(short_param), sizeof(tarn_port), 1, &type,
};
