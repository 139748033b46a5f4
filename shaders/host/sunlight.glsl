// How much of the sun and of the sky the ground leaves to each pixel, by marching over the pages. So
// shadows reach as far as the ground does, and are as fine as its shading.
#include "host/screen.glsl"
#include "tarn/ground.glsl"

uniform sampler2D tarn_depth;
uniform usampler2D tarn_surfaces;

const int SUN_STEPS = TARN_QUALITY == 2 ? 40 : TARN_QUALITY == 1 ? 28 : 12;
const int SKY_SLICES = 2 * TARN_QUALITY;
const int SKY_STEPS = 4;
const float PENUMBRA = 0.022; // radians; wider than the sun, as haze makes it
const float SHADOW_REACH = 20000.0;

// The farther a sample is from the point that it may shade, the coarser it can be.
float height_at(vec2 place, float spacing)
{
    int level = int(clamp(log2(spacing / tarn_cell), tarn_page_level(place), tarn_detail.w));
    return tarn_page_read(tarn_heights, tarn_page_at(place, level)).x;
}

float sun_share(vec3 start, float spacing, float dither)
{
    float level_part = length(tarn_sun_direction.xz);
    float rise = tarn_sun_direction.y / max(level_part, 1e-3);
    vec2 toward = tarn_sun_direction.xz / max(level_part, 1e-3);
    float first = 1.5 * spacing;
    float last =
        min((tarn_ceiling - start.y) / max(rise - PENUMBRA, 1e-3), max(SHADOW_REACH, 64.0 * spacing));
    if (last <= first) {
        return 1.0;
    }
    float growth = pow(last / first, 1.0 / float(SUN_STEPS));
    float along = first * mix(1.0, growth, dither);
    float clearance = 1.0;
    for (int i = 0; i < SUN_STEPS && clearance > -PENUMBRA; i++) {
        float height = height_at(start.xz + toward * along, along / 64.0);
        clearance = min(clearance, (rise - (height - start.y) / along) * level_part * level_part);
        along *= growth;
    }
    return smoothstep(-PENUMBRA, PENUMBRA, clearance);
}

// The horizon in a few directions, which turn from pixel to pixel and from frame to frame. Only what
// rises above the ground's own plane counts, since the normal already allows for the rest.
float sky_share(vec3 start, vec3 normal, float spacing, float dither)
{
    float hidden = 0.0;
    for (int slice = 0; slice < SKY_SLICES; slice++) {
        float turn = 6.2831853 * (float(slice) + dither) / float(max(SKY_SLICES, 1));
        vec2 toward = vec2(cos(turn), sin(turn));
        float own = max(-dot(normal.xz, toward) / max(normal.y, 0.05), 0.0);
        float steepest = own;
        float along = spacing * (2.0 + 4.0 * fract(dither * 7.0));
        for (int i = 0; i < SKY_STEPS; i++) {
            steepest = max(steepest, (height_at(start.xz + toward * along, along / 16.0) - start.y) / along);
            along *= 3.5;
        }
        hidden += steepest * inversesqrt(1.0 + steepest * steepest) - own * inversesqrt(1.0 + own * own);
    }
    return max(1.0 - hidden / float(max(SKY_SLICES, 1)), 0.25);
}

// The sun's share, the sky's, and the logarithm of the distance, by which `shade` picks among neighbours.
vec4 pixel_value(ivec2 pixel)
{
    ivec2 fine = min(pixel * SUNLIGHT_DIVISOR + SUNLIGHT_DIVISOR / 2, ivec2(tarn_size) - 1);
    float depth = texelFetch(tarn_depth, fine, 0).x;
    if (depth == 0.0) {
        return vec4(1.0, 1.0, 0.0, 0.0);
    }
    vec3 start = pixel_ray(fine) * (tarn_near / depth);
    float dither = TARN_QUALITY > 0 ? tarn_dither(vec2(pixel)) : 0.5;

    // The pages are finer than the mesh, so the march starts from their idea of the ground.
    tarn_page page = tarn_page_at(start.xz);
    float ground = tarn_page_read(tarn_heights, page).x;
    bool on_ground = texelFetch(tarn_surfaces, fine, 0).y == 0u;
    start.y = (on_ground ? ground : max(ground, start.y + tarn_altitude)) + 0.08 * page.spacing;

    vec3 normal = tarn_page_normal(tarn_pages(page, page, 0.0)).xyz;
    return vec4(sun_share(start, page.spacing, dither), sky_share(start, normal, page.spacing, dither),
                -log2(depth) / 24.0, 0.0);
}
