// Draws the plants that are near enough for a mesh, bent by the wind.
#include "foliage/surface.glsl"
#include "foliage/vertex.glsl"

#ifdef TARN_VERTEX
#include "foliage/wind.glsl"

layout(location = 4) in vec4 record_place;
layout(location = 5) in uvec4 record_words;

flat out float share;

void main()
{
    plant_record plant = plant_record(record_place.xyz, record_place.w, record_words.x, record_words.y,
                                      uintBitsToFloat(record_words.z), uintBitsToFloat(record_words.w));
    plant_model model = models[model_of(plant)];
    mat3 rotation = rotation_of(plant);
    vec3 point = rotation * (packed_place.xyz * model.radius + vec3(0.0, model.centre, 0.0)) * plant.scale;
    vec3 normal = rotation * vertex_normal();
    pass_material(normal, leaf_tint_of(plant));
    tint_layer.rgb *= shade_of_neighbours(beyond_shadows(plant.root + point), packed_place.y);

    float weight = packed_place.w;
    float reach = wind_reach(model.height * plant.scale) * plant.gust;
    float lag = quirks_of(plant).z + dot(packed_place.xz, vec2(0.35, 0.25));
    // The wave is taken at the root: across a crown it would squeeze and stretch it.
    point = wind_lean(point, wind_bend(plant.root.xz, lag) * (reach * weight));
    float loose = roughness_leafy.y * clamp(1.0 - uv.y, 0.0, 1.0) * min(8.0 * weight, 1.0);
    point += normal * (0.16 * reach * loose * wind_jitter(dot(packed_place.xyz, vec3(9.0, 13.0, 7.0))));

    share = plant.share;
    gl_Position = tarn_project(plant.root + point);
}
#else
flat in float share;

void main()
{
    vec4 material = read_material();
    if (!shows_at(share, tarn_dither(gl_FragCoord.xy))) {
        discard;
    }
    emit_plant(material.rgb, shading.xyz, material.a, roughness_leafy.y, shading.w);
}
#endif
