// Anti-aliasing over time: tone-maps the jittered picture and blends it with the earlier ones.
#include "host/screen.glsl"
#include "host/tone.glsl"

uniform sampler2D tarn_picture;
uniform sampler2D tarn_history;
uniform sampler2D tarn_depth;

// Catmull-Rom, from five bilinear reads, since plain bilinear would blur a little more in every frame.
vec3 read_history(vec2 point)
{
    vec2 middle = floor(point - 0.5) + 0.5;
    vec2 part = point - middle;
    vec2 before = part * (-0.5 + part * (1.0 - 0.5 * part));
    vec2 after = part * part * (-0.5 + 0.5 * part);
    vec2 inner = 1.0 - before - after;
    vec2 centre = middle + part * (0.5 + part * (2.0 - 1.5 * part)) / inner;
    vec3 taps[] = {
        vec3(centre, inner.x * inner.y),
        vec3(middle.x - 1.0, centre.y, before.x * inner.y),
        vec3(middle.x + 2.0, centre.y, after.x * inner.y),
        vec3(centre.x, middle.y - 1.0, inner.x * before.y),
        vec3(centre.x, middle.y + 2.0, inner.x * after.y),
    };
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < taps.length(); tap++) {
        sum += vec4(textureLod(tarn_history, taps[tap].xy / tarn_size, 0.0).rgb, 1.0) * taps[tap].z;
    }
    return sum.rgb / sum.a;
}

// The history is held within the colours around the pixel, so that what has moved leaves no trail.
vec3 blend_moving(ivec2 pixel, vec3 colour)
{
    vec3 low = vec3(6e4);
    vec3 high = vec3(0.0);
    float nearest = 0.0;
    for (int i = 0; i < 9; i++) {
        ivec2 at = clamp(pixel + ivec2(i % 3, i / 3) - 1, ivec2(0), ivec2(tarn_size) - 1);
        vec3 light = texelFetch(tarn_picture, at, 0).rgb;
        low = min(low, light);
        high = max(high, light);
        nearest = max(nearest, texelFetch(tarn_depth, at, 0).x);
    }
    vec4 earlier = tarn_previous_clip * vec4(pixel_ray(pixel) * tarn_near, nearest);
    vec2 point = (earlier.xy / earlier.w + tarn_jitter) * 0.5 + 0.5;
    if (earlier.w <= 0.0 || point != clamp(point, 0.0, 1.0)) {
        return colour;
    }
    return mix(colour, clamp(read_history(point * tarn_size), tone_map(low), tone_map(high)),
               tarn_history_share);
}

vec4 pixel_value(ivec2 pixel)
{
    vec3 colour = tone_map(texelFetch(tarn_picture, pixel, 0).rgb);
    if (tarn_history_share > 0.0) {
        colour = blend_moving(pixel, colour);
    } else if (tarn_history_share < 0.0) {
        colour = mix(colour, texelFetch(tarn_history, pixel, 0).rgb, -tarn_history_share);
    }
    return vec4(colour, 1.0);
}
