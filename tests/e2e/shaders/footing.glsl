// How far tarn_ground_height is from the ground in the depth buffer, as a share of the distance.
#include "encode.glsl"

void self_picture(inout vec3 colour, vec2 pixel)
{
    vec2 offset = (pixel - 0.5 * tarn_size) * tarn_pixel_angle;
    float distance = tarn_screen_distance(pixel / tarn_size);
    vec3 position = (tarn_forward + offset.x * tarn_right + offset.y * tarn_up) * distance;
    colour = encode(abs(tarn_ground_height(position.xz) - position.y) / distance);
}
