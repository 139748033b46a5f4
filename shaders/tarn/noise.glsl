// Noise for shading. It repeats every 256 units, so tarn_wrap(position, 256 * N) / N has no seam for a
// wavelength N that is a power of two. It is not the noise of the graph's nodes.

uint tarn_hash(uint bits)
{
    bits = (bits ^ bits >> 16) * 0x45D9F3B5u;
    return (bits ^ bits >> 15) * 0x9E3779B1u;
}

uvec4 tarn_hash(uvec4 bits)
{
    bits = (bits ^ bits >> 16) * 0x45D9F3B5u;
    return (bits ^ bits >> 15) * 0x9E3779B1u;
}

// The hashes of a lattice square's corners, in the order 00, 10, 01, 11.
uvec4 tarn_corner_hashes(ivec2 cell, int layer)
{
    uvec4 x = uvec4(cell.x + ivec4(0, 1, 0, 1) & 255);
    uvec4 y = uvec4(cell.y + ivec4(0, 0, 1, 1) & 255);
    return tarn_hash(x * 0x8DA6B343u + y * 0xD8163841u + uint(layer & 255) * 0xCB1AB31Fu + 1u);
}

// One byte of each hash, from -1 to 1.
vec4 tarn_signed_bytes(uvec4 hashes, int which)
{
    return vec4(ivec4(hashes << 8 * which) >> 24) / 128.0;
}

// Gradient noise in a plane: its slope in xy and its value, from about -1 to 1, in z.
vec3 tarn_noise_slope(vec2 point, int layer)
{
    vec2 part = fract(point);
    vec2 fade = part * part * (3.0 - 2.0 * part);
    vec2 fade_slope = 6.0 * part * (1.0 - part);
    uvec4 hashes = tarn_corner_hashes(ivec2(floor(point)), layer);
    vec4 x = tarn_signed_bytes(hashes, 0);
    vec4 y = tarn_signed_bytes(hashes, 1);
    vec4 values = x * (part.x - vec4(0, 1, 0, 1)) + y * (part.y - vec4(0, 0, 1, 1));
    vec4 weights = vec2(1.0 - fade.x, fade.x).xyxy * vec2(1.0 - fade.y, fade.y).xxyy;
    vec2 across = vec2(mix(values.y - values.x, values.w - values.z, fade.y),
                       mix(values.z - values.x, values.w - values.y, fade.x));
    vec2 slope = vec2(dot(x, weights), dot(y, weights)) + fade_slope * across;
    return 1.8 * vec3(slope, dot(values, weights));
}

// Gradient noise in space: its slope in xyz and its value, from about -1 to 1, in w.
vec4 tarn_noise_slope(vec3 point)
{
    ivec3 cell = ivec3(floor(point));
    vec3 part = fract(point);
    vec3 fade = part * part * (3.0 - 2.0 * part);
    vec4 weights = vec2(1.0 - fade.x, fade.x).xyxy * vec2(1.0 - fade.y, fade.y).xxyy;
    vec4 sides[2];
    vec4 values[2];
    for (int side = 0; side < 2; side++) {
        uvec4 hashes = tarn_corner_hashes(cell.xy, cell.z + side);
        vec4 x = tarn_signed_bytes(hashes, 0);
        vec4 y = tarn_signed_bytes(hashes, 1);
        vec4 z = tarn_signed_bytes(hashes, 2);
        values[side] =
            x * (part.x - vec4(0, 1, 0, 1)) + y * (part.y - vec4(0, 0, 1, 1)) + z * (part.z - side);
        sides[side] = weights * mat4(x, y, z, values[side]);
    }
    vec4 between = mix(values[0], values[1], fade.z);
    vec3 across = vec3(mix(between.y - between.x, between.w - between.z, fade.y),
                       mix(between.z - between.x, between.w - between.y, fade.x), sides[1].w - sides[0].w);
    return 1.8 * (mix(sides[0], sides[1], fade.z) + vec4(6.0 * part * (1.0 - part) * across, 0.0));
}

float tarn_noise(vec2 point)
{
    return tarn_noise_slope(point, 0).z;
}

float tarn_noise(vec3 point)
{
    return tarn_noise_slope(point).w;
}
