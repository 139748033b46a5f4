// Writes a material's albedo, with its roughness in alpha, texel for texel.
#include "foliage/material.glsl"

#ifdef TARN_VERTEX
void main()
{
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}
#else
layout(binding = 0) uniform sampler2D painted;
uniform vec3 self_tint;
uniform float self_roughness;

layout(location = 0) out vec4 baked;

void main()
{
    vec3 colour = texelFetch(painted, ivec2(gl_FragCoord.xy), 0).rgb;
    baked = vec4(foliage_adjust(colour, self_tint), foliage_roughness(colour, self_roughness));
}
#endif
