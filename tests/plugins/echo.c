/* Shows what the host made of a config. The exporter `echo` writes its parameters and the world as JSON,
 * and the generator `echo.grid` claims to import the grid that its parameters describe. */
#include <stdio.h>
#include <stdlib.h>
#include <tarn/export.h>

typedef struct {
    double weight;
} inner;

typedef struct {
    const char *name;
    tarn_input source;
    tarn_list inner;
} item;

typedef struct {
    tarn_input in;
    const char *path, *text, *file;
    double number, maybe, pair[2], colour[3];
    int32_t count, style;
    bool flag;
    tarn_numbers numbers;
    tarn_varying amount;
    tarn_list items;
} echo;

static const tarn_param inner_params[] = {TARN_NUMBER(inner, weight, .fallback = 0.5), {0}};

static const tarn_param item_params[] = {
    TARN_TEXT(item, name, .required = true),
    TARN_INPUT(item, source, .accepts = TARN_ANY_FIELD),
    TARN_LIST(item, inner, inner, .items = inner_params, .max = 2),
    {0},
};

static const tarn_param echo_params[] = {
    TARN_INPUT(echo, in, .required = true),
    TARN_PATH(echo, path, .preset = "echo.json"),
    TARN_TEXT(echo, text, .preset = "plain"),
    TARN_FILE(echo, file, .help = "Any file"),
    TARN_NUMBER(echo, number, .fallback = 7, .min = -10, .max = 5000, .unit = "m"),
    TARN_NUMBER(echo, maybe, .optional = true),
    TARN_VECTOR(echo, pair, .fallback = 3),
    TARN_RGB(echo, colour, .preset = "'#ff0000'"),
    TARN_INTEGER(echo, count, .fallback = 2, .max = 2000),
    TARN_CHOICE(echo, style, .choices = (const char *const[]){"smooth", "ridged", NULL}),
    TARN_BOOL(echo, flag, .fallback = 0),
    TARN_NUMBERS(echo, numbers, .preset = "[1, 2]"),
    TARN_VARYING(echo, amount, .fallback = 4),
    TARN_LIST(echo, items, item, .items = item_params),
    {0},
};

static const char *wired_to(const tarn_call *call, tarn_input input)
{
    return input ? call->inputs[input]->name : "";
}

static void print_numbers(FILE *out, const char *key, const double *values, size_t count)
{
    fprintf(out, "\"%s\": [", key);
    for (size_t i = 0; i < count; i++) {
        fprintf(out, "%s%.17g", i ? ", " : "", values[i]);
    }
    fprintf(out, "], ");
}

static void print_echo(FILE *out, const tarn_call *call, const tarn_world *world)
{
    const echo *self = call->params;
    fprintf(out, "{\"text\": \"%s\", \"file\": \"%s\", \"number\": %.17g, \"maybe\": %s, ", self->text,
            self->file ? self->file : "", self->number, tarn_is_set(self->maybe) ? "true" : "false");
    fprintf(out, "\"count\": %d, \"style\": %d, \"flag\": %d, \"rows\": %d, \"amount\": [%g, \"%s\"], ",
            self->count, self->style, self->flag, self->numbers.rows, self->amount.value,
            wired_to(call, self->amount.input));
    print_numbers(out, "pair", self->pair, 2);
    print_numbers(out, "colour", self->colour, 3);
    print_numbers(out, "numbers", self->numbers.values,
                  (size_t)self->numbers.rows * (size_t)self->numbers.columns);
    tarn_region region = world->region;
    print_numbers(out, "world",
                  (double[]){world->cell, (double)region.x, (double)region.y, region.width, region.height},
                  5);
    fprintf(out, "\"crs\": [\"%s\", %g], \"items\": [", world->crs ? world->crs : "", world->easting);
    for (size_t i = 0; i < self->items.count; i++) {
        const item *one = (const item *)self->items.items + i;
        fprintf(out, "%s{", i ? ", " : "");
        print_numbers(out, "inner", one->inner.items, one->inner.count);
        fprintf(out, "\"name\": \"%s\", \"source\": \"%s\"}", one->name, wired_to(call, one->source));
    }
    fprintf(out, "]}");
}

static tarn_status finish(const tarn_call *call, tarn_export *job)
{
    char text[8192] = "";
    FILE *out = fmemopen(text, sizeof text - 1, "w");
    if (!out) {
        return TARN_NO_MEMORY;
    }
    print_echo(out, call, job->world);
    fclose(out);
    tarn_file *file = NULL;
    TARN_TRY(job->files->create(call, ((const echo *)call->params)->path, &file));
    return job->files->append(call, file, text, strlen(text));
}

static tarn_status pass_over(const tarn_call *call, tarn_part *part, const tarn_piece *piece)
{
    (void)piece;
    (void)part;
    return tarn_cancelled(call) ? TARN_CANCELLED : TARN_OK;
}

static tarn_status refuse_thirteen(const tarn_call *call, tarn_setup *setup)
{
    (void)setup;
    return ((const echo *)call->params)->count == 13 ? tarn_refuse(call, "count", "13 is unlucky") : TARN_OK;
}

typedef struct {
    double cell, size[2], easting;
    const char *crs, *file;
} grid;

static const tarn_param grid_params[] = {
    TARN_NUMBER(grid, cell, .fallback = 0),    TARN_VECTOR(grid, size, .fallback = 3),
    TARN_NUMBER(grid, easting, .fallback = 0), TARN_TEXT(grid, crs, .help = "Or none"),
    TARN_FILE(grid, file, .help = "Not read"), {0},
};

static tarn_status describe(const tarn_call *call, tarn_world *world)
{
    const grid *self = call->params;
    *world = (tarn_world){
        self->cell, {0, 0, (int32_t)self->size[0], (int32_t)self->size[1], 0}, self->crs, self->easting, 0};
    return TARN_OK;
}

static tarn_status zeros(const tarn_call *call, const tarn_points *points)
{
    (void)call;
    memset(points->out[0], 0, points->count * sizeof(float));
    return TARN_OK;
}

static const tarn_exporter exporter = {.size = sizeof exporter, .write = pass_over, .finish = finish};

TARN_PLUGIN(TARN_NODE(echo, .kind = TARN_EXPORTER, .params = echo_params, .prepare = refuse_thirteen,
                      .help = "Writes its parameters", .extensions = TARN_EXPORTER_EXTENSIONS(&exporter)),
            TARN_NODE(grid, .params = grid_params, .describe = describe, .points = zeros,
                      .help = "Level ground"));
