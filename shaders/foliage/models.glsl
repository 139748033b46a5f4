// The plants' tables, and one plant that is to be drawn. foliage.h has the same layouts and numbers.

const int MAX_PLANTS = 32;
const int MAX_LAYERS = 128;
const int MESH_LODS = 3;
const int FRAMES = 9; // an impostor's views, a side

// A sphere around the plant, whose centre is above the root, and the reach of its crown from the trunk.
struct plant_model {
    float centre;
    float radius;
    float height;
    float crown;
};

// One material, which is one layer of the atlas.
struct plant_layer {
    vec3 tint;
    float roughness;
    float leafy;
};

layout(std140, binding = 1) uniform plant_tables {
    plant_model models[MAX_PLANTS];
    plant_layer layers[MAX_LAYERS];
};

struct plant_record {
    vec3 root; // metres from the eye
    float scale;
    uint rotation; // a quaternion in four signed bytes
    uint traits;   // the model in the low byte, and random bits above it
    float share;   // it is drawn where the dither is below this, or if negative, above 1 + this
    float gust;    // how hard the wind blows on it
};

const float LEAF_TRANSLUCENCY = 0.45;

uniform float self_variety;
uniform vec4 self_shadow_planes[6]; // around the farthest shadow map, each at 1 where that is whole

uint model_of(plant_record plant)
{
    return plant.traits & 255u;
}

// Three numbers from 0 to 1 that belong to this plant.
vec3 quirks_of(plant_record plant)
{
    return unpackUnorm4x8(plant.traits).yzw;
}

mat3 rotation_of(plant_record plant)
{
    vec4 q = normalize(unpackSnorm4x8(plant.rotation));
    vec3 twice = 2.0 * q.xyz;
    return mat3(
        1.0 - twice.y * q.y - twice.z * q.z, twice.x * q.y + twice.z * q.w, twice.x * q.z - twice.y * q.w,
        twice.x * q.y - twice.z * q.w, 1.0 - twice.x * q.x - twice.z * q.z, twice.y * q.z + twice.x * q.w,
        twice.x * q.z + twice.y * q.w, twice.y * q.z - twice.x * q.w, 1.0 - twice.x * q.x - twice.y * q.y);
}

// A tint for foliage_adjust that sets this plant's leaves a little apart from its neighbours'.
vec3 leaf_tint_of(plant_record plant)
{
    vec2 quirk = (2.0 * quirks_of(plant).xy - 1.0) * self_variety;
    float turn = 0.07 * quirk.x;
    return vec3(1.0, turn, -turn) * exp2(0.36 * quirk.y);
}

// How far a place lies outside the shadow maps, from 0 to 1.
float beyond_shadows(vec3 position)
{
    float inside = 1.0;
    for (int i = 0; i < 6; i++) {
        inside = min(inside, dot(self_shadow_planes[i], vec4(position, 1.0)));
    }
    return 1.0 - smoothstep(0.0, 1.0, inside);
}

// Out there, this darkens a plant as its neighbours would. `rise` runs from -1 at its root to 1 at its top.
float shade_of_neighbours(float beyond, float rise)
{
    return mix(1.0, mix(0.3, 0.82, smoothstep(-0.5, 0.9, rise)), beyond);
}

// Two levels of detail that give way to each other never cover the same pixel.
bool shows_at(float share, float dither)
{
    return share > 0.0 ? dither < share : dither >= 1.0 + share;
}

// ---- An impostor's views lie on the upper half of an octahedron, unfolded to a square ----

vec2 frame_toward(vec3 direction)
{
    vec2 level = direction.xz / (abs(direction.x) + max(direction.y, 1e-4) + abs(direction.z));
    return (vec2(level.x + level.y, level.x - level.y) * 0.5 + 0.5) * float(FRAMES - 1);
}

// Right, up and toward the viewer, with the trunk upright.
mat3 view_axes(vec3 toward)
{
    vec3 right = normalize(vec3(toward.z + 1e-6, 0.0, -toward.x));
    return mat3(right, cross(toward, right), toward);
}

mat3 frame_axes(vec2 frame)
{
    vec2 square = frame / float(FRAMES - 1) - 0.5;
    vec2 level = vec2(square.x + square.y, square.x - square.y);
    return view_axes(normalize(vec3(level.x, 1.0 - abs(level.x) - abs(level.y), level.y)));
}
