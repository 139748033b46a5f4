/* A renderer whose shader does not compile. */
#include <tarn/render.h>

static const tarn_renderer renderer = {.size = sizeof renderer, .hooks = "misspelt.glsl"};

TARN_PLUGIN({.name = "misspelt", .kind = TARN_RENDERER, .extensions = TARN_RENDERER_EXTENSIONS(&renderer)});
