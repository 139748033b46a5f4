// The ground under woods: shaded litter near by, and beyond the last trees the colour of their crowns.

uniform sampler2DArray self_cover_map;
uniform float self_range;

const vec3 self_LITTER = vec3(0.042, 0.042, 0.018);
const vec3 self_CROWNS = vec3(0.032, 0.056, 0.017);

void self_surface(inout tarn_surface surface)
{
#ifdef self_has_cover
    if (surface.ground) {
        float cover =
            smoothstep(0.05, 0.8, tarn_page_read(self_cover_map, tarn_pages_at(surface.position.xz)).x);
        float away = length(surface.position.xz);
        float last = smoothstep(0.8, 1.0, away / self_range);
        float mottle = 0.6 + 5.0 * min(surface.albedo.g, 0.25);
        vec3 floor_colour =
            mix(self_LITTER * mottle * mix(1.0, 0.5, smoothstep(50.0, 600.0, away)), self_CROWNS, last);
        surface.albedo = mix(surface.albedo, floor_colour, cover);
        surface.sky *= 1.0 - 0.4 * cover * (1.0 - last);
    }
#endif
}
