// Draws one plant from every view of its impostor, an instance to a view. What is not covered stays 0,
// so the smaller mipmaps hold every value multiplied by its coverage.
#include "foliage/vertex.glsl"

#ifdef TARN_VERTEX
out float nearness;

void main()
{
    vec2 frame = vec2(gl_InstanceID % FRAMES, gl_InstanceID / FRAMES);
    vec3 seen = packed_place.xyz * frame_axes(frame);
    pass_material(vertex_normal(), vec3(1.0, 0.0, 0.0));
    nearness = 0.5 * seen.z + 0.5;
    gl_Position = vec4((2.0 * frame + 1.0 + seen.xy) / float(FRAMES) - 1.0, nearness, 1.0);
}
#else
in float nearness;

layout(location = 0) out vec4 albedo_coverage;
layout(location = 1) out vec4 normal_nearness;
layout(location = 2) out vec4 roughness_leafy_openness;

void main()
{
    vec4 material = read_material();
    albedo_coverage = vec4(sqrt(material.rgb), 1.0);
    normal_nearness = vec4(0.5 * normalize(shading.xyz) + 0.5, nearness);
    roughness_leafy_openness = vec4(material.a, roughness_leafy.y, shading.w, 1.0);
}
#endif
