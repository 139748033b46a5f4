// Draws an octahedral impostor, pixel by pixel. Each pixel takes one of the nearest views and is covered
// or not by chance, which the host's anti-aliasing blends; so a crown keeps its mean coverage at any size.
#include "foliage/material.glsl"
#include "foliage/models.glsl"
#include "foliage/splat_buffer.glsl"
#include "foliage/wind.glsl"
#include "tarn/frame.glsl"
#include "tarn/hooks/displace"

const uint BUCKET_RECORDS = 16384u; // for each plant and level of detail
const uint LARGE_RECORDS = 262144u; // for impostors that need many threads; they come first
const float IMPOSTOR_LEAN = 0.7;    // a straight lean that resembles the mesh's curve

// How far the cut-out's threshold wanders; less where there is no anti-aliasing to blend the noise.
const float CHANCE = TARN_QUALITY > 0 ? 0.44 : 0.25;

struct draw_command {
    uint index_count;
    uint instance_count;
    uint first_index;
    uint base_vertex;
    uint first_record;
};

layout(std430, binding = 2) buffer command_buffer {
    uint drawn_count;
    uint large_count;
    draw_command commands[];
};

layout(std430, binding = 3) buffer record_buffer {
    plant_record records[];
};

layout(binding = 1) uniform sampler2DArray impostors;

uniform float self_frame_side; // texels

// An impostor as this pass sees it.
struct card {
    ivec2 corner; // the pixels around it
    ivec2 size;
    vec2 middle;
    mat2x3 to_model; // pixels from the middle, to a point of the model's unit sphere
    vec4 depth;      // clip z and w at the middle, and their changes over a radius toward the viewer
    vec2 frame;
    float mipmap;
    mat3 rotation;
    vec3 tint;
    float beyond; // the shadow maps
    vec3 toward;  // the viewer, from the model
    float blur;   // a plant of a pixel or two is shaded as its mean, or forests would sparkle
};

vec2 pixels_along(vec3 direction, vec4 middle)
{
    vec4 change = tarn_clip * vec4(direction, 0.0);
    return (change.xy - middle.xy * (change.w / middle.w)) / middle.w * (0.5 * vec2(self_viewport.zw));
}

card place_card(plant_record plant)
{
    plant_model model = models[model_of(plant)];
    float height = model.height * plant.scale;
    vec2 lean = wind_bend(plant.root.xz, quirks_of(plant).z) *
                (IMPOSTOR_LEAN * plant.gust * wind_reach(height) / height);
    card seen;
    seen.rotation = rotation_of(plant);
    seen.rotation[1] = normalize(seen.rotation[1] + vec3(lean.x, 0.0, lean.y));
    vec3 centre = plant.root + seen.rotation[1] * (model.centre * plant.scale);
    tarn_hook_displace(centre);
#ifdef TARN_SHADOW_PASS
    vec3 toward = tarn_sun_direction;
#else
    vec3 toward = normalize(-centre);
#endif
    float radius = model.radius * plant.scale;
    mat3 axes = view_axes(normalize(toward * seen.rotation));
    vec4 middle = tarn_clip * vec4(centre, 1.0);
    mat2 to_pixels = mat2(pixels_along(seen.rotation * axes[0] * radius, middle),
                          pixels_along(seen.rotation * axes[1] * radius, middle));
    seen.middle = (0.5 * middle.xy / middle.w + 0.5) * vec2(self_viewport.zw);
    seen.to_model = mat2x3(axes) * inverse(to_pixels);
    seen.depth = vec4(middle.zw, (tarn_clip * vec4(toward * radius, 0.0)).zw);

    float crown = model.crown / model.radius;
    vec2 extent = vec2(crown, min(abs(axes[1].y) + crown * abs(axes[2].y), 1.0));
    vec2 reach = abs(to_pixels[0]) * extent.x + abs(to_pixels[1]) * extent.y;
    seen.corner = ivec2(clamp(ceil(seen.middle - reach - 0.5), vec2(0.0), vec2(self_viewport.zw)));
    ivec2 end = ivec2(clamp(ceil(seen.middle + reach - 0.5), vec2(0.0), vec2(self_viewport.zw)));
    seen.size = middle.w > 0.0 ? max(end - seen.corner, 0) : ivec2(0);

    vec2 frame = frame_toward(axes[2]);
    seen.frame = floor(frame) + smoothstep(0.25, 0.75, fract(frame));
    seen.mipmap = log2(0.5 * self_frame_side / length(to_pixels[0])) - 0.25;
    seen.blur = 0.7 * (1.0 - smoothstep(0.7, 3.0, length(to_pixels[0])));
    seen.tint = mix(leaf_tint_of(plant), vec3(1.0, 0.0, 0.0), seen.blur);
    seen.beyond = beyond_shadows(centre);
    seen.toward = axes[2];
    return seen;
}

