// Draws the blades that sow_grass.glsl made: curved strips near the eye, and single triangles beyond.
#include "tarn/draw.glsl"

#ifdef TARN_VERTEX
#include "foliage/blades.glsl"

const vec3 STRAW = vec3(1.9, 1.25, 1.5); // what drying does to the colour

out vec4 colour_rise;
out vec3 normal;

void main()
{
    uint flat_vertex = uint(gl_VertexID) - CURVED_BLADES * CURVED_VERTICES;
    bool curved = uint(gl_VertexID) < CURVED_BLADES * CURVED_VERTICES;
    uint corner = curved ? uint(gl_VertexID) % CURVED_VERTICES : flat_vertex % 3u;
    uint index = curved ? uint(gl_VertexID) / CURVED_VERTICES : CURVED_BLADES + flat_vertex / 3u;
    blade one = blades[index];
    uint strip = corner / 3u + corner % 3u;
    float along = float(strip / 2u) / (curved ? 3.0 : 1.0);
    float edge = strip % 2u == 0u ? -1.0 : 1.0;

    vec2 height_curve = unpackHalf2x16(one.tip_height_curve);
    vec3 tip = vec3(unpackHalf2x16(one.tip_level), height_curve.x).xzy;
    vec3 side = vec3(unpackHalf2x16(one.side), 0.0).xzy;
    vec3 control = mix(0.5 * tip, vec3(0.08, 0.85, 0.08) * tip, height_curve.y);
    vec3 point = one.root + mix(control * along, mix(control, tip, along), along);
    point += side * (edge * (1.0 - along) * mix(1.0, 0.6 + 1.3 * along, height_curve.y));

    // A sward is lit much as its ground is; the blade's own face, turned up, adds sheen as gusts bend it.
    vec3 face = normalize(cross(side, mix(control, tip - control, along)) + vec3(0.0, 1e-12, 0.0));
    face *= dot(face, point) > 0.0 ? -1.0 : 1.0;
    normal = unpackSnorm4x8(one.ground_normal).xyz +
             mix(0.4, 0.9, height_curve.y) * (face + 0.3 * edge * normalize(side + 1e-9));
    vec4 colour = unpackUnorm4x8(one.colour_dryness);
    colour_rise =
        vec4(colour.rgb * colour.rgb * mix(vec3(1.0), STRAW, colour.a * (0.4 + 0.6 * along)), along);
    gl_Position = tarn_project(point);
}
#else
in vec4 colour_rise;
in vec3 normal;

void main()
{
    float rise = clamp(colour_rise.w, 0.0, 1.0);
    tarn_surface surface =
        tarn_plain_surface(vec3(0.0), normalize(normal), colour_rise.rgb * mix(0.4, 1.25, rise));
    surface.roughness = 0.55;
    surface.translucency = 0.33;
    surface.sky = mix(0.5, 1.0, rise);
    tarn_emit(surface);
}
#endif
