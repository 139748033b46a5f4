// Every renderer's `atmosphere` hook, as one function.
#include "tarn/shading.glsl"

void tarn_hook_atmosphere(inout vec3 colour, vec3 position);

// What reaches the eye of light that leaves a position.
vec3 tarn_through_air(vec3 colour, vec3 position)
{
    tarn_hook_atmosphere(colour, position);
    return colour;
}

#include "tarn/hooks/atmosphere"
