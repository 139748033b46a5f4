/* Picks and aims the rig as graphs come and go. */
#include "viewer/cameras.h"

#include "render/scene.h"

#include <stdio.h>

#define FOOTING_ALTITUDE 64.0 /* cells above the rough ground, below which the exact ground is wanted */

static bool rough_height(const void *user, double east, double south, double *height)
{
    return scene_rough_height(user, east, south, height);
}

static rig_ground ground_of(const cameras *self, const scene *view)
{
    return (rig_ground){{footing_height, &self->footing}, {rough_height, view}};
}

/* A sum of the keys of a renderer's entries, which is 0 if there are none. */
static uint64_t key_of_entries(const tarn_graph *graph, const char *type)
{
    uint64_t sum = 0;
    for (int32_t node = 0; node < tarn_graph_node_count(graph); node++) {
        const tarn_node_info *info = tarn_graph_node(graph, node);
        sum += strcmp(info->type_name, type) == 0 ? info->key.low : 0;
    }
    return sum;
}

static void take_graph(cameras *self, const project *source, const scene *view)
{
    tarn_output heights;
    bool has_ground = scene_heights(view, &heights);
    footing_set_graph(&self->footing, has_ground ? source->shown : NULL, heights);
    self->generation = source->generation;
    self->current = source->alone.radius > 0               ? SIGHT_ALONE
                    : key_of_entries(source->shown, "map") ? SIGHT_MAP
                                                           : SIGHT_WORLD;
    uint64_t camera_key = key_of_entries(source->graph, "camera");
    if (camera_key != self->camera_key) {
        self->camera_key = camera_key;
        self->aimed[SIGHT_WORLD] = self->aimed[SIGHT_MAP] = false;
    }
    if (self->current == SIGHT_ALONE && strcmp(self->alone, source->alone.name) != 0) {
        snprintf(self->alone, sizeof self->alone, "%s", source->alone.name);
        self->aimed[SIGHT_ALONE] = false;
    }
}

static bool aim(cameras *self, const project *source, scene *view, double time)
{
    rig *aimed = &self->rigs[self->current];
    if (self->current == SIGHT_ALONE) {
        rig_circle(aimed, source->alone.centre, source->alone.radius);
        return true;
    }
    if (!scene_is_surveyed(view)) {
        return false;
    }
    /* If the ground fails, the scene says so when it is drawn, which takes some camera. */
    tarn_camera camera = {.position = {0, 1000, 0}, .forward = {0, 0, -1}, .fov = 45};
    double duration = 0;
    scene_aim(view, time, &camera, &duration, &(tarn_error){0});
    rig_mode mode = aimed->mode == RIG_FLY ? RIG_FLY : RIG_ORBIT;
    rig_place(aimed, self->current == SIGHT_MAP ? RIG_MAP : mode, &camera);
    return true;
}

bool cameras_update(cameras *self, const project *source, scene *view, double time)
{
    if (self->generation != source->generation) {
        take_graph(self, source, view);
    }
    if (!self->aimed[self->current] && aim(self, source, view, time)) {
        self->aimed[self->current] = self->placed[self->current] = true;
    }
    return self->placed[self->current];
}

void cameras_advance(cameras *self, const scene *view, const rig_input *input, double seconds)
{
    rig *moved = &self->rigs[self->current];
    const double *eye = moved->pose.eye;
    double below = 0;
    bool is_low = self->footing.graph && scene_rough_height(view, eye[0], eye[2], &below) &&
                  eye[1] - below < FOOTING_ALTITUDE * tarn_graph_world(self->footing.graph)->cell;
    if (is_low || moved->mode == RIG_WALK) {
        footing_follow(&self->footing, eye[0], eye[2]);
    } else {
        footing_forget(&self->footing);
    }
    rig_ground ground = ground_of(self, view);
    rig_advance(moved, input, seconds, &ground);
}

void cameras_set_mode(cameras *self, const scene *view, rig_mode mode)
{
    rig_ground ground = ground_of(self, view);
    rig_set_mode(&self->rigs[self->current], mode, &ground);
    if (self->current == SIGHT_ALONE && mode == RIG_ORBIT) {
        self->aimed[SIGHT_ALONE] = false;
    }
}

const rig *cameras_rig(const cameras *self)
{
    return &self->rigs[self->current];
}

void cameras_free(cameras *self)
{
    footing_set_graph(&self->footing, NULL, (tarn_output){0});
}
