// The look of the ground: which materials lie where, and what each is like from near and far.
#include "terrain/detail.glsl"

uniform vec3 self_grass, self_rock, self_snow, self_sand, self_soil;
uniform float self_snow_line, self_grass_line, self_cliff, self_detail;
uniform sampler2DArray self_colour, self_splat, self_more_splat;
uniform mat4 self_materials[4]; // from layers 0-3 and 4-7 to `hard`, then from both to `soft`

// Shares that sum to one.
struct self_mix {
    vec4 hard; // rock, scree, snow, sand
    vec4 soft; // grass, scrub, soil, unused
};

void self_lay(inout self_mix ground, vec4 hard, vec4 soft, float share)
{
    ground.hard = mix(ground.hard, hard, share);
    ground.soft = mix(ground.soft, soft, share);
}

// Left out, the lines follow the world's relief, so that hills stay green and mountains get snow.
vec2 self_lines()
{
    float low = max(tarn_relief.x, tarn_sea_level);
    float relief = max(tarn_relief.y - low, 0.0);
    float snow = low + max(0.68 * relief, 750.0);
#ifdef self_has_snow_line
    snow = self_snow_line;
#endif
    float grass = mix(low, snow, 0.72);
#ifdef self_has_grass_line
    grass = self_grass_line;
#endif
    return vec2(grass, snow);
}

self_mix self_by_shape(tarn_surface surface, terrain_detail detail, float region, float spacing)
{
    vec2 lines = self_lines();
    float height = surface.position.y + tarn_altitude;
    float band = max(0.12 * abs(lines.y - max(tarn_relief.x, tarn_sea_level)), 10.0);
    float above_grass = (height - lines.x) / band + 0.9 * region + 0.5 * detail.patches;
    float above_snow = (height - lines.y) / band + 0.5 * region + 0.3 * detail.patches;

    // Coarse samples flatten slopes, so they are read as a little steeper. This is in degrees.
    float slope = 57.3 * length(surface.normal.xz) * (1.0 + 0.3 * (1.0 - surface.normal.y));
    slope *= 1.0 + 0.045 * clamp(log2(spacing / 4.0), 0.0, 5.0);
    float steep = slope - self_cliff + 5.0 * detail.patches + 2.0 * detail.grain - 9.0 * surface.hollow;

    self_mix ground = self_mix(vec4(0.0), vec4(1.0, 0.0, 0.0, 0.0));
    float scrub = region + 0.55 * detail.patches + 0.5 * surface.hollow + 0.025 * min(slope - 14.0, 10.0);
    self_lay(ground, vec4(0.0), vec4(0, 1, 0, 0), smoothstep(-0.1, 0.3, scrub - max(0.35 * above_grass + 0.7, 0.0)));
    self_lay(ground, vec4(0.0), vec4(0, 0, 1, 0), 0.6 * smoothstep(-7.0, 1.0, steep));
    self_lay(ground, vec4(0, 1, 0, 0), vec4(0.0), smoothstep(-0.3, 0.9, above_grass + 1.6 * surface.hollow));
    float shore = height - tarn_sea_level + 1.2 * detail.patches + 2.5 * region;
    self_lay(ground, vec4(0, 0, 0, 1), vec4(0.0), 1.0 - smoothstep(2.5, 4.5, shore));
    self_lay(ground, vec4(1, 0, 0, 0), vec4(0.0), smoothstep(-1.5, 2.0, steep + 3.5 * clamp(above_grass + 0.5, 0.0, 2.5)));

    // Snow stays in gullies and on slopes that face north, and slides off what is steep.
    float lies = above_snow + 2.2 * surface.hollow - 1.1 * surface.normal.z;
    float slides = smoothstep(-2.0, 2.0, steep + 4.0 - 3.5 * clamp(lies, 0.0, 3.0));
    self_lay(ground, vec4(0, 0, 1, 0), vec4(0.0), smoothstep(-0.12, 0.12, lies) * (1.0 - slides));
    return ground;
}

// Each material gets its own share of the noise, and the strongest wins, which makes edges crisp.
self_mix self_by_splat(tarn_pages pages, terrain_detail detail)
{
    vec4 layers = tarn_page_read(self_splat, pages);
    vec4 more = tarn_page_read(self_more_splat, pages);
    vec4 hard = self_materials[0] * layers + self_materials[1] * more;
    vec4 soft = self_materials[2] * layers + self_materials[3] * more;
    float noise = 0.55 * detail.grain + 0.3 * detail.patches;
    hard *= exp2(noise * vec4(1.6, 0.6, -1.2, -0.4));
    soft *= exp2(noise * vec4(-0.6, 0.8, 0.2, 0.0));
    hard *= hard * hard;
    soft *= soft * soft;
    float sum = dot(hard + soft, vec4(1.0)) + 1e-9;
    return self_mix(hard / sum, soft / sum);
}

