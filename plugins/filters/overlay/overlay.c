/* The `overlay` filter: sets one mountain, plateau, volcano or stamp into the ground. */
#include <tarn/interpolate.h>

#include "landforms.h"
#include "survey.h"

typedef struct {
    tarn_input in, mask;
    int32_t shape;
    double position[2];
    double radius, height, rotation;
    int32_t blend;
    double roughness, top, depth;
    tarn_input stamp;
    double stamp_position[2];
    double stamp_radius, stamp_height, fade;
} overlay;

enum { MOUNTAIN, PLATEAU, VOLCANO };
static const char *const shapes[] = {"mountain", "plateau", "volcano", NULL};
static const double usual_tops[] = {[MOUNTAIN] = 0, [PLATEAU] = 0.5, [VOLCANO] = 0.12};

enum { ADD, REPLACE, MAX, MIN };
static const char *const blends[] = {"add", "replace", "max", "min", NULL};

enum { HEIGHT, MASK };

typedef struct {
    landform form;
    double cosine, sine;
    double stamp_radius, stamp_scale;
} placement;

static const tarn_param params[] = {
    TARN_INPUT(overlay, in, .required = true, .help = "The ground"),
    TARN_INPUT(overlay, mask, .help = "Fades the effect: none at 0, all at 1"),
    TARN_CHOICE(overlay, shape, .choices = shapes, .help = "The landform, when there is no `stamp`"),
    TARN_VECTOR(overlay, position, .min = -1e9, .max = 1e9, .unit = "m",
                .help = "The centre, east and south"),
    TARN_NUMBER(overlay, radius, .fallback = 1000, .min = 0.01, .max = 1e6, .unit = "m",
                .help = "From this far out the ground is untouched"),
    TARN_NUMBER(overlay, height, .fallback = 500, .min = -1e6, .max = 1e6, .unit = "m",
                .help =
                    "The height of the top: above the ground for `add`, and above 0 for the other blends"),
    TARN_NUMBER(overlay, rotation, .min = -360, .max = 360, .unit = "degrees", .help = "Turns it clockwise"),
    TARN_CHOICE(overlay, blend, .choices = blends,
                .help =
                    "Add to the ground, or take its place: always, only where higher, or only where lower"),
    TARN_NUMBER(overlay, roughness, .fallback = 0.7, .max = 1, .help = "At 0 a landform is round and smooth"),
    TARN_NUMBER(overlay, top, .optional = true, .min = 0.01, .max = 0.9,
                .help =
                    "The share of the radius that is a plateau's top (0.5) or a volcano's caldera (0.12)"),
    TARN_NUMBER(overlay, depth, .fallback = 0.2, .max = 1,
                .help = "The caldera's depth, as a share of the height"),
    TARN_INPUT(overlay, stamp, .help = "Any node to use as the shape; for a file, an `image` or `dem` node"),
    TARN_VECTOR(overlay, stamp_position, .min = -1e9, .max = 1e9, .unit = "m",
                .help = "The place in the stamp that comes to lie at `position`"),
    TARN_NUMBER(overlay, stamp_radius, .optional = true, .min = 0.01, .max = 1e6, .unit = "m",
                .help = "The distance in the stamp that becomes `radius`; unscaled if left out"),
    TARN_NUMBER(overlay, stamp_height, .optional = true, .min = 1e-6, .max = 1e6,
                .help = "The stamp's value that becomes `height`; 1 for a mask, else unscaled if left out"),
    TARN_NUMBER(overlay, fade, .fallback = 0.3, .max = 1,
                .help = "The share of the radius over which a stamp fades out"),
    {0},
};

static const tarn_port outputs[] = {
    {"height", TARN_HEIGHT, .help = "The ground with the overlay"},
    {"mask", TARN_MASK, .help = "1 at a landform's top or within a stamp, falling to 0 at the rim"},
    {0},
};

static tarn_status prepare(const tarn_call *call, tarn_setup *setup)
{
    const overlay *self = call->params;
    placement *place = tarn_keep(call, sizeof *place);
    if (!place) {
        return TARN_NO_MEMORY;
    }
    setup->state = place;
    double top = tarn_is_set(self->top) ? self->top : usual_tops[self->shape];
    place->form = (landform){call->seed, self->roughness, top, self->depth};
    place->cosine = tarn_cos(tarn_radians(self->rotation));
    place->sine = tarn_sin(tarn_radians(self->rotation));
    if (!self->stamp) {
        return TARN_OK;
    }
    const tarn_link *stamp = call->inputs[self->stamp];
    place->stamp_radius = tarn_is_set(self->stamp_radius) ? self->stamp_radius : self->radius;
    place->stamp_scale = stamp->meaning == TARN_MASK ? self->height : 1;
    if (tarn_is_set(self->stamp_height)) {
        place->stamp_scale = self->height / self->stamp_height;
    }
    setup->reach = TARN_REGIONAL;
    return TARN_OK;
}

/* Where a position lies in the overlay's own frame, in which its radius is 1. */
static void to_frame(const tarn_call *call, double x, double y, double frame[2])
{
    const overlay *self = call->params;
    const placement *place = call->state;
    double east = (x - self->position[0]) / self->radius;
    double south = (y - self->position[1]) / self->radius;
    frame[0] = place->cosine * east + place->sine * south;
    frame[1] = place->cosine * south - place->sine * east;
}

static double to_stamp(const tarn_call *call, const double frame[2], size_t direction)
{
    const overlay *self = call->params;
    const placement *place = call->state;
    return self->stamp_position[direction] + place->stamp_radius * frame[direction];
}

