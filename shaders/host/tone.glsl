// From light to what a screen can show.
#include "tarn/frame.glsl"

// Linear, from 0 to 1. Mixing the channels a little first lets bright colours fade to white as on film;
// the curve x^1.3 / (x^1.3 + k) then keeps middle grey where it is.
vec3 tone_map(vec3 light)
{
    const float CROSSTALK = 0.03;
    const float CONTRAST = 1.3;
    const float SHOULDER = 0.46;
    const float WHITE = 1.05;
    light *= tarn_exposure;
    vec3 steep = pow(mix(light, vec3(dot(light, vec3(0.3, 0.5, 0.2))), CROSSTALK) + 1e-6, vec3(CONTRAST));
    return min(WHITE * steep / (steep + SHOULDER), 1.0);
}

vec3 to_srgb(vec3 linear)
{
    return mix(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, 12.92 * linear,
               lessThan(linear, vec3(0.0031308)));
}
