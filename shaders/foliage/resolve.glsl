// Moves the impostors from their buffer into the pass, where they are lit and fogged like the meshes.
#include "foliage/surface.glsl"

#ifdef TARN_VERTEX
void main()
{
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.5, 1.0);
}
#else
#include "foliage/splat_buffer.glsl"

void main()
{
    int index = splat_index(ivec2(gl_FragCoord.xy) - self_viewport.xy);
    uint first = splats[index];
    if (first == 0u) {
        discard;
    }
#ifdef TARN_SHADOW_PASS
    gl_FragDepth = uintBitsToFloat(first);
#else
    splat seen = unpack_splat(uvec3(first, splats[index + 1], splats[index + 2]));
    gl_FragDepth = splat_depth(first);
    emit_plant(seen.albedo_root * seen.albedo_root, seen.normal, seen.roughness, seen.leafy, seen.openness);
#endif
}
#endif
