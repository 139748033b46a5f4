/* The built-in shapes of `overlay`. Each takes a point inside the unit circle, and gives a share of the
 * overlay's height that comes to 0 at the rim with a level slope. */
#ifndef LANDFORMS_H
#define LANDFORMS_H

#include <stdint.h>

typedef struct landform {
    uint64_t seed;
    double roughness; /* at 0 a shape is round and smooth */
    double top;       /* the radius of a plateau's top, or of a volcano's caldera */
    double depth;     /* of the caldera */
} landform;

double mountain_at(const landform *form, double x, double y);
double plateau_at(const landform *form, double x, double y);
double volcano_at(const landform *form, double x, double y);

#endif
