/* What the parts of the rivers node share. */
#ifndef RIVERS_H
#define RIVERS_H

#include "channels.h"
#include <stdlib.h>
static inline float K(const char *name, double fallback) { const char *t = getenv(name); return (float)(t ? atof(t) : fallback); }

typedef struct rivers {
    tarn_input in, mask;
    survey_area area;
    double strength, feature_size, talus, floors, source_area, width, meander, sea_level;
    tarn_varying hardness;
 bool valleys;
} rivers;

/* Each array has a value for every cell of the lattice. */
typedef struct landscape {
    const tarn_call *call;
    survey lattice;
    float sea_level;
    float *given, *hardness; /* the inputs */
    float *heights;
    float *spare[2];
    void *routing; /* memory for `flow` */
    drainage flow;
} landscape;

/* Makes `heights` from the inputs, by uplift and incision. */
tarn_status rivers_evolve(landscape *land);

/* Routes `flow` for the last time and fills the valleys with sediment. Leaves each cell's share of
 * valley floor in `floor`, and the height of its river in `bed`. */
void rivers_lay_floors(landscape *land, float *floor, float *bed);

#endif
