// Puts the sky behind the lit picture, and the `cover` and `atmosphere` hooks before it.
#include "host/screen.glsl"

#include "tarn/atmosphere.glsl"
#include "tarn/hooks/cover"

vec4 pixel_value(ivec2 pixel)
{
    float depth = texelFetch(tarn_depth, pixel, 0).x;
    vec3 ray = pixel_ray(pixel);
    vec3 direction = normalize(ray);
    vec3 position = depth > 0.0 ? ray * (tarn_near / depth) : direction * tarn_sky_distance;
    vec3 colour = texelFetch(tarn_lit, pixel, 0).rgb;

    // The ground melts into the sky before it ends.
    float melted = depth > 0.0 ? smoothstep(0.7, 1.0, length(position.xz) / tarn_far) : 1.0;
    if (melted > 0.0) {
        colour = mix(colour, tarn_sky(direction), melted);
        position = mix(position, direction * tarn_sky_distance, melted * melted);
    }
    tarn_hook_cover(colour, position);
    return vec4(clamp(tarn_through_air(colour, position), 0.0, 6e4), 1.0);
}
