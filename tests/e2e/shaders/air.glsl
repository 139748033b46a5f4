// What the air does over 3 km. Each column is a rise; the top row is the share of light that comes through
// and the bottom row what the air adds.
#include "encode.glsl"
#include "tarn/atmosphere.glsl"

const float RISES[] = {-900.0, -200.0, -11.0, -1.0, -0.001, 0.0, 0.001, 1.0, 13.0, 200.0, 900.0, 2900.0};

void self_picture(inout vec3 colour, vec2 pixel)
{
    float rise = RISES[int(pixel.x)];
    vec3 position = vec3(sqrt(9e6 - rise * rise), rise, 0.0);
    float added = tarn_through_air(vec3(0.0), position).g;
    colour = encode(pixel.y > 1.0 ? tarn_through_air(vec3(1.0), position).g - added : added);
}
