/* Joins the rigs to the scene: which of them is in use, where it starts, and the ground that it feels. */
#ifndef TARN_VIEWER_CAMERAS_H
#define TARN_VIEWER_CAMERAS_H

#include "viewer/footing.h"
#include "viewer/project.h"
#include "viewer/rig.h"

TARN_BEGIN_DECLS

/* Each kind of picture has its own rig, so that a look at a map or a plant loses no place in the world. */
typedef enum sight { SIGHT_WORLD, SIGHT_MAP, SIGHT_ALONE, SIGHT_COUNT } sight;

/* Ready when zero. */
typedef struct cameras {
    rig rigs[SIGHT_COUNT];
    bool placed[SIGHT_COUNT]; /* the rig has somewhere to be */
    bool aimed[SIGHT_COUNT];  /* and need not start again */
    sight current;
    footing footing;
    uint64_t generation;            /* of the project, when last seen */
    uint64_t camera_key;            /* of the config's `camera` entries */
    char alone[PREVIEW_NAME_BYTES]; /* what SIGHT_ALONE was aimed at */
} cameras;

void cameras_free(cameras *self);
/* Once a frame, after the project's update. False while there is no place for the camera yet. */
bool cameras_update(cameras *self, const project *source, scene *view, double time);
void cameras_advance(cameras *self, const scene *view, const rig_input *input, double seconds);
void cameras_set_mode(cameras *self, const scene *view, rig_mode mode);
const rig *cameras_rig(const cameras *self);

TARN_END_DECLS

#endif
