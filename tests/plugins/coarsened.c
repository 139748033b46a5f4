/* Hands on the instances that its input gives when asked on a coarser level, as the viewer asks. */
#include <tarn/plugin.h>

typedef struct coarsened {
    tarn_input in;
    int32_t level;
} coarsened;

static const tarn_param params[] = {
    TARN_INPUT(coarsened, in, .required = true, .accepts = TARN_ACCEPT(TARN_INSTANCES), .help = "Instances"),
    TARN_INTEGER(coarsened, level, .max = TARN_MAX_LEVEL, .help = "The level to ask on"),
    {0},
};

static const tarn_port outputs[] = {{"instances", TARN_INSTANCES, .help = "All that it gave"}, {0}};

static void declare_needs(const tarn_call *call, tarn_needs *needs)
{
    const coarsened *wish = call->params;
    tarn_need(needs, wish->in, tarn_region_coarsen(needs->region, wish->level));
}

static tarn_status copy(const tarn_call *call, const tarn_block *block)
{
    const tarn_table *from = block->input_tables[((const coarsened *)call->params)->in];
    tarn_table *to = block->output_tables[0];
    memcpy(to->origin, from->origin, sizeof to->origin);
    for (size_t i = 0; i < from->column_count; i++) {
        const tarn_column *column = from->columns[i];
        tarn_column *made =
            tarn_add_column(call, to, column->name, column->element, column->components, column->count);
        if (!made) {
            return TARN_NO_MEMORY;
        }
        memcpy(made->data, column->data,
               column->count * (size_t)column->components * tarn_element_size(column->element));
    }
    return TARN_OK;
}

TARN_PLUGIN(TARN_NODE(coarsened, .kind = TARN_FILTER, .reach = TARN_REGIONAL, .params = params,
                      .outputs = outputs, .needs = declare_needs, .block = copy,
                      .help = "Instances from a coarser level"));
