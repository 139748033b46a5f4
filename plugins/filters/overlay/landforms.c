/* A mountain, a plateau and a volcano. The bare numbers here are proportions, chosen by eye. */
#include "landforms.h"

#include <tarn/interpolate.h>
#include <tarn/noise.h>

/* Each use of noise has a seed of its own. */
enum { BEND_EAST, BEND_SOUTH, SPURS, CRAGS, OUTLINE, NOTCHES, LEDGE, GULLIES, RIM };

enum { CRAG_OCTAVES = 8 };

/* A place by its distance and direction from the centre. */
typedef struct {
    double out;
    double east, south; /* of unit length */
} polar;

static polar polar_of(double x, double y)
{
    double out = sqrt(x * x + y * y);
    return out > 0 ? (polar){out, x / out, y / out} : (polar){0, 1, 0};
}

static double fractal(const landform *form, int use, double x, double y, double frequency, int32_t octaves)
{
    return tarn_fbm2(tarn_random1(form->seed, use), x * frequency + 0.37, y * frequency + 0.61, octaves);
}

/* Noise that is drawn out along the lines from the centre, as spurs and gullies are. */
static double radial(const landform *form, int use, polar place, double frequency, int32_t octaves)
{
    return fractal(form, use, place.east, place.south, frequency * (1 + 0.6 * place.out), octaves);
}

/* Moves a place aside so that no line stays straight; the centre stays where it is. */
static polar bend(const landform *form, double x, double y, double amount)
{
    double reach = amount * form->roughness * tarn_smoothstep(0, 0.5, sqrt(x * x + y * y));
    return polar_of(x + reach * fractal(form, BEND_EAST, x, y, 2.2, 3),
                    y + reach * fractal(form, BEND_SOUTH, x, y, 2.2, 3));
}

static double rim_fade(double x, double y)
{
    return tarn_smoothstep(1, 0.8, sqrt(x * x + y * y));
}

/* From 0 on sharp crests to about 1 in the hollows between them, where the finer octaves die away. */
static double hollows(const landform *form, double x, double y)
{
    uint64_t seed = tarn_random1(form->seed, CRAGS);
    double sum = 0;
    double strength = 0.55;
    for (int octave = 0; octave < CRAG_OCTAVES; octave++) {
        double turned = 1.62 * x - 1.2 * y + 0.37;
        y = 1.2 * x + 1.62 * y + 0.61;
        x = turned;
        double crest = 1 - fmin(1.4 * fabs(tarn_noise2(tarn_random1(seed, octave), x, y)), 1);
        sum += strength * (1 - crest * crest);
        strength *= 0.34 + 0.22 * crest;
    }
    return sum;
}

/* 1 at the centre and 0 from `radius` on. */
static double cone(double out, double radius)
{
    return fmax(1 - out / radius, 0);
}

double mountain_at(const landform *form, double x, double y)
{
    polar place = bend(form, x, y, 0.28);
    double off_spur = fmin(1.8 * fabs(radial(form, SPURS, place, 0.8, 1)), 1);
    double inside = cone(place.out, 1.05 - 0.4 * form->roughness * off_spur);
    double massif = inside * inside * (1.2 - 0.1 * inside) / (inside + 0.1) * (0.55 + 0.45 * inside);
    double carved = form->roughness * hollows(form, 1.2 * x, 1.2 * y) * (1 - cone(place.out, 0.1));
    return massif * fmax(1 - carved * (0.9 - 0.6 * massif), 0) * rim_fade(x, y);
}

/* Two cliffs with a ledge between them follow every notch of the brink; the talus follows only its bays. */
double plateau_at(const landform *form, double x, double y)
{
    polar place = polar_of(x, y);
    double play = form->roughness * fmin(form->top, 1 - form->top);
    double bays = form->top + 0.8 * play * radial(form, OUTLINE, place, 0.9, 3);
    double notches = 0.17 * play * fractal(form, NOTCHES, x, y, 9, 4);
    double width = 0.8 * (1 - form->top);
    double down = (place.out - bays) / width; /* about 0 at the brink and 1 at the foot */
    down -= notches / width * tarn_smoothstep(0.55, 0.1, down);
    double within_rim = tarn_smoothstep(1, 0.75 + 0.25 * form->top, place.out);
    if (down <= 0) {
        return within_rim;
    }
    double ledge = 0.14 + 0.12 * form->roughness * fractal(form, LEDGE, x, y, 5, 3);
    double cliffs = 0.28 * tarn_smoothstep(0.05, 0, down) + 0.18 * tarn_smoothstep(ledge + 0.04, ledge, down);
    double gully = fabs(radial(form, GULLIES, bend(form, x, y, 0.1), 7, 3));
    double wear = 0.22 * form->roughness * gully * tarn_smoothstep(0, 0.4, down);
    return (cliffs + 0.54 * cone(down, 1) * cone(down, 1) * (1 - wear)) * within_rim;
}

double volcano_at(const landform *form, double x, double y)
{
    polar place = bend(form, x, y, 0.1);
    double rim = form->top * (1 + 0.25 * form->roughness * radial(form, RIM, place, 1.2, 4));
    double down = tarn_clamp((place.out - rim) / fmax(1 - rim, 0.01), 0, 1);
    double flanks = 0.62 * cone(down, 1) * cone(down, 1) + 0.38 * cone(down, 0.5) * cone(down, 0.5);
    double caldera = form->depth * tarn_smoothstep(1.02 * rim, 0.5 * rim, place.out);
    double floor_cone = 0.2 * form->depth * cone(place.out, 0.35 * rim);

    double gully = 1 - fmin(2.5 * fabs(radial(form, GULLIES, place, 4, 3)), 1);
    double wear = 0.1 * gully * tarn_smoothstep(0, 0.25, down) + 0.12 * hollows(form, 2 * x, 2 * y);
    return (flanks - caldera + floor_cone) * (1 - form->roughness * wear) * rim_fade(x, y);
}
