/* A plugin whose descriptor has the fault that the variable MALFORMED names, or none. */
#include <stdlib.h>
#include <tarn/plugin.h>

typedef struct {
    double height;
    int32_t style;
} malformed;

static tarn_param params[] = {
    TARN_NUMBER(malformed, height, .fallback = 1, .max = 10, .help = "Of the plain"),
    TARN_CHOICE(malformed, style, .choices = (const char *const[]){"flat", NULL}, .help = "Always flat"),
    {0},
};
static tarn_port ports[] = {{.name = "height"}, {0}};

static tarn_status level(const tarn_call *call, const tarn_points *points)
{
    for (size_t i = 0; i < points->count; i++) {
        points->out[0][i] = (float)((const malformed *)call->params)->height;
    }
    return TARN_OK;
}

static struct {
    tarn_node_type type;
    uint64_t of_a_later_sdk;
} node = {TARN_NODE(malformed, .params = params, .outputs = ports, .points = level), 0};

/* The header declares the symbol constant, so it is defined under another name. */
TARN_VISIBLE tarn_plugin changeable __asm__(TARN_PLUGIN_SYMBOL) = {
    TARN_ABI_VERSION, sizeof node, sizeof(tarn_param), sizeof(tarn_port), 1, &node.type,
};

static bool wanted(const char *fault)
{
    const char *name = getenv("MALFORMED");
    return name && strcmp(name, fault) == 0;
}

__attribute__((constructor)) static void spoil(void)
{
    changeable.abi_version += wanted("abi");
    changeable.node_count -= wanted("empty");
    changeable.param_size = wanted("sizes") ? 0 : changeable.param_size;
    node.of_a_later_sdk = wanted("later");
    node.type.points = wanted("idle") ? NULL : level;
    node.type.reach = wanted("regional") ? TARN_REGIONAL : TARN_POINT;
    node.type.params_size = wanted("outside") ? sizeof(float) : sizeof(malformed);
    params[0].size = wanted("float") ? sizeof(float) : sizeof(double);
    params[0].name = wanted("reserved") ? "seed" : wanted("twice") ? "style" : "height";
    params[0].min = wanted("range") ? 20 : wanted("default") ? 2 : 0;
    params[1].fallback = wanted("choice");
    ports[0].channels = wanted("channels") ? 2 : 0;
    ports[0].like_input = wanted("like");
}
