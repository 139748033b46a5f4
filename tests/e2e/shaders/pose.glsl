// The camera as six columns: its position within 1024 m, then its direction.
#include "encode.glsl"

void self_picture(inout vec3 colour, vec2 pixel)
{
    int column = int(pixel.x);
    colour = encode(column < 3 ? tarn_wrap(vec3(0.0), 1024)[column] / 1024.0 : 0.5 + 0.5 * tarn_forward[column - 3]);
}
