// Impostors are drawn by compute shaders, since most are a few pixels large and triangles that small are
// slow. Each pixel of this buffer keeps the nearest by atomicMax. A shadow has one word, the bits of its
// depth. The camera has three, each a third of the surface below the same 16 bits of depth.

layout(std430, binding = 4) buffer splat_buffer {
    uint splats[];
};

uniform ivec4 self_viewport;

#ifdef TARN_SHADOW_PASS
const int SPLAT_WORDS = 1;
#else
const int SPLAT_WORDS = 3;
#endif

struct splat {
    vec3 albedo_root; // its square root
    vec3 normal;
    float roughness;
    float leafy;
    float openness;
};

int splat_index(ivec2 pixel)
{
    return (pixel.y * self_viewport.z + pixel.x) * SPLAT_WORDS;
}

// Five bits of the exponent and eleven of the fraction: finer than half a pixel's width at any distance.
uint splat_key(float depth)
{
    return floatBitsToUint(clamp(depth, 1e-9, 1.0)) << 4 & 0xFFFF0000u;
}

float splat_depth(uint word)
{
    return uintBitsToFloat(word >> 16 << 12 | 0x30000800u);
}

uvec3 pack_splat(splat surface)
{
    vec3 normal = surface.normal / (dot(abs(surface.normal), vec3(1.0)) + 1e-9);
    vec2 side = mix(vec2(-1.0), vec2(1.0), greaterThanEqual(normal.xz, vec2(0.0)));
    uvec2 folded = uvec2((normal.y >= 0.0 ? normal.xz : (1.0 - abs(normal.zx)) * side) * 31.0 + 32.5);
    uint colour = packUnorm4x8(vec4(surface.albedo_root, 0.0));
    vec3 shares = clamp(vec3(surface.openness, surface.leafy, surface.roughness), 0.0, 1.0);
    uvec3 steps = uvec3(shares * vec3(63.0, 3.0, 15.0) + 0.5);
    return uvec3(colour & 0xFFFFu, colour >> 16 | steps.x << 8 | steps.y << 14,
                 folded.x | folded.y << 6 | steps.z << 12);
}

splat unpack_splat(uvec3 words)
{
    vec2 folded = (vec2(words.z & 63u, words.z >> 6 & 63u) - 32.0) / 31.0;
    vec3 normal = vec3(folded.x, 1.0 - abs(folded.x) - abs(folded.y), folded.y);
    normal.xz -= sign(folded) * max(-normal.y, 0.0);
    return splat(unpackUnorm4x8(words.x & 0xFFFFu | words.y << 16).rgb, normal,
                 float(words.z >> 12 & 15u) / 15.0, float(words.y >> 14 & 3u) / 3.0,
                 float(words.y >> 8 & 63u) / 63.0);
}
