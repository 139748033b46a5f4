/* Droplets that run downhill, cut where they can carry more, and deposit where they slow. Within a
 * shower, heights are measured in sample spacings, so that a drop in height over one step is a slope. */
#include "rain.h"

#include <math.h>
#include <tarn/kernel.h>
#include <tarn/noise.h>

enum { BATCH = 64 };     /* droplets that step together */
enum { PLOT = 2 };       /* one droplet starts in each square of this many samples a side */
enum { PLACE_BITS = 8 }; /* of a position's fraction, which is exact wherever the grid starts */
enum { PLACE_ONE = 1 << PLACE_BITS };

static const float UNITS = 65536;       /* of the integer sums, to one sample spacing */
static const float MOST_CHANGE = 1;     /* by one step, which keeps the sums from overflowing */
static const float STEEPEST = 1000;     /* slopes are clamped to this */
static const float SPEED_KEPT = 0.75F;  /* of its square, at each step */
static const float CUTTING_RATE = 0.3F; /* of the spare capacity, at each step */
static const float NO_PIT_SHARE = 0.8F; /* of the way down to the lowest neighbour that a shower may cut */

typedef struct site {
    float height, east, south, strength; /* east and south are the slope */
} site;

typedef struct tally {
    int32_t change, visits;
} tally;

/* A shower's copy of the ground. Its outermost samples have no site. */
typedef struct ground {
    tarn_region region;
    site *sites;
    tally *tallies;
    float *changes;
} ground;

typedef struct batch {
    int32_t x[BATCH], y[BATCH];
    float east[BATCH], south[BATCH]; /* the heading */
    float height[BATCH], speed_squared[BATCH], sediment[BATCH];
    float alive[BATCH]; /* 1, or 0 once it has left the grid */
    site under[BATCH];
    float change[BATCH];
} batch;

static float bounded(float slope)
{
    return tarn_clampf(slope, -STEEPEST, STEEPEST);
}

/* Slopes are Scharr's, which point the same way however the land is turned on the grid. */
static void survey(const rain *shower, const ground *land)
{
    tarn_region region = land->region;
    ptrdiff_t row = shower->heights->row_stride;
    float per_metre = (float)(1 / shower->spacing);
    for (int32_t y = 1; y < region.height - 1; y++) {
        const float *at = tarn_field_at(shower->heights, 0, region.x, region.y + y);
        const float *strength =
            shower->strength ? tarn_field_at(shower->strength, 0, region.x, region.y + y) : NULL;
        site *sites = land->sites + (size_t)y * (size_t)region.width;
        for (int32_t x = 1; x < region.width - 1; x++) {
            float falling = at[x + row + 1] - at[x - row - 1];
            float rising = at[x - row + 1] - at[x + row - 1];
            float east = 10 * (at[x + 1] - at[x - 1]) + 3 * (falling + rising);
            float south = 10 * (at[x + row] - at[x - row]) + 3 * (falling - rising);
            sites[x] =
                (site){at[x] * per_metre, bounded(east * per_metre / 32), bounded(south * per_metre / 32),
                       strength ? tarn_clampf(strength[x], 0, 10) : 1};
        }
    }
    memset(land->tallies, 0, tarn_region_samples(region) * sizeof *land->tallies);
}

TARN_INLINE size_t index_of(const ground *land, int32_t x, int32_t y)
{
    return (size_t)(y >> PLACE_BITS) * (size_t)land->region.width + (size_t)(x >> PLACE_BITS);
}

TARN_INLINE float fraction_of(int32_t place)
{
    return (float)(place & (PLACE_ONE - 1)) * (1.0F / PLACE_ONE);
}

/* The four members of a site, interpolated at once. */
typedef float site_lanes __attribute__((vector_size(sizeof(site)), aligned(sizeof(float)), may_alias));

TARN_INLINE void look_down(const ground *land, batch *drops)
{
    for (int i = 0; i < BATCH; i++) {
        const site_lanes *north = (const site_lanes *)land->sites + index_of(land, drops->x[i], drops->y[i]);
        const site_lanes *south = north + land->region.width;
        float east = fraction_of(drops->x[i]);
        site_lanes upper = north[0] + (north[1] - north[0]) * east;
        site_lanes lower = south[0] + (south[1] - south[0]) * east;
        *(site_lanes *)&drops->under[i] = upper + (lower - upper) * fraction_of(drops->y[i]);
    }
}