/* Asks for the part of the stamp that falls on the region, on the level that matches its scale. */
static void need_stamp(const tarn_call *call, tarn_needs *needs)
{
    const overlay *self = call->params;
    const placement *place = call->state;
    area square = area_around(self->position[0], self->position[1], self->radius);
    tarn_region part = samples_within(call, needs->region, square);
    if (part.width == 0) {
        return;
    }
    area covered = area_of(call, part, 0);
    area bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++) {
        double frame[2];
        to_frame(call, corner % 2 ? covered.east : covered.west, corner / 2 ? covered.south : covered.north,
                 frame);
        frame[0] = tarn_clamp(frame[0], -1, 1);
        frame[1] = tarn_clamp(frame[1], -1, 1);
        double x = to_stamp(call, frame, 0);
        double y = to_stamp(call, frame, 1);
        bounds =
            (area){fmin(bounds.west, x), fmin(bounds.north, y), fmax(bounds.east, x), fmax(bounds.south, y)};
    }
    double spacing = tarn_spacing(call, part.level) * (place->stamp_radius / self->radius);
    tarn_need(needs, self->stamp, survey_region(call, bounds, survey_level(call, spacing, 0)));
}

static void declare_needs(const tarn_call *call, tarn_needs *needs)
{
    const overlay *self = call->params;
    tarn_need(needs, self->in, needs->region);
    tarn_need(needs, self->mask, needs->region);
    if (self->stamp) {
        need_stamp(call, needs);
    }
}

/* What the overlay asks for at one place: a height, and how much of it. */
typedef struct {
    double height, share;
} mark;

static mark mark_at(const tarn_call *call, const tarn_field *stamp, double x, double y)
{
    static double (*const forms[])(const landform *, double, double) = {
        [MOUNTAIN] = mountain_at, [PLATEAU] = plateau_at, [VOLCANO] = volcano_at};
    const overlay *self = call->params;
    const placement *place = call->state;
    if (fabs(x - self->position[0]) >= self->radius || fabs(y - self->position[1]) >= self->radius) {
        return (mark){0, 0};
    }
    double frame[2];
    to_frame(call, x, y, frame);
    double out_squared = frame[0] * frame[0] + frame[1] * frame[1];
    if (out_squared >= 1 || (self->stamp && !stamp)) {
        return (mark){0, 0};
    }
    if (!self->stamp) {
        return (mark){self->height, tarn_clamp(forms[self->shape](&place->form, frame[0], frame[1]), 0, 1)};
    }
    double value = survey_cubic(call, stamp, to_stamp(call, frame, 0), to_stamp(call, frame, 1));
    return (mark){place->stamp_scale * value, 1 - tarn_smoothstep(1 - self->fade, 1, sqrt(out_squared))};
}

static double blend(int32_t mode, double ground, mark made)
{
    double target = mode == ADD   ? ground + made.height
                    : mode == MAX ? fmax(ground, made.height)
                    : mode == MIN ? fmin(ground, made.height)
                                  : made.height;
    return tarn_lerp(ground, target, made.share);
}

/* A run of samples. `mask` and either output may be NULL. */
typedef struct {
    const float *ground, *mask;
    float *heights, *shares;
} run;

static void put(const overlay *self, const run *samples, size_t i, mark made)
{
    if (samples->mask) {
        made.share *= tarn_clamp(samples->mask[i], 0, 1);
    }
    if (samples->heights) {
        samples->heights[i] = (float)blend(self->blend, samples->ground[i], made);
    }
    if (samples->shares) {
        samples->shares[i] = (float)made.share;
    }
}

static tarn_status at_points(const tarn_call *call, const tarn_points *points)
{
    const overlay *self = call->params;
    run samples = {points->in[self->in], self->mask ? points->in[self->mask] : NULL, points->out[HEIGHT],
                   points->out[MASK]};
    for (size_t i = 0; i < points->count; i++) {
        put(self, &samples, i, mark_at(call, NULL, points->x[i], points->y[i]));
    }
    return TARN_OK;
}

static float *row_of(const tarn_field *field, int32_t row)
{
    return field ? tarn_field_row(field, 0, row) : NULL;
}

static tarn_status overlay_block(const tarn_call *call, const tarn_block *block)
{
    const overlay *self = call->params;
    tarn_region region = block->region;
    bool has_stamp = self->stamp && block->source_count > (self->mask ? 2U : 1U);
    const tarn_field *stamp = has_stamp ? block->sources[block->source_count - 1]->field : NULL;
    for (int32_t row = 0; row < region.height && !tarn_cancelled(call); row++) {
        run samples = {row_of(block->inputs[self->in], row), row_of(block->inputs[self->mask], row),
                       row_of(block->outputs[HEIGHT], row), row_of(block->outputs[MASK], row)};
        double y = tarn_position(call, region.y + row, region.level);
        for (int32_t i = 0; i < region.width; i++) {
            double x = tarn_position(call, region.x + i, region.level);
            put(self, &samples, (size_t)i, mark_at(call, stamp, x, y));
        }
    }
    return tarn_cancelled(call) ? TARN_CANCELLED : TARN_OK;
}

TARN_PLUGIN(
    TARN_NODE(overlay, .kind = TARN_FILTER,
              .help = "Sets a mountain, a plateau, a volcano or a stamp into the ground, with no seam",
              .params = params, .outputs = outputs, .prepare = prepare, .needs = declare_needs,
              .points = at_points, .block = overlay_block));
