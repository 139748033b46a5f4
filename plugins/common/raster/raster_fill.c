/* Turns rows of floats into the samples that files store. */
#include "raster.h"

#include <endian.h>
#include <math.h>
#include <pthread.h>
#include <tarn/colour.h>
#include <tarn/interpolate.h>
#include <tarn/simd.h>

enum { SRGB_STEPS = 4096 };

static const float *values_of(const raster_row *row, int32_t channel)
{
    return tarn_field_at(row->field, channel, row->part.x, row->y);
}

static uint32_t largest_number(const raster_sheet *sheet)
{
    return (1U << sheet->bits) - 1;
}

static bool is_swapped(const raster_sheet *sheet)
{
    return sheet->big_endian != (BYTE_ORDER == BIG_ENDIAN);
}

size_t raster_fill_floats(const raster_row *row, void *pixels)
{
    const raster_sheet *sheet = row->sheet;
    size_t channels = (size_t)sheet->channels;
    uint32_t *words = pixels;
    for (int32_t channel = 0; channel < sheet->channels; channel++) {
        /* A field of one channel fills them all. EXR has its channels apart, and blue first. */
        const float *values = values_of(row, row->field->channels > 1 ? sheet->first_channel + channel : 0);
        if (sheet->container == RASTER_EXR || channels == 1) {
            memcpy(words + (channels - 1 - (size_t)channel) * row->width, values,
                   row->width * sizeof *values);
            continue;
        }
        for (size_t i = 0; i < row->width; i++) {
            memcpy(&words[i * channels + (size_t)channel], &values[i], sizeof *values);
        }
    }
    for (size_t i = 0; is_swapped(sheet) && i < row->width * channels; i++) {
        words[i] = __builtin_bswap32(words[i]);
    }
    return 0;
}

typedef struct scaling {
    double low, scale;
    int32_t largest;
    bool swapped;
    uint32_t clipped;
} scaling;

TARN_INLINE void quantise(scaling *how, const float *values, size_t count, uint16_t *restrict numbers)
{
    scaling fixed = *how;
    for (size_t i = 0; i < count; i++) {
        /* One is added for the time being, so that what would round to -1 can be told from 0. */
        double steps = tarn_clamp((values[i] - fixed.low) * fixed.scale + 1.5, 0, UINT16_MAX + 2);
        int32_t rounded = (int32_t)steps - 1;
        int32_t kept = rounded < 0 ? 0 : rounded > fixed.largest ? fixed.largest : rounded;
        fixed.clipped += kept != rounded;
        numbers[i] = (uint16_t)(fixed.swapped ? kept >> 8 | kept << 8 : kept);
    }
    how->clipped = fixed.clipped;
}

TARN_FOR_EACH_SIMD(quantise, (scaling * how, const float *values, size_t count, uint16_t *restrict numbers),
                   (how, values, count, numbers));

size_t raster_fill_integers(const raster_row *row, void *pixels)
{
    const raster_sheet *sheet = row->sheet;
    double span = row->range.high - row->range.low;
    scaling how = {.low = row->range.low,
                   .scale = span > 0 ? largest_number(sheet) / span : 0,
                   .largest = (int32_t)largest_number(sheet),
                   .swapped = sheet->bits == 16 && is_swapped(sheet)};
    size_t channels = (size_t)sheet->channels;
    bool direct = sheet->bits == 16 && channels == 1;
    uint16_t *numbers = direct ? pixels : (void *)row->spare;
    for (int32_t channel = 0; channel < sheet->channels; channel++) {
        if (sheet->first_channel + channel < row->field->channels) {
            quantise_for[row->call->simd](&how, values_of(row, sheet->first_channel + channel), row->width,
                                          numbers);
        } else {
            memset(numbers, 0, row->width * sizeof *numbers);
        }
        for (size_t i = 0, at = (size_t)channel; !direct && i < row->width; i++, at += channels) {
            if (sheet->bits == 8) {
                ((uint8_t *)pixels)[at] = (uint8_t)numbers[i];
            } else {
                ((uint16_t *)pixels)[at] = numbers[i];
            }
        }
    }
    return how.clipped;
}

