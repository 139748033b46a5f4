// Bakes the `sky` hooks into the sky's map, over a plain blue that serves when there are none.
#include "host/screen.glsl"
#include "tarn/hooks/sky"

const float SKY_TEXELS = 128.0;

vec4 pixel_value(ivec2 pixel)
{
    vec2 disc = ((vec2(pixel) + 0.5) / SKY_TEXELS - 0.5) / 0.49;
    float root = max(1.0 - dot(disc, disc), 0.0);
    float up = root * root;
    vec3 direction = vec3(normalize(disc) * sqrt(1.0 - up * up), up).xzy;

    vec3 colour = mix(vec3(0.09, 0.19, 0.43), vec3(0.52, 0.62, 0.74), exp(-5.0 * up));
    colour += 0.1 * tarn_sun_colour * pow(max(dot(direction, tarn_sun_direction), 0.0), 8.0);
    tarn_hook_sky(colour, direction);
    return vec4(colour, 1.0);
}
