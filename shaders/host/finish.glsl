// Encodes the picture for the screen, and gives the `picture` hooks the last word.
#include "host/screen.glsl"

#include "host/tone.glsl"
#include "tarn/hooks/picture"

uniform sampler2D tarn_picture;

const float SHARPEN = 0.35; // wins back what blending frames has softened

vec3 picture_at(ivec2 pixel)
{
    return texelFetch(tarn_picture, clamp(pixel, ivec2(0), ivec2(tarn_size) - 1), 0).rgb;
}

vec4 pixel_value(ivec2 pixel)
{
    vec3 colour = picture_at(pixel);
#if TARN_QUALITY == 0
    colour = tone_map(colour);
#else
    vec3 low = colour;
    vec3 high = colour;
    vec3 around = vec3(0.0);
    for (int side = 0; side < 4; side++) {
        vec3 neighbour = picture_at(pixel + (side < 2 ? ivec2(2 * side - 1, 0) : ivec2(0, 2 * side - 5)));
        low = min(low, neighbour);
        high = max(high, neighbour);
        around += neighbour / 4.0;
    }
    colour = clamp(colour + SHARPEN * (colour - around), low, high);
#endif
    float dither = fract(dot(vec2(pixel), vec2(0.7548777, 0.5698403))) - 0.5;
    colour = to_srgb(colour) + dither / 255.0;
    tarn_hook_picture(colour, vec2(pixel) + 0.5);
    return vec4(colour, 1.0);
}