/* A layer's weights along the row, resampled if the sheet is trimmed. */
static const float *weights_of(const raster_row *row, int32_t layer, float *room)
{
    const float *north = values_of(row, layer);
    if (row->sheet->trim == 0) {
        return north;
    }
    const float *south = north + row->field->row_stride;
    double down = (double)(row->y - row->part.y) / (row->part.height - 2);
    for (size_t i = 0; i < row->width; i++) {
        double across = (double)i / (row->part.width - 2);
        room[i] = (float)tarn_bilinear(north[i], north[i + 1], south[i], south[i + 1], across, down);
    }
    return room;
}

/* Adds a layer to the running sums of a row. */
static void add_layer(const raster_row *row, int32_t layer, float *sums)
{
    const float *weights = weights_of(row, layer, row->spare + 2 * row->width);
    for (size_t i = 0; i < row->width; i++) {
        sums[i] += weights[i] > 0 ? weights[i] : 0;
    }
}

/* The running sum as a share of the total. Where no layer has any weight, the first has it all. */
static uint32_t rounded_share(float sum, float total, uint32_t largest)
{
    return total > 0 ? (uint32_t)(sum / total * (float)largest + 0.5F) : largest;
}

/* Each layer gets the rise of the rounded running sum. So the numbers add up exactly, none is a whole
 * step out, and a layer with no weight gets none. */
size_t raster_fill_weights(const raster_row *row, void *pixels)
{
    const raster_sheet *sheet = row->sheet;
    size_t channels = (size_t)sheet->channels;
    uint32_t largest = largest_number(sheet);
    float *totals = row->spare;
    float *sums = row->spare + row->width;
    memset(row->spare, 0, 2 * row->width * sizeof(float));
    for (int32_t layer = 0; layer < row->field->channels; layer++) {
        if (layer == sheet->first_channel) {
            memcpy(sums, totals, row->width * sizeof(float));
        }
        add_layer(row, layer, totals);
    }
    memset(pixels, 0, row->width * channels * (size_t)sheet->bits / 8);
    for (int32_t channel = 0; channel < sheet->channels; channel++) {
        int32_t layer = sheet->first_channel + channel;
        if (layer >= row->field->channels) {
            break;
        }
        const float *weights = weights_of(row, layer, row->spare + 2 * row->width);
        for (size_t i = 0; i < row->width; i++) {
            uint32_t before = layer > 0 ? rounded_share(sums[i], totals[i], largest) : 0;
            sums[i] += weights[i] > 0 ? weights[i] : 0;
            raster_store(pixels, i * channels + (size_t)channel, sheet->bits,
                         rounded_share(sums[i], totals[i], largest) - before);
        }
    }
    return 0;
}

/* Indexed by the square root of the light, against which sRGB is almost straight. */
static float srgb_table[SRGB_STEPS + 2];

static void make_srgb_table(void)
{
    for (int32_t step = 0; step <= SRGB_STEPS; step++) {
        double root = (double)step / SRGB_STEPS;
        srgb_table[step] = (float)tarn_linear_to_srgb(root * root);
    }
}

size_t raster_fill_colour(const raster_row *row, void *pixels)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_srgb_table);
    size_t width = row->width;
    size_t channels = (size_t)row->sheet->channels;
    int32_t bits = row->sheet->bits;
    uint32_t largest = largest_number(row->sheet);
    for (size_t channel = 0; channel < 3; channel++) {
        const float *values = values_of(row, (int32_t)channel);
        for (size_t i = 0; i < width; i++) {
            float light = values[i] > 0 ? values[i] : 0;
            float place = sqrtf(light < 1 ? light : 1) * SRGB_STEPS;
            int32_t step = (int32_t)place;
            float encoded =
                srgb_table[step] + (srgb_table[step + 1] - srgb_table[step]) * (place - (float)step);
            raster_store(pixels, i * channels + channel, bits, (uint32_t)(encoded * (float)largest + 0.5F));
        }
    }
    for (size_t i = 0; channels == 4 && i < width; i++) {
        raster_store(pixels, i * channels + 3, bits, largest / 2 + 1);
    }
    return 0;
}
