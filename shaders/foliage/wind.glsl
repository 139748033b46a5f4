// Wind in three layers, all scaled by gusts. Places are metres east and south of the eye. The plugin works
// out the phases at the eye in double precision, so neither distance nor time wears them down.
#include "tarn/noise.glsl"

const float TURN = 6.2831853;

uniform float self_wind;
uniform float self_sway;
uniform float self_swirl;
uniform float self_jitter;
uniform float self_wavelength;
uniform float self_gust_size;
uniform vec2 self_downwind;
uniform vec3 self_phases;      // of the sway, the figure of eight and the jitter, in radians
uniform vec3 self_gust_origin; // where the eye and this moment are in the noise

// The strength of the wind at a place: Perlin noise over the ground and time, carried downwind.
float wind_gust(vec2 place)
{
    float noise = tarn_noise(self_gust_origin + vec3(place / self_gust_size, 0.0));
    return self_wind * (0.25 + 1.35 * smoothstep(-0.55, 0.65, noise));
}

// Metres that the top of a plant so tall moves in a wind of strength 1.
float wind_reach(float height)
{
    return min(0.13 * pow(height, 0.4), 0.35 * height);
}

// The first two layers, on the ground's axes: a wave that leans further downwind than back, and a figure
// of eight. `lag` sets neighbours out of step, in turns.
vec2 wind_bend(vec2 place, float lag)
{
    float wave = self_phases.x - TURN * (dot(place, self_downwind) / self_wavelength + 0.12 * lag);
    float loop = self_phases.y + TURN * lag;
    vec2 across = vec2(-self_downwind.y, self_downwind.x);
    vec2 eight = 0.32 * sin(loop) * across + 0.16 * sin(2.0 * loop) * self_downwind;
    return self_sway * (0.65 + sin(wave)) * self_downwind + self_swirl * eight;
}

// The third layer, from -1 to 1, to go along the normal of a leaf.
float wind_jitter(float lag)
{
    float phase = self_phases.z + TURN * lag;
    return self_jitter * (0.65 * sin(2.0 * phase) + 0.35 * sin(3.0 * phase));
}

// Moves a point sideways and lowers it, so that a stem keeps its length.
vec3 wind_lean(vec3 point, vec2 shift)
{
    float height = max(point.y, 1e-4);
    float drop = height - height * height * inversesqrt(height * height + dot(shift, shift));
    return point + vec3(shift.x, -drop * step(1e-12, dot(shift, shift)), shift.y);
}
