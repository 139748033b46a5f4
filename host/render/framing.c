/* The camera that a config gets when it names none. */
#include "render/framing.h"

#include "render/vector.h"

#include <tarn/interpolate.h>
#include <tarn/maths.h>

#define FOV 45.0
#define HEADING 340.0 /* degrees; the default sun then stands to the left, and models the slopes */
#define DIP 11.0      /* degrees below level, which puts the horizon a quarter of the way down */

tarn_camera frame_world(const tarn_world *world, const survey *seen)
{
    tarn_region region = world->region;
    double extent = fmax(fmax(region.width, region.height) - 1, 1) * world->cell;
    vector target = {((double)region.x + (region.width - 1) / 2.0) * world->cell, 0,
                     ((double)region.y + (region.height - 1) / 2.0) * world->cell};
    double relief = 0;
    if (seen) {
        relief = seen->peak[1] - seen->mean;
        target = (vector){tarn_lerp(target.x, seen->peak[0], 0.6), tarn_lerp(seen->mean, seen->peak[1], 0.35),
                          tarn_lerp(target.z, seen->peak[2], 0.6)};
    }
    double distance = fmax(0.5 * extent, 4.5 * relief);
    double heading = tarn_radians(HEADING);
    double dip = tarn_radians(DIP);
    vector forward = {sin(heading) * cos(dip), -sin(dip), -cos(heading) * cos(dip)};
    vector eye = vector_add_scaled(target, forward, -distance);
    return (tarn_camera){{eye.x, eye.y, eye.z}, {forward.x, forward.y, forward.z}, 0, FOV};
}
