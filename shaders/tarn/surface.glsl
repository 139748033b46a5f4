// What the host needs to know to light a point, and how that is kept between passes.

struct tarn_surface {
    vec3 position;      // metres from the eye
    vec3 normal;        // unit length, on the side that is seen
    vec3 albedo;        // linear
    float roughness;    // 0 to 1
    float translucency; // the share of sunlight that comes through from behind, as in a leaf
    float sky;          // the share of the sky's light that reaches it
    float glow;         // it gives off albedo x glow, up to 250

    // The host fills these for hooks.
    float sun;       // the share of sunlight that reaches it
    float footprint; // metres across the pixel
    float hollow;    // of the ground: from -1 on a crest to 1 in a gully
    bool ground;     // it is the ground, rather than something drawn on it
};

// Matt, open to the sky, and giving off nothing.
tarn_surface tarn_plain_surface(vec3 position, vec3 normal, vec3 albedo)
{
    return tarn_surface(position, normal, albedo, 0.9, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0, false);
}

// Never 0 in y, which is how the ground and the sky are left.
uvec2 tarn_pack_surface(tarn_surface surface)
{
    vec3 normal = surface.normal / dot(abs(surface.normal), vec3(1.0));
    vec2 side = mix(vec2(-1.0), vec2(1.0), greaterThanEqual(normal.xz, vec2(0.0)));
    vec2 folded = normal.y >= 0.0 ? normal.xz : (1.0 - abs(normal.zx)) * side;
    uvec2 direction = uvec2(folded * 511.0 + 512.5);
    vec4 shares = vec4(surface.roughness, surface.translucency, surface.sky, sqrt(surface.glow / 250.0));
    uvec4 steps = uvec4(clamp(shares, 0.0, 1.0) * vec4(15.0, 15.0, 63.0, 63.0) + 0.5);
    return uvec2(packUnorm4x8(vec4(sqrt(surface.albedo), 0.0)) | steps.x << 24 | steps.y << 28,
                 direction.x | direction.y << 10 | steps.z << 20 | steps.w << 26);
}

tarn_surface tarn_unpack_surface(uvec2 bits, vec3 position)
{
    vec2 folded = (vec2(bits.y & 1023u, bits.y >> 10 & 1023u) - 512.0) / 511.0;
    vec3 normal = vec3(folded.x, 1.0 - abs(folded.x) - abs(folded.y), folded.y);
    normal.xz -= sign(folded) * max(-normal.y, 0.0);
    vec3 root = unpackUnorm4x8(bits.x).rgb;
    tarn_surface surface = tarn_plain_surface(position, normalize(normal), root * root);
    surface.roughness = float(bits.x >> 24 & 15u) / 15.0;
    surface.translucency = float(bits.x >> 28) / 15.0;
    surface.sky = float(bits.y >> 20 & 63u) / 63.0;
    float glow = float(bits.y >> 26) / 63.0;
    surface.glow = glow * glow * 250.0;
    return surface;
}
