// A level square 10 m a side, 10 m up over the world's origin.
#include "tarn/draw.glsl"

#ifdef TARN_VERTEX
out vec3 position;

void main()
{
    int corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID];
    position = vec3(10 * (corner & 1) - 5, 10, 10 * (corner >> 1) - 5) - vec3(tarn_eye_whole) - tarn_eye_part;
    gl_Position = tarn_project(position);
}
#else
in vec3 position;

void main()
{
#ifdef TARN_BLEND_PASS
    tarn_emit_light(position, vec3(4.0, 0.0, 0.0), 1.0);
#else
    tarn_emit(tarn_plain_surface(position, vec3(0.0, 1.0, 0.0), vec3(0.5)));
#endif
}
#endif
