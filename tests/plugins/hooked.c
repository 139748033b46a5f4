/* A renderer whose shaders a test supplies through TARN_SHADER_PATH: hooks in hooked.glsl, and with
 * `vertices`, a draw in hooked_draw.glsl. */
#include <tarn/render.h>

enum { TRIANGLES = 4 };

typedef struct {
    int32_t vertices;
    bool blended;
    double number;
} hooked;

static const tarn_param params[] = {
    TARN_INTEGER(hooked, vertices, .max = 1000, .help = "How many to draw"),
    TARN_BOOL(hooked, blended, .help = "Draw light over the picture, not a surface that casts a shadow"),
    TARN_NUMBER(hooked, number, .help = "For the shaders"),
    {0},
};

static tarn_status draw(const tarn_call *call, tarn_view *view, const tarn_pass *pass)
{
    const hooked *settings = call->params;
    if (settings->vertices == 0 || settings->blended != (pass->kind == TARN_PASS_BLEND)) {
        return TARN_OK;
    }
    TARN_TRY(tarn_view_use(view, (tarn_program){.vertex = "hooked_draw.glsl", .fragment = "hooked_draw.glsl"},
                           NULL));
    ((void (*)(unsigned, int, int))view->host->load_gl("glDrawArrays"))(TRIANGLES, 0, settings->vertices);
    view->draw_calls++;
    return TARN_OK;
}

static const tarn_renderer renderer = {
    .size = sizeof renderer,
    .hooks = "hooked.glsl",
    .passes = TARN_PASS_SHADOW | TARN_PASS_OPAQUE | TARN_PASS_BLEND,
    .draw = draw,
};

TARN_PLUGIN(TARN_NODE(hooked, .kind = TARN_RENDERER, .params = params,
                      .extensions = TARN_RENDERER_EXTENSIONS(&renderer), .help = "Runs a test's shaders"));
