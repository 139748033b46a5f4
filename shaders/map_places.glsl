// Fills a field of places, as <tarn/call.h> lays them out, with the middle of every pixel of the map.
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = 0) writeonly buffer places_block {
    int words[];
};

uniform ivec2 self_pixels, self_whole; // the north-west pixel lies at self_whole + self_part samples
uniform vec2 self_part;
uniform float self_stride; // samples from one pixel to the next

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, self_pixels))) {
        return;
    }
    vec2 offset = self_part + vec2(pixel) * self_stride;
    int plane = self_pixels.x * self_pixels.y;
    int at = pixel.y * self_pixels.x + pixel.x;
    for (int axis = 0; axis < 2; axis++) {
        words[at + 2 * axis * plane] = self_whole[axis] + int(floor(offset[axis]));
        words[at + (2 * axis + 1) * plane] = floatBitsToInt(fract(offset[axis]));
    }
}
