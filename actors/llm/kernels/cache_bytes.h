// Keys and values in 8 bits, with a scale for each position. Both lie as INT8 weights do, so attention is two more
// multiplications on the same tile: the keys' outputs are positions, and the values' inputs are.
//
// A block holds GROUP positions: their codes, and then their scales.

#pragma once
#include "pack.h"
#include "tile.h"

INLINE size_t cache_block_bytes(int size) { return GROUP * (size + sizeof(float)); }

INLINE float *cache_scales(const uint8_t *cache, int at, int size) {
    return (float *)(cache + at / GROUP * cache_block_bytes(size) + GROUP * size) + at % GROUP;
}

// Keys have a few channels far larger than the rest. A Walsh-Hadamard transform spreads them over all channels, and
// leaves a key's product with a query as it was if both go through it.
static void spread_outliers(float *head, int size) {
    const int run = size & -size;
    const float scale = 1 / sqrtf(run);
    for (int k = 0; k < size; k += 4) {
        const float a = head[k] + head[k + 1], b = head[k] - head[k + 1];
        const float c = head[k + 2] + head[k + 3], d = head[k + 2] - head[k + 3];
        head[k] = (a + c) * scale, head[k + 1] = (b + d) * scale, head[k + 2] = (a - c) * scale, head[k + 3] = (b - d) * scale;
    }
    for (int gap = 4; gap < run; gap *= 2)
        for (float *pair = head; pair < head + size; pair += 2 * gap)
            for (int k = 0; k < gap; k++) {
                const float a = pair[k], b = pair[k + gap];
                pair[k] = a + b, pair[k + gap] = a - b;
            }
}

// Returns the scale.
INLINE float to_codes(uint8_t *codes, const float *x, int size) {
    const float scale = peak_of(x, size) / 127;
    for (int k = 0; k < size; k += LANES) store_bytes(codes + k, rounded(*(const Floats *)(x + k) * (1 / scale)) + BYTE_ZERO);
    return scale;
}

static void store_in_bytes(uint8_t *keys, uint8_t *values, int at, const float *key, const float *value, int size) {
    const size_t block = at / GROUP * cache_block_bytes(size);
    const int position = at % GROUP;
    uint8_t codes[size];
    *cache_scales(keys, at, size) = to_codes(codes, key, size);
    uint8_t *column = keys + block + position / PANEL * PANEL * size + position % PANEL * 4;
    for (int k = 0; k < size; k += 4) memcpy(column + k / 4 * PLANE, codes + k, 4);
    *cache_scales(values, at, size) = to_codes(codes, value, size);
    uint8_t *input = values + block + position / 4 * PLANE + position % 4;
    for (int k = 0; k < size; k++) input[k / PANEL * PANEL * GROUP + k % PANEL * 4] = codes[k];
}

static void score_bytes(int rows, const float *queries, const uint8_t *keys, int size, float *scores, int count) {
    const int groups = size / GROUP;
    Group quantised[ROWS * groups];
    for (int r = 0; r < rows; r++) quantise_row(quantised + r * groups, queries + r * size, size, 1);
    Operands operands = {NULL, block_bytes(INT8), cache_block_bytes(size), quantised, groups, groups};
    for (int at = 0; at < count; at += PANEL) {
        Totals totals;
        UNROLLED for (int r = 0; r < ROWS; r++) EACH_HALF totals[r][h] = (Floats){0};
        operands.panel = keys + at / GROUP * cache_block_bytes(size) + at % GROUP * size;
        const Floats *scales = (const Floats *)cache_scales(keys, at, size);
        __builtin_prefetch((const uint8_t *)scales + operands.ahead);
        tile_INT8(rows, &operands, totals);
        for (int r = 0; r < rows; r++) EACH_HALF ((Floats *)(scores + r * count + at))[h] = totals[r][h] * scales[h];
    }
}

enum { MIXED_BLOCKS = 8 };  // at a time, so that their values are read from memory in order

static void mix_bytes(int rows, float *weights, int count, int filled, const uint8_t *values, int size, float *mixed) {
    Totals totals[size / PANEL];
    memset(totals, 0, sizeof(totals));
    for (int first = 0; first < count; first += MIXED_BLOCKS * GROUP) {
        const int groups = MIN(MIXED_BLOCKS, (count - first) / GROUP);
        Group quantised[ROWS][MIXED_BLOCKS];
        for (int group = 0, at = first; group < groups; group++, at += GROUP) {
            float scales[GROUP];  // past `filled` they are whatever the memory held
            const float *stored = cache_scales(values, at, size);
            __builtin_prefetch((const uint8_t *)stored + MIXED_BLOCKS * cache_block_bytes(size));
            memcpy(scales, stored, sizeof(scales));
            for (int k = filled - at; k < GROUP; k++) scales[k] = 0;
            for (int r = 0; r < rows; r++) {
                float *scaled = weights + r * count + at;
                for (int k = 0; k < GROUP; k++) scaled[k] *= scales[k];
                quantise_group(&quantised[r][group], scaled);
            }
        }
        const uint8_t *block = values + first / GROUP * cache_block_bytes(size);
        Operands operands = {NULL, cache_block_bytes(size), 2 * cache_block_bytes(size), quantised[0], MIXED_BLOCKS, groups};
        for (int panel = 0; panel < size / PANEL; panel++) {
            operands.panel = block + panel * PANEL * GROUP;
            tile_INT8(rows, &operands, totals[panel]);
        }
    }
    for (int r = 0; r < rows; r++)
        for (int panel = 0; panel < size / PANEL; panel++) memcpy(mixed + r * size + panel * PANEL, totals[panel][r], sizeof(Floats[2]));
}