/* Speeds each droplet up by the height that it has lost, and trades sediment with the ground. */
TARN_INLINE void trade_sediment(const rain *shower, batch *drops)
{
    float most = shower->capacity;
    float deposition = shower->deposition;
    for (int i = 0; i < BATCH; i++) {
        float fall = bounded(drops->height[i] - drops->under[i].height);
        float speed_squared = tarn_maxf(drops->speed_squared[i] * SPEED_KEPT + fall, 0);
        float slope = tarn_clampf(fall, 0, 1);
        float spare = most * drops->under[i].strength * slope * sqrtf(speed_squared) - drops->sediment[i];
        float taken = tarn_clampf(spare * (spare > 0 ? CUTTING_RATE : deposition), -MOST_CHANGE, MOST_CHANGE);
        drops->height[i] = drops->under[i].height;
        drops->speed_squared[i] = speed_squared;
        drops->sediment[i] += taken;
        drops->change[i] = -taken * drops->alive[i] * UNITS;
    }
}

/* Shares each change among the four samples around the droplet, so that it is centred on it. */
TARN_INLINE void leave_marks(const ground *land, const batch *drops)
{
    tally marks[4][BATCH];
    for (int corner = 0; corner < 4; corner++) {
        for (int i = 0; i < BATCH; i++) {
            float east = fraction_of(drops->x[i]);
            float south = fraction_of(drops->y[i]);
            float share = (corner & 1 ? east : 1 - east) * (corner & 2 ? south : 1 - south);
            marks[corner][i] =
                (tally){(int32_t)(drops->change[i] * share), (int32_t)(drops->alive[i] * share * UNITS)};
        }
    }
    for (int i = 0; i < BATCH; i++) {
        tally *north = land->tallies + index_of(land, drops->x[i], drops->y[i]);
        tally *corners[] = {north, north + 1, north + land->region.width, north + land->region.width + 1};
        for (int corner = 0; corner < 4; corner++) {
            corners[corner]->change += marks[corner][i].change;
            corners[corner]->visits += marks[corner][i].visits;
        }
    }
}

/* A droplet that would leave the grid is too far out to come back to where the result counts. */
TARN_INLINE void move_on(const rain *shower, const ground *land, batch *drops)
{
    float inertia = shower->inertia;
    int32_t east_edge = (land->region.width - 2) * PLACE_ONE;
    int32_t south_edge = (land->region.height - 2) * PLACE_ONE;
    for (int i = 0; i < BATCH; i++) {
        float momentum = inertia * drops->speed_squared[i];
        float east = drops->east[i] * momentum - drops->under[i].east * (1 - inertia);
        float south = drops->south[i] * momentum - drops->under[i].south * (1 - inertia);
        float scale = 1 / sqrtf(east * east + south * south + 1e-12F);
        drops->east[i] = east * scale;
        drops->south[i] = south * scale;
        int32_t x = drops->x[i] + (int32_t)(drops->east[i] * PLACE_ONE);
        int32_t y = drops->y[i] + (int32_t)(drops->south[i] * PLACE_ONE);
        bool inside = (x >= PLACE_ONE) & (x < east_edge) & (y >= PLACE_ONE) & (y < south_edge);
        drops->x[i] = inside ? x : PLACE_ONE;
        drops->y[i] = inside ? y : PLACE_ONE;
        drops->alive[i] *= inside ? 1.0F : 0.0F;
    }
}

TARN_INLINE void run_batch(const rain *shower, const ground *land, batch *drops)
{
    look_down(land, drops);
    for (int i = 0; i < BATCH; i++) {
        drops->height[i] = drops->under[i].height;
    }
    for (int step = 0; step < RAIN_STEPS; step++) {
        move_on(shower, land, drops);
        look_down(land, drops);
        trade_sediment(shower, drops);
        leave_marks(land, drops);
    }
}

TARN_FOR_EACH_SIMD(run_batch, (const rain *shower, const ground *land, batch *drops), (shower, land, drops));

