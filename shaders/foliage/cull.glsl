// For each instance of the visible pages: stands it on the ground, culls it, and picks its level of detail.
// Meshes are queued for one multi-draw, large impostors for draw_large.glsl, and small ones drawn at once.
#include "foliage/impostor.glsl"
#include "tarn/ground.glsl"

layout(local_size_x = 64) in;

const uint PAGE_INSTANCES = 512u;
const int SMALL_PIXELS = 48;
const float FADE_LEVELS = 0.2;    // the part of a level over which it gives way to the next
const float FADE_DISTANCE = 0.12; // the part of the range over which plants thin out
const float SHADOW_DETAIL = 0.5;

struct instance {
    uint place; // two 16-bit steps from the corner of its chunk
    float height;
    uint rotation;
    uint traits; // the scale as a half float, the species, and the wind influence
};

struct page {
    vec2 corner; // of its chunk, from the eye
    uint number;
    uint count;
};

layout(std430, binding = 0) readonly buffer instance_buffer {
    instance instances[];
};

layout(std430, binding = 1) readonly buffer page_buffer {
    page pages[];
};

uniform float self_place_step; // metres
uniform float self_range;
uniform float self_texel;
uniform float self_forced_level; // or -1
uniform float self_plant_of_species[MAX_PLANTS];
uniform int self_plant_count;
uniform vec4 self_planes[6];

bool in_frustum(vec3 centre, float radius)
{
    float inside = radius;
    for (int i = 0; i < 6; i++) {
        inside = min(inside, dot(self_planes[i].xyz, centre) + self_planes[i].w + radius);
    }
    return inside >= 0.0;
}

// From 0 for the finest mesh to MESH_LODS for the impostor. Each level serves half the size of the last.
float level_for(float diameter, float away)
{
    float pixels = diameter / (away * tarn_pixel_angle);
#ifdef TARN_SHADOW_PASS
    pixels = min(pixels, diameter / self_texel) * SHADOW_DETAIL;
#endif
    float level = clamp(float(MESH_LODS) - log2(pixels / (1.15 * self_frame_side)), 0.0, float(MESH_LODS));
    return self_forced_level < 0.0 ? level : self_forced_level;
}

bool queue_mesh(plant_record plant, int level)
{
    uint bucket = uint(level * self_plant_count) + model_of(plant);
    uint slot = atomicAdd(commands[bucket].instance_count, 1u);
    if (slot >= BUCKET_RECORDS) {
        atomicMin(commands[bucket].instance_count, BUCKET_RECORDS);
        return false;
    }
    records[commands[bucket].first_record + slot] = plant;
    return true;
}

void draw_impostor(plant_record plant)
{
    card seen = place_card(plant);
    uint slot = seen.size.x * seen.size.y > SMALL_PIXELS ? atomicAdd(large_count, 1u) : LARGE_RECORDS;
    if (slot < LARGE_RECORDS) {
        records[slot] = plant;
    } else {
        draw_card(plant, seen, 0, 1);
    }
}

void main()
{
    page here = pages[gl_WorkGroupID.y];
    if (gl_GlobalInvocationID.x >= here.count) {
        return;
    }
    instance stored = instances[here.number * PAGE_INSTANCES + gl_GlobalInvocationID.x];
    vec2 place = here.corner + vec2(stored.place & 0xFFFFu, stored.place >> 16) * self_place_step;
    float share = min((1.0 - length(place) / self_range) / FADE_DISTANCE, 1.0);
    if (share <= 0.0) {
        return;
    }
    plant_record plant;
    plant.root =
        vec3(place.x, tarn_far > 0.0 ? tarn_ground_height(place) : stored.height - tarn_altitude, place.y);
    plant.scale = unpackHalf2x16(stored.traits).x;
    plant.rotation = stored.rotation;
    plant.traits = tarn_hash(stored.place + stored.rotation) & ~255u |
                   uint(self_plant_of_species[stored.traits >> 16 & 255u]);
    plant.gust = float(stored.traits >> 24) / 50.0 * wind_gust(place);

    plant_model model = models[model_of(plant)];
    vec3 centre = plant.root + rotation_of(plant)[1] * (model.centre * plant.scale);
    float radius = model.radius * plant.scale;
    float swing = (1.7 * self_sway + 0.4 * self_swirl + 0.2 * self_jitter) * plant.gust *
                  wind_reach(model.height * plant.scale);
    tarn_hook_displace(centre);
    if (!in_frustum(centre, 1.1 * radius + swing)) {
        return;
    }
    atomicAdd(drawn_count, 1u);

    float level = level_for(2.0 * radius, length(centre));
    int finer = int(level);
    float given_way = clamp((fract(level) - 1.0) / FADE_LEVELS + 1.0, 0.0, 1.0);
    plant.share = share * (1.0 - given_way);
    bool impostor = finer >= MESH_LODS || !queue_mesh(plant, finer);
    if (impostor) {
        plant.share = share;
    } else if (given_way > 0.0) {
        plant.share = -share * given_way;
        impostor = finer + 1 >= MESH_LODS || !queue_mesh(plant, finer + 1);
    }
    if (impostor) {
        draw_impostor(plant);
    }
}
