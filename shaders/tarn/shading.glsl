// What a renderer's hooks can use. The host includes this before the `hooks` file, which defines any of
// the functions below, spelt as here and outside any #if. They run in the order of the view list, in any
// stage, so they cannot use derivatives. Colours are linear light, and positions are metres from the eye.
//
//   void self_displace(inout vec3 position)                  moves every vertex that is projected
//   void self_surface(inout tarn_surface surface)            paints every opaque pixel before it is lit
//   void self_light(inout vec3 colour, tarn_surface surface) adds light to it
//   void self_cover(inout vec3 colour, inout vec3 position)  puts something before it, or before the sky
//   void self_atmosphere(inout vec3 colour, vec3 position)   what the air does to light from there
//   void self_sky(inout vec3 colour, vec3 direction)         the smooth sky, which lights the scene; baked
//   void self_backdrop(inout vec3 colour, vec3 direction)    what is sharp or moves in the sky
//   void self_picture(inout vec3 colour, vec2 pixel)         the finished picture, in sRGB from 0 to 1
#include "tarn/frame.glsl"
#include "tarn/ground.glsl"
#include "tarn/noise.glsl"
#include "tarn/surface.glsl"

const float TARN_PI = 3.14159265;

uniform sampler2D tarn_sky_map;
uniform sampler2D tarn_depth;
uniform sampler2D tarn_sunlight;
uniform sampler2D tarn_lit;

// The sky's map is a disc with the zenith in the middle, and most of its texels near the horizon.
vec3 tarn_sky_mip(vec3 direction, float mip)
{
    float radius = sqrt(max(1.0 - sqrt(max(direction.y, 0.0)), 0.0));
    vec2 around = direction.xz * inversesqrt(dot(direction.xz, direction.xz) + 1e-12);
    return textureLod(tarn_sky_map, 0.5 + 0.49 * radius * around, mip).rgb;
}

// The sky with no sun or clouds. Below the horizon it is as at the horizon.
vec3 tarn_sky_blurred(vec3 direction)
{
    return tarn_sky_mip(direction, 1.0);
}

void tarn_hook_backdrop(inout vec3 colour, vec3 direction);

vec3 tarn_sky(vec3 direction)
{
    vec3 colour = tarn_sky_mip(direction, 0.0);
    tarn_hook_backdrop(colour, direction);
    return colour;
}

// What a white surface in the open gives back of the light from the sky and the ground.
vec3 tarn_sky_light(vec3 normal)
{
    return max(vec4(normal, 1.0) * mat3x4(tarn_ambient[0], tarn_ambient[1], tarn_ambient[2]), 0.0);
}

// `cover` and `atmosphere` get the sky too, at a position beyond all ground.
bool tarn_is_sky(vec3 position)
{
    return dot(position, position) > 0.98 * tarn_sky_distance * tarn_sky_distance;
}

// Where a position lies in the picture, from 0 to 1; and in z, its metres along the camera's axis.
vec3 tarn_to_screen(vec3 position)
{
    vec4 clip = tarn_camera_clip * vec4(position, 1.0);
    return vec3(clip.xy / clip.w * 0.5 + 0.5, clip.w);
}

// For `cover`: the opaque picture at a point of the screen, before any air. These give its metres along
// the camera's axis, its lit colour, and the share of sunlight that the ground lets reach it.
float tarn_screen_distance(vec2 point)
{
    return tarn_near / max(textureLod(tarn_depth, point, 0.0).x, 1e-12);
}

vec3 tarn_screen_colour(vec2 point)
{
    return textureLod(tarn_lit, point, 0.0).rgb;
}

float tarn_screen_sun(vec2 point)
{
    return textureLod(tarn_sunlight, point, 0.0).x;
}

// How much of a light a surface sends toward the eye as a highlight, where a white matt surface that
// faces the light sends 1: GGX, with Kelemen's visibility and Schlick's Fresnel term.
float tarn_highlight(vec3 normal, vec3 to_light, vec3 to_eye, float roughness)
{
    vec3 halfway = normalize(to_light + to_eye);
    float width = max(roughness * roughness, 0.002);
    float facing = max(dot(normal, halfway), 0.0);
    float spread = width / (facing * facing * (width * width - 1.0) + 1.0);
    float straight = max(dot(to_light, halfway), 0.2);
    float grazing = (1.0 - straight) * (1.0 - straight);
    float fresnel = 0.03 + 0.97 * (1.0 - roughness) * grazing * grazing * (1.0 - straight);
    return spread * spread * fresnel * max(dot(normal, to_light), 0.0) / (4.0 * straight * straight);
}

// The light that a surface sends toward the eye, from a light of that colour in that direction.
vec3 tarn_reflect_light(tarn_surface surface, vec3 to_light, vec3 light)
{
    vec3 to_eye = -normalize(surface.position);
    float facing = dot(surface.normal, to_light);
    float behind = max(-dot(to_eye, to_light), 0.0);
    float through = surface.translucency * (0.6 * max(0.3 - facing, 0.0) + 0.6 * behind * behind * behind);
    float highlight = tarn_highlight(surface.normal, to_light, to_eye, surface.roughness);
    return light * (surface.albedo * (max(facing, 0.0) + through) +
                    highlight * (1.0 - surface.roughness * surface.roughness));
}

#include "tarn/hooks/backdrop"