// Beds of rock, tilted and bent, from -1 to 1; they fade before they get finer than a pixel.
float self_strata(tarn_surface surface, terrain_detail detail, float region)
{
    float through = surface.position.y + tarn_altitude + 90.0 * region + 2.5 * detail.patches;
    float beds = tarn_noise(vec2(through / 23.0, 3.0 * region + 0.5));
#if TARN_QUALITY > 0
    beds += 0.7 * tarn_noise(vec2(through / 3.1, 9.0 * region + 0.5)) * smoothstep(2.0, 0.5, surface.footprint);
#endif
    return beds * smoothstep(16.0, 4.0, surface.footprint);
}

vec3 self_albedo(self_mix ground, tarn_surface surface, terrain_detail detail, float region)
{
    float dry = clamp(0.35 - 0.5 * region + 0.3 * detail.patches - 0.6 * surface.hollow + 0.3 * surface.normal.z, 0.0, 1.0);
    dry = mix(dry, 1.0, 0.6 * smoothstep(-400.0, 100.0, surface.position.y + tarn_altitude - self_lines().x));
    vec3 grass = self_grass * mix(vec3(0.72, 0.92, 0.8), vec3(1.55, 1.2, 1.15), dry) * (1.0 + 0.3 * detail.grain);
    vec3 scrub = self_grass * vec3(0.36, 0.46, 0.52) * (1.0 + 0.55 * detail.grain);
    float beds = self_strata(surface, detail, region);
    vec3 rock = self_rock * (1.0 + vec3(0.2, 0.1, 0.0) * (detail.patches + region)) * (1.0 + 0.24 * beds + 0.2 * detail.grain);
    rock *= 1.0 - 0.6 * min(detail.crevice, 1.0);
    vec3 scree = self_rock * vec3(1.32, 1.28, 1.2) * (1.0 + 0.28 * detail.grain + 0.12 * detail.patches);
    vec3 sand = self_sand * (1.0 + 0.06 * detail.grain + 0.06 * detail.patches);
    vec3 soil = self_soil * (1.0 + 0.3 * detail.grain);
    return mat4x3(rock, scree, self_snow, sand) * ground.hard + mat3(grass, scrub, soil) * ground.soft.xyz;
}

void self_surface(inout tarn_surface surface)
{
    if (!surface.ground) {
        return;
    }
    float facing = abs(dot(surface.normal, normalize(surface.position)));
    terrain_detail detail = terrain_find_detail(surface.position, surface.footprint * inversesqrt(max(facing, 0.1)));
    vec2 place = tarn_wrap(surface.position, 1 << 18).xz;
    float region = tarn_noise(mat2(1, 1, -1, 1) * place / 1024.0);
    tarn_pages pages = tarn_pages_at(surface.position.xz);
#ifdef self_has_splat
    self_mix ground = self_by_splat(pages, detail);
#else
    self_mix ground = self_by_shape(surface, detail, region, mix(pages.fine.spacing, pages.coarse.spacing, pages.blend));
#endif

#ifdef self_has_colour
    float mottle = 1.0 - 0.85 * ground.hard.z;
    surface.albedo = tarn_page_read(self_colour, pages).rgb * (1.0 + self_detail * mottle * (0.16 * detail.grain - 0.3 * ground.hard.x * detail.crevice));
#else
    surface.albedo = self_albedo(ground, surface, detail, region);
#endif
    surface.albedo = clamp(surface.albedo, 0.004, 0.95);

    float rolling = dot(ground.hard, vec4(0.1, 0.1, 0.028, 0.025)) + dot(ground.soft, vec4(0.075, 0.2, 0.09, 0.0));
    float broken = dot(ground.hard, vec4(0.17, 0.04, 0.0, 0.0));
    vec3 slope = self_detail * (rolling * detail.rolling + broken * detail.broken);
    surface.normal = normalize(surface.normal - slope + surface.normal * dot(slope, surface.normal));
    surface.roughness = dot(ground.hard, vec4(0.8, 0.9, 0.55, 0.85)) + dot(ground.soft, vec4(0.95));
    surface.translucency = 0.25 * ground.soft.x + 0.15 * ground.hard.z;
    surface.sky *= (1.0 - 0.3 * max(surface.hollow, 0.0)) * (1.0 - 0.4 * ground.hard.x * min(detail.crevice, 1.0));
}
