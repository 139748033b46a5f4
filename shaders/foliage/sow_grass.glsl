// Makes the blades of grass around the eye, anew in each frame. They stand on lattices that are fixed to
// the world, each twice as coarse as the last and reaching twice as far. A blade narrows to nothing at a
// distance of its own, while those that remain widen, so the sward never pops or thins.
#include "foliage/blades.glsl"
#include "foliage/wind.glsl"
#include "tarn/ground.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

const float BLADE_WIDTH = 0.0055; // metres from the midrib to the edge
const float STEEPEST = 0.72;      // the upward part of the ground's normal where grass ends

struct draw_command {
    uint vertex_count;
    uint instance_count;
    uint first_vertex;
    uint first_instance;
};

layout(std430, binding = 2) buffer command_buffer {
    draw_command commands[]; // curved, flat
};

uniform float self_grass;
uniform sampler2DArray self_grass_map;
uniform float self_grass_height;
uniform vec3 self_grass_colour;
uniform int self_culling;
uniform int self_blades_per_metre; // on the finest lattice; a power of two
uniform float self_sward_reach;    // of the finest lattice
uniform int self_sward_layers;

float grass_density(tarn_pages pages)
{
#ifdef self_has_grass
    return tarn_page_read(self_grass_map, pages).x;
#else
    return self_grass;
#endif
}

bool in_view(vec3 point, float radius)
{
    float inside = 0.0;
    for (int i = 0; i < 6; i++) {
        inside = min(inside, dot(tarn_frustum[i].xyz, point) + tarn_frustum[i].w + radius);
    }
    return inside >= 0.0 || self_culling == 0;
}

// Keep ?: out of the atomics' arguments, where NVIDIA's compiler fails on it with error C9999.
void queue(blade made, bool curved)
{
    int command = curved ? 0 : 1;
    uint vertices = curved ? CURVED_VERTICES : 3u;
    uint first = curved ? 0u : CURVED_BLADES;
    uint most = curved ? CURVED_BLADES : FLAT_BLADES;
    uint slot = atomicAdd(commands[command].vertex_count, vertices) / vertices;
    if (slot < most) {
        blades[first + slot] = made;
    } else {
        atomicMin(commands[command].vertex_count, most * vertices);
    }
}

void grow(vec3 root, vec3 ground_normal, float width, float vigour, vec4 dice)
{
    vec2 world = tarn_wrap(root, 4096).xz;
    float tussock = tarn_noise(world * 2.0);
    float sward = tarn_noise(world / 8.0);
    float height =
        self_grass_height * vigour * mix(0.45, 1.25, dice.x * dice.x) * (1.0 + 0.45 * tussock + 0.3 * sward);
    vec2 facing = vec2(cos(TURN * dice.y), sin(TURN * dice.y));

    float reach = 1.5 * wind_reach(height) * wind_gust(root.xz);
    vec2 shift = facing * (height * mix(0.1, 0.85, dice.z * dice.z) + 0.16 * reach * wind_jitter(dice.w));
    vec2 bend = wind_bend(root.xz, 0.5 * tussock + 0.3 * dice.w) * reach;
    shift += bend;
    vec3 tip = normalize(vec3(shift.x, height, shift.y)) * height;

    float curve = 1.0 - smoothstep(0.6, 1.0, length(root) / self_sward_reach);
    float dryness = clamp(pow(dice.w, 6.0) + 0.45 * sward + 0.08, 0.0, 1.0);
    vec3 colour = self_grass_colour * mix(0.7, 1.3, dice.z) * (1.0 - 0.35 * tussock - 0.2 * sward);
    // Blades that the wind lays over show their paler backs, which is how a gust is seen to pass.
    colour *= mix(0.88, 1.55, smoothstep(0.1, 1.2, length(bend) / height));

    blade made;
    made.root = root;
    made.colour_dryness = packUnorm4x8(vec4(sqrt(colour), dryness));
    made.tip_level = packHalf2x16(tip.xz);
    made.tip_height_curve = packHalf2x16(vec2(tip.y, curve));
    made.side = packHalf2x16(vec2(-facing.y, facing.x) * width);
    made.ground_normal = packSnorm4x8(vec4(ground_normal, 0.0));
    queue(made, curve > 0.0);
}

void main()
{
    int layer = int(gl_GlobalInvocationID.z);
    float spacing = exp2(float(layer)) / float(self_blades_per_metre);
    ivec2 offset = ivec2(gl_GlobalInvocationID.xy) - int(gl_NumWorkGroups.x * gl_WorkGroupSize.x / 2u);
    int whole_metres = max(int(spacing), 1);
    ivec2 anchor = tarn_eye_whole.xz & ~(whole_metres - 1);
    vec2 eye = (vec2(tarn_eye_whole.xz - anchor) + tarn_eye_part.xz) / spacing;
    uvec2 cell =
        uvec2(anchor / whole_metres * max(self_blades_per_metre >> layer, 1) + ivec2(floor(eye)) + offset);
    uint bits = tarn_hash(tarn_hash(cell.y + 0x9E3779B1u * uint(layer)) ^ cell.x * 0x85EBCA77u);
    vec4 lot = unpackUnorm4x8(tarn_hash(bits));
    vec2 place = (vec2(offset) - fract(eye) + lot.xy) * spacing;
    float last_seen = self_sward_reach * exp2(float(layer)) * mix(0.55, 1.0, lot.z);
    if (length(place) >= last_seen) {
        return;
    }
    vec3 root = vec3(place.x, tarn_ground_height(place), place.y);
    float away = length(root);
    bool seen = in_view(root, 2.4 * self_grass_height + 0.002 * away);
    if (away >= last_seen || !seen) {
        return;
    }
    tarn_pages pages = tarn_pages_at(place);
    vec3 normal = tarn_page_normal(pages).xyz;
    float density = min(grass_density(pages), 1.0) * smoothstep(STEEPEST, STEEPEST + 0.1, normal.y);
    if (lot.w * 0.996 >= density || root.y + tarn_altitude < tarn_sea_level) {
        return;
    }
    float finest = 32.0 / float(self_blades_per_metre);
    float width = BLADE_WIDTH * finest * max(1.6 * away / self_sward_reach, 1.0) *
                  min((1.0 - away / last_seen) / 0.12, 1.0);
    float farthest = self_sward_reach * exp2(float(self_sward_layers - 1));
    float vigour = mix(0.55, 1.0, density) * (1.0 - 0.8 * smoothstep(0.4, 1.0, away / farthest));
    grow(root, normal, width, vigour, unpackUnorm4x8(tarn_hash(bits + 1u)));
}
