// Sums the sky's map, and sunlit ground below the horizon, into the first two bands of spherical
// harmonics, already convolved with a matt surface.
#include "tarn/shading.glsl"

layout(local_size_x = 1) in;
layout(std430, binding = 0) writeonly buffer result_block {
    vec4 result[3];
};

const int RAYS = 128;
const float GOLDEN_ANGLE = 2.39996323;
const float FILL = 1.55;    // shade is lifted, as an eye or a photographer would lift it,
const float LOW_FILL = 2.7; // the more when a low sun leaves most of the land in it,
const float GREYING = 0.25; // and is less blue than the clear sky, since clouds and slopes light it too
const vec3 GROUND_ALBEDO = vec3(0.13, 0.13, 0.1);

void main()
{
    mat3x4 sums = mat3x4(0.0);
    vec3 on_ground = tarn_sun_colour * max(tarn_sun_direction.y, 0.0);
    float fill = mix(LOW_FILL, FILL, smoothstep(0.1, 0.4, tarn_sun_direction.y));
    for (int ray = 0; ray < RAYS; ray++) {
        float up = (float(ray) + 0.5) / float(RAYS);
        float turn = GOLDEN_ANGLE * float(ray);
        vec3 direction = vec3(vec2(cos(turn), sin(turn)) * sqrt(1.0 - up * up), up).xzy;
        vec3 light = tarn_sky_mip(direction, 2.0) * fill / float(RAYS);
        light = mix(light, vec3(dot(light, vec3(0.3, 0.5, 0.2))), GREYING);
        sums += outerProduct(vec4(direction, 0.5), light);
        on_ground += 2.0 * up * light;
    }
    sums += outerProduct(vec4(0.0, -0.5, 0.0, 0.5), GROUND_ALBEDO * on_ground);
    for (int channel = 0; channel < 3; channel++) {
        result[channel] = sums[channel];
    }
}
