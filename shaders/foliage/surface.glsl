// The one way in which meshes and impostors describe themselves to the host.
#include "foliage/models.glsl"
#include "tarn/draw.glsl"

#ifdef TARN_FRAGMENT
void emit_plant(vec3 albedo, vec3 normal, float roughness, float leafy, float openness)
{
    // Shadow maps miss the fine shade within a crown, so its depths are darkened for the sun as well.
    float depths = mix(0.55, 1.0, smoothstep(0.1, 0.8, openness));
    tarn_surface surface = tarn_plain_surface(vec3(0.0), normalize(normal), albedo * depths);
    surface.roughness = roughness;
    surface.translucency = LEAF_TRANSLUCENCY * leafy;
    surface.sky = mix(0.4, 1.0, smoothstep(0.0, 0.8, openness));
    tarn_emit(surface);
}
#endif
