// For the vertex and fragment shaders of a renderer's draws. One pair serves every pass.
#include "tarn/frame.glsl"
#include "tarn/surface.glsl"

#ifdef TARN_VERTEX
#include "tarn/hooks/displace"

// For gl_Position, from a position in metres from the eye.
vec4 tarn_project(vec3 position)
{
    tarn_hook_displace(position);
    return tarn_clip * vec4(position, 1.0);
}
#endif

#if defined(TARN_FRAGMENT) && defined(TARN_BLEND_PASS)
#include "tarn/atmosphere.glsl"

layout(location = 0) out vec4 tarn_blended;

// Adds `light` to the picture, and hides the share `opacity` of what is behind.
void tarn_emit_light(vec3 position, vec3 light, float opacity)
{
    vec3 haze = tarn_through_air(vec3(0.0), position);
    tarn_blended = vec4(tarn_through_air(light, position) - haze * (1.0 - opacity), opacity);
}
#elif defined(TARN_FRAGMENT) && defined(TARN_SHADOW_PASS)
void tarn_emit(tarn_surface surface)
{
}
#elif defined(TARN_FRAGMENT)
layout(location = 0) out uvec2 tarn_packed;

// Hands a surface over to be lit, shadowed and fogged. Its position comes from the depth buffer.
void tarn_emit(tarn_surface surface)
{
    tarn_packed = tarn_pack_surface(surface);
}
#endif
