// A plant's packed vertex, and how its material is read.
#include "foliage/material.glsl"
#include "foliage/models.glsl"

#ifdef TARN_VERTEX
layout(location = 0) in vec4 packed_place; // within the model's sphere, and the wind weight
layout(location = 1) in vec2 packed_uv;
layout(location = 2) in vec2 packed_normal; // on an octahedron
layout(location = 3) in vec2 packed_bytes;  // the openness, and the layer

const float UV_STEPS = 256.0;

out vec2 uv;
out vec4 shading; // the normal, and the openness
flat out vec4 tint_layer;
flat out vec2 roughness_leafy;

vec3 vertex_normal()
{
    vec3 normal = vec3(packed_normal.x, 1.0 - abs(packed_normal.x) - abs(packed_normal.y), packed_normal.y);
    normal.xz -= sign(packed_normal) * max(-normal.y, 0.0);
    return normalize(normal);
}

// Hands the material on. `leaf_tint` goes on top of its own, if it is a leaf.
void pass_material(vec3 normal, vec3 leaf_tint)
{
    plant_layer layer = layers[int(packed_bytes.y)];
    vec3 extra = mix(vec3(1.0, 0.0, 0.0), leaf_tint, layer.leafy);
    uv = packed_uv / UV_STEPS;
    shading = vec4(normal, packed_bytes.x / 255.0);
    tint_layer =
        vec4(layer.tint.r * extra + layer.tint.g * extra.zxy + layer.tint.b * extra.yzx, packed_bytes.y);
    roughness_leafy = vec2(layer.roughness, layer.leafy);
}
#else
layout(binding = 0) uniform sampler2DArray atlas;

// Finer mipmaps keep sprays feathery, and the host's anti-aliasing blends what they add.
const float MIPMAP_BIAS = TARN_QUALITY > 0 ? -1.6 : -0.8;
const float EDGE_ON = 0.55;

in vec2 uv;
in vec4 shading;
flat in vec4 tint_layer;
flat in vec2 roughness_leafy;

// The albedo, and the roughness. It discards what lies between the leaves.
vec4 read_material()
{
    vec4 painted = texture(atlas, vec3(uv, tint_layer.w), MIPMAP_BIAS);
    // A card that is seen edge on would be a streak, so it thins away. It shows as a squashed texture.
    vec4 steps = vec4(dFdx(uv), dFdy(uv));
    float squareness = 2.0 * abs(steps.x * steps.w - steps.y * steps.z) / (dot(steps, steps) + 1e-20);
    if (painted.a * mix(1.0, min(squareness / EDGE_ON, 1.0), roughness_leafy.y) < 0.5) {
        discard;
    }
    return vec4(foliage_adjust(painted.rgb, tint_layer.rgb),
                foliage_roughness(painted.rgb, roughness_leafy.x));
}
#endif
