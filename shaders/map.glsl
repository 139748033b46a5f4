// Paints the picture, or a strip of it, with a field, seen from straight above.

uniform sampler2DArray self_samples;
uniform vec4 self_window;   // the texture's coordinates at the strip's north-west corner, and across it
uniform vec2 self_levels;   // the values that are black and white
uniform float self_metres;  // across a pixel
uniform int self_style, self_channels;
uniform float self_contour_step;
uniform vec2 self_columns;  // the strip's first pixel and its width

const int self_GREY = 0;
const int self_TERRAIN = 1;

float self_read(vec2 pixel, int channel)
{
    vec2 point = self_window.xy + self_window.zw * vec2((pixel.x - self_columns.x) / self_columns.y,
                                                        1.0 - pixel.y / tarn_size.y);
    return textureLod(self_samples, vec3(point, channel), 0.0).x;
}

// An atlas's tints in sRGB, each with the share of the range at which it lies.
vec3 self_tint(float share)
{
    const vec4 stops[] = {
        vec4(0.05, 0.13, 0.30, 0.0),   vec4(0.11, 0.33, 0.53, 0.28), vec4(0.33, 0.62, 0.71, 0.398),
        vec4(0.84, 0.79, 0.60, 0.402), vec4(0.44, 0.60, 0.32, 0.44), vec4(0.24, 0.43, 0.24, 0.58),
        vec4(0.55, 0.49, 0.35, 0.7),   vec4(0.52, 0.48, 0.46, 0.8),  vec4(0.97, 0.97, 0.98, 0.88),
    };
    vec3 tint = stops[0].rgb;
    for (int i = 1; i < stops.length(); i++) {
        tint = mix(tint, stops[i].rgb,
                   clamp((share - stops[i - 1].w) / (stops[i].w - stops[i - 1].w), 0.0, 1.0));
    }
    return tint;
}

// 1 on a contour. Lines keep their width in pixels, and fade where they would crowd.
float self_line(float height, float change, float interval, float width)
{
    float pixels = abs(fract(height / interval + 0.5) - 0.5) * interval / max(change, 1e-20);
    return change > 0.0 ? clamp(width - pixels, 0.0, 1.0) * smoothstep(1.5, 4.0, interval / change) : 0.0;
}

void self_picture(inout vec3 colour, vec2 pixel)
{
    if (pixel.x < self_columns.x || pixel.x > self_columns.x + self_columns.y) {
        return;
    }
    float span = max(self_levels.y - self_levels.x, 1e-20);
    float height = self_read(pixel, 0);
    float share = (height - self_levels.x) / span;
    if (self_channels != 1) {
        vec3 channels = vec3(height, self_read(pixel, 1), self_channels > 2 ? self_read(pixel, 2) : 0.0);
        colour = pow(clamp(channels, 0.0, 1.0), vec3(self_channels == 4 ? 1.0 / 2.2 : 1.0));
        return;
    }
    if (self_style == self_GREY) {
        colour = vec3(share);
        return;
    }
    vec2 change = 0.5 * vec2(self_read(pixel + vec2(1, 0), 0) - self_read(pixel - vec2(1, 0), 0),
                             self_read(pixel - vec2(0, 1), 0) - self_read(pixel + vec2(0, 1), 0));
    vec3 normal = normalize(vec3(-change / self_metres, 1.0));
    float shade = dot(normal, vec3(-0.5, -0.5, 0.7071)) - 0.7071;
    if (self_style == self_TERRAIN) {
        colour = self_tint(share) * (1.0 + shade * (share > 0.4 ? 0.75 : 0.15));
        return;
    }
    colour = mix(vec3(0.96, 0.94, 0.88), self_tint(share), 0.25) * (1.0 + 0.15 * shade);
    float thin = self_line(height, length(change), self_contour_step, 0.9);
    float bold = self_line(height, length(change), 5.0 * self_contour_step, 1.4);
    colour = mix(colour, vec3(0.42, 0.26, 0.13), max(0.65 * thin, bold));
}
