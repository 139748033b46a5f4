/* Thins the lattice's candidates, a tile at a time. The tile is one run of cells, so that the loops are
 * vectorised; what wraps round from row to row spoils only the border, which is not used. */
#include "lattice.h"

enum {
    ROUNDS = 3, /* odd */
    SIDE = LATTICE_TILE + 2 * ROUNDS,
    CELLS = SIDE * SIDE,
    PAD = 2 * SIDE,
    NEIGHBOURS = 8,
    RANK_SHIFT = 20,
};

static const int8_t neighbour_columns[NEIGHBOURS] = {-1, 0, 1, -1, 1, -1, 0, 1};
static const int8_t neighbour_rows[NEIGHBOURS] = {-1, -1, -1, 0, 0, 1, 1, 1};

static int neighbour_offset(int neighbour)
{
    return neighbour_rows[neighbour] * SIDE + neighbour_columns[neighbour];
}

/* For each cell, a bit for each neighbour that is too near and ranks higher. Ties go to the north-west. */
static void find_rivals(const uint32_t *bits, uint8_t *rivals)
{
    for (int n = 0; n < NEIGHBOURS; n++) {
        const uint32_t *other = bits + neighbour_offset(n);
        int32_t east = neighbour_columns[n] * LATTICE_STEPS;
        int32_t south = neighbour_rows[n] * LATTICE_STEPS;
        int32_t advantage = n < NEIGHBOURS / 2;
        uint8_t mark = (uint8_t)(1 << n);
        for (int i = 0; i < CELLS; i++) {
            float x = (float)(east + lattice_east(other[i]) - lattice_east(bits[i]));
            float y = (float)(south + lattice_south(other[i]) - lattice_south(bits[i]));
            int near = x * x + y * y < (float)(LATTICE_STEPS * LATTICE_STEPS);
            int higher = (int32_t)(other[i] >> RANK_SHIFT) + advantage > (int32_t)(bits[i] >> RANK_SHIFT);
            rivals[i] |= (near & higher) ? mark : 0;
        }
    }
}

/* Marks the cells that have no rival among `from`. */
static void find_unrivalled(const uint8_t *rivals, const uint8_t *from, uint8_t *to)
{
    for (int i = 0; i < CELLS; i++) {
        uint8_t present = 0;
        TARN_UNROLL
        for (int n = 0; n < NEIGHBOURS; n++) {
            present |= (uint8_t)(from[i + neighbour_offset(n)] & (1 << n));
        }
        to[i] = (present & rivals[i]) ? 0 : UINT8_MAX;
    }
}

void lattice_thin(uint32_t seed, int64_t column, int64_t row, uint8_t stays[LATTICE_TILE][LATTICE_TILE])
{
    uint32_t bits[PAD + CELLS + PAD] = {0};
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            bits[PAD + y * SIDE + x] = lattice_bits(seed, column + x - ROUNDS, row + y - ROUNDS);
        }
    }
    uint8_t rivals[CELLS] = {0};
    find_rivals(bits + PAD, rivals);

    /* Those with no rival that may stay are certain; those with no rival that is certain may stay. */
    uint8_t certain[PAD + CELLS + PAD] = {0};
    uint8_t possible[PAD + CELLS + PAD];
    memset(possible, UINT8_MAX, sizeof possible);
    find_unrivalled(rivals, possible + PAD, certain + PAD);
    for (int round = 1; round + 2 <= ROUNDS; round += 2) {
        find_unrivalled(rivals, certain + PAD, possible + PAD);
        find_unrivalled(rivals, possible + PAD, certain + PAD);
    }
    for (int y = 0; y < LATTICE_TILE; y++) {
        memcpy(stays[y], &certain[PAD + (y + ROUNDS) * SIDE + ROUNDS], LATTICE_TILE);
    }
}
