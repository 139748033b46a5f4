// A pass over every pixel of a target, as a compute shader or as one triangle. The file that includes
// this defines pixel_value.
#ifdef TARN_VERTEX
void main()
{
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.5, 1.0);
}
#else
#include "tarn/frame.glsl"

const int SUNLIGHT_DIVISOR = 4 >> TARN_QUALITY; // pixels a side that share one look at the sun

vec4 pixel_value(ivec2 pixel);

// From the eye through a pixel, one metre along the camera's axis.
vec3 pixel_ray(ivec2 pixel)
{
    vec2 offset = (vec2(pixel) + 0.5 - 0.5 * tarn_size * (1.0 + tarn_jitter)) * tarn_pixel_angle;
    return tarn_forward + offset.x * tarn_right + offset.y * tarn_up;
}

#ifdef TARN_COMPUTE
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) writeonly uniform image2D target;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, imageSize(target)))) {
        imageStore(target, pixel, pixel_value(pixel));
    }
}
#else
layout(location = 0) out vec4 result;

void main()
{
    result = pixel_value(ivec2(gl_FragCoord.xy));
}
#endif
#endif