void draw_pixel(plant_record plant, card seen, ivec2 pixel)
{
    int index = splat_index(pixel);
#ifndef TARN_SHADOW_PASS
    vec2 front = seen.depth.xy + seen.depth.zw;
    if (front.y > 0.0 && splat_key(front.x / front.y) < (splats[index] & 0xFFFF0000u)) {
        return;
    }
#endif
    float dither = tarn_dither(vec2(pixel + self_viewport.xy) + 0.5);
    if (!shows_at(plant.share, dither)) {
        return;
    }
    vec3 chances = fract(quirks_of(plant) + dither * vec3(3.0, 7.0, 17.0));
    vec2 frame = min(floor(seen.frame + chances.yz), float(FRAMES - 1));
    vec3 point = seen.to_model * (vec2(pixel) + 0.5 - seen.middle);
    vec2 place = point * mat2x3(frame_axes(frame));
    vec3 texel = vec3((frame + 0.5 + 0.5 * place) / float(FRAMES), 3u * model_of(plant));
    vec4 albedo = textureLod(impostors, texel, seen.mipmap);
    if (albedo.a <= mix(0.5 - CHANCE, 0.5 + CHANCE, chances.x) || dot(place, place) > 1.0) {
        return;
    }
    vec4 shape = textureLod(impostors, texel + vec3(0.0, 0.0, 1.0), seen.mipmap) / albedo.a * 2.0 - 1.0;
    vec2 clip = seen.depth.xy + seen.depth.zw * clamp(shape.w, -1.0, 1.0);
#ifdef TARN_SHADOW_PASS
    atomicMax(splats[index], floatBitsToUint(clamp(clip.x, 0.0, 1.0)));
#else
    uint key = splat_key(clip.x / clip.y);
    if (key < (splats[index] & 0xFFFF0000u)) {
        return;
    }
    vec3 matter = textureLod(impostors, texel + vec3(0.0, 0.0, 2.0), seen.mipmap).xyz / albedo.a;
    vec3 colour = albedo.rgb / albedo.a;
    colour = foliage_adjust(colour * colour, mix(vec3(1.0, 0.0, 0.0), seen.tint, matter.y));
    colour *= shade_of_neighbours(seen.beyond, mix(point.y + seen.toward.y * shape.w, 0.3, seen.blur));
    vec3 normal = seen.rotation * mix(shape.xyz, 0.5 * seen.toward + vec3(0.0, 0.6, 0.0), seen.blur);
    uvec3 words = pack_splat(splat(sqrt(colour), normal, matter.x, matter.y, matter.z)) | key;
    atomicMax(splats[index], words.x);
    atomicMax(splats[index + 1], words.y);
    atomicMax(splats[index + 2], words.z);
#endif
}

// Draws every `stride`th pixel from `first` on, so that threads can share a card.
void draw_card(plant_record plant, card seen, int first, int stride)
{
    for (int i = first; i < seen.size.x * seen.size.y; i += stride) {
        int row = int((float(i) + 0.5) / float(seen.size.x));
        draw_pixel(plant, seen, seen.corner + ivec2(i - row * seen.size.x, row));
    }
}