/* Runs the droplets of one row of plots. */
static void run_row(const tarn_call *call, const rain *shower, const ground *land, int64_t row, uint64_t seed)
{
    tarn_region region = land->region;
    int64_t last = tarn_floor_divide(region.x + region.width - 1, PLOT);
    uint64_t row_seed = tarn_random1(seed, row);
    for (int64_t first = tarn_floor_divide(region.x, PLOT); first <= last; first += BATCH) {
        batch drops = {0};
        for (int i = 0; i < BATCH; i++) {
            uint64_t bits = tarn_random1(row_seed, first + i);
            int64_t x = ((first + i) * PLOT - region.x) * PLACE_ONE + (int64_t)(bits % (PLOT * PLACE_ONE));
            int64_t y = (row * PLOT - region.y) * PLACE_ONE + (int64_t)((bits >> 32U) % (PLOT * PLACE_ONE));
            bool inside = x >= PLACE_ONE && x < (region.width - 2) * PLACE_ONE && y >= PLACE_ONE &&
                          y < (region.height - 2) * PLACE_ONE;
            drops.x[i] = inside ? (int32_t)x : PLACE_ONE;
            drops.y[i] = inside ? (int32_t)y : PLACE_ONE;
            drops.alive[i] = inside;
        }
        run_batch_for[call->simd](shower, land, &drops);
    }
}

/* Droplets of one shower cannot see each other's work, so together they might dig a pit or pile up a
 * spike. This holds a change smoothly short of the lowest or the highest neighbour. */
static float held_back(float change, const float *at, ptrdiff_t row)
{
    static const float diagonal = 0.70710678F;
    float low = 0;
    float high = 0;
    for (int i = 0; i < 9; i++) {
        float rise = (at[(i / 3 - 1) * row + i % 3 - 1] - *at) * (i % 2 ? 1 : diagonal);
        low = tarn_minf(low, rise);
        high = tarn_maxf(high, rise);
    }
    float room = NO_PIT_SHARE * (change < 0 ? -low : high);
    return change * room / (room + fabsf(change) + 1e-20F);
}

static void apply_tallies(const rain *shower, const ground *land, tarn_region region)
{
    float metres = (float)shower->spacing / UNITS;
    for (int32_t y = 0; y < region.height; y++) {
        const tally *tallies =
            land->tallies + (size_t)(y + RAIN_REACH) * (size_t)land->region.width + RAIN_REACH;
        const float *heights = tarn_field_at(shower->heights, 0, region.x, region.y + y);
        float *flow = tarn_field_at(shower->flow, 0, region.x, region.y + y);
        float *changes = land->changes + (size_t)y * (size_t)region.width;
        for (int32_t x = 0; x < region.width; x++) {
            changes[x] =
                held_back((float)tallies[x].change * metres, heights + x, shower->heights->row_stride);
            flow[x] += (float)tallies[x].visits * ((float)(PLOT * PLOT) / RAIN_STEPS / UNITS);
        }
    }
    for (int32_t y = 0; y < region.height; y++) {
        float *heights = tarn_field_at(shower->heights, 0, region.x, region.y + y);
        const float *changes = land->changes + (size_t)y * (size_t)region.width;
        for (int32_t x = 0; x < region.width; x++) {
            heights[x] += changes[x];
        }
    }
}

tarn_status rain_fall(const tarn_call *call, const rain *shower, tarn_region region, uint64_t seed)
{
    ground land = {.region = tarn_region_grow(region, RAIN_REACH), .sites = shower->work};
    land.tallies = (tally *)(land.sites + tarn_region_samples(land.region));
    land.changes = (float *)(land.tallies + tarn_region_samples(land.region));
    survey(shower, &land);
    int64_t last = tarn_floor_divide(land.region.y + land.region.height - 1, PLOT);
    for (int64_t row = tarn_floor_divide(land.region.y, PLOT); row <= last; row++) {
        if (tarn_cancelled(call)) {
            return TARN_CANCELLED;
        }
        run_row(call, shower, &land, row, seed);
    }
    apply_tallies(shower, &land, region);
    return TARN_OK;
}
