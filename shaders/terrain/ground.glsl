// Draws the ground's depth and nothing else. The host shades a pixel that has no surface as ground.
#ifdef TARN_VERTEX
#include "terrain/chunk.glsl"

void main()
{
    gl_Position = tarn_project(chunk_position());
}
#else
void main()
{
}
#endif
