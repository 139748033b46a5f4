// Relief finer than the graph's samples: noise in space, so that it does not stretch on cliffs. It takes
// the octaves from a few pixels upward, and so holds as much at arm's length as across a valley.

struct terrain_detail {
    vec3 rolling;  // the slope of smooth swells
    vec3 broken;   // the slope of creased ones
    float patches; // about -1 to 1, mostly from the larger octaves
    float grain;   // the same from the smaller
    float crevice; // 0 to 1 in the creases
};

const int TERRAIN_OCTAVES = TARN_QUALITY == 2 ? 9 : TARN_QUALITY == 1 ? 7 : 2;
const int TERRAIN_STRIDE = TARN_QUALITY == 0 ? 2 : 1; // powers of two from one octave to the next
const float TERRAIN_FINEST = -4.0;                    // powers of two; a bump is a third of that in metres
const float TERRAIN_COARSEST = 9.0;

// Three times a rotation. Being whole numbers, it keeps the noise's period.
const mat3 TERRAIN_TURN = mat3(2, -1, 2, 2, 2, -1, -1, 2, 2);

terrain_detail terrain_find_detail(vec3 position, float footprint)
{
    terrain_detail detail = terrain_detail(vec3(0.0), vec3(0.0), 0.0, 0.0, 0.0);
    float finest = max(log2(footprint * 4.5), TERRAIN_FINEST) / float(TERRAIN_STRIDE);
    float largest_bump = log2(tarn_cell * 12.0);
    for (int octave = 0; octave < TERRAIN_OCTAVES; octave++) {
        int power = (int(floor(finest)) + 1 + octave) * TERRAIN_STRIDE;
        if (float(power) > TERRAIN_COARSEST) {
            break;
        }
        float weight = octave == 0 ? 1.0 - fract(finest) : octave == TERRAIN_OCTAVES - 1 ? fract(finest) : 1.0;
        vec3 point = TERRAIN_TURN * tarn_wrap(position, 1 << power + 8) * exp2(-float(power));
        vec4 noise = tarn_noise_slope(point + 17.3 * float(power));
        vec3 slope = noise.xyz * TERRAIN_TURN / 3.0;

        // The graph's own relief takes over above a few cells.
        float bump = weight * clamp(0.35 + 0.4 * (largest_bump - float(power)), 0.15, 1.0);
        float large = smoothstep(-1.0, 7.0, float(power));
        detail.rolling += bump * slope;
        detail.broken += bump * slope * clamp(noise.w * 8.0, -1.0, 1.0);
        detail.patches += weight * noise.w * (0.2 + 0.6 * large);
        detail.grain += weight * noise.w * (0.8 - 0.5 * large);
        detail.crevice += bump * max(0.3 - 2.0 * abs(noise.w), 0.0);
    }
    return detail;
}
