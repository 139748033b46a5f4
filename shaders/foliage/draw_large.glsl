// Draws the impostors that culling left for many threads, a work group to each in turn.
#include "foliage/impostor.glsl"

layout(local_size_x = 32) in;

void main()
{
    for (uint i = gl_WorkGroupID.x; i < min(large_count, LARGE_RECORDS); i += gl_NumWorkGroups.x) {
        draw_card(records[i], place_card(records[i]), int(gl_LocalInvocationID.x), int(gl_WorkGroupSize.x));
    }
}
