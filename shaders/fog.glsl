// Air that dims what lies behind it, and adds light of its own.

uniform int self_mode;
uniform float self_extinction, self_scattering, self_base, self_thickness, self_blue, self_glow;
uniform vec3 self_colour;

const int self_HEIGHT = 0;

// The mean of exp(-x) from `from` to `to`, which is the layer's mean density along a straight ray. The
// closed form divides by nothing for a level ray, so there its series takes over.
float self_mean_density(float from, float to)
{
    float span = abs(to - from);
    float mean = span < 0.03 ? 1.0 - span / 2.0 + span * span / 6.0 : (1.0 - exp(-span)) / span;
    return exp(min(-min(from, to), 40.0)) * mean;
}

// Kilometres of air at full density between the eye and a position.
float self_depth(vec3 position)
{
    float kilometres = length(position) / 1000.0;
    if (self_mode != self_HEIGHT) {
        return tarn_is_sky(position) ? 0.0 : kilometres;
    }
#ifdef self_has_base
    float eye = tarn_altitude - self_base;
#else
    float eye = tarn_altitude - max(tarn_relief.x, tarn_sea_level);
#endif
    return kilometres * self_mean_density(eye / self_thickness, (eye + position.y) / self_thickness);
}

void self_atmosphere(inout vec3 colour, vec3 position)
{
    vec3 direction = position / max(length(position), 1e-6);

    float toward = max(dot(direction, tarn_sun_direction), 0.0);
    float lobe = toward * toward * toward * toward;
    vec3 depth = self_depth(position) * mix(vec3(1.0), vec3(0.5, 0.9, 1.75), self_blue);
    vec3 scattered = 1.0 - exp(-self_scattering * depth);
    #ifdef self_has_colour
    vec3 haze = self_colour;
#else
    // Low air nearby is lit by the whole sky. Only a long way through it takes on the horizon's colour.
    float long_way = self_mode == self_HEIGHT ? smoothstep(0.0, 30000.0, length(position)) : 1.0;
    vec3 nearby = 1.15 * tarn_sky_light(vec3(0.0, 1.0, 0.0)) + 0.05 * tarn_sun_colour;
    vec3 haze = mix(nearby, tarn_sky_blurred(direction), max(max(long_way, scattered.g * scattered.g), 0.15));
#endif
    // Distance fog has to end as the sky does, so its glow dies away again.
    vec3 glow = self_glow * 0.07 * tarn_sun_colour * lobe * lobe *
                (self_mode == self_HEIGHT ? vec3(1.0) : 1.0 - scattered);
    colour = colour * exp(-self_extinction * depth) + (haze + glow) * scattered;
}
