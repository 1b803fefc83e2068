// Keys and values in 16-bit floats. Values are [position][size]; each PANEL of keys is [size][PANEL].
//
// cache_bytes.h has the same three functions. Theirs and these take one head's cache, from a multiple of GROUP on.

#pragma once
#include "activations.h"

enum { POSITION_RUN = 64 };

static void store_halves(uint8_t *keys, uint8_t *values, int at, const float *key, const float *value, int size) {
    for (int k = 0; k < size; k++) {
        ((Half *)keys)[(size_t)(at / PANEL) * PANEL * size + k * PANEL + at % PANEL] = to_half(key[k]);
        ((Half *)values)[(size_t)at * size + k] = to_half(value[k]);
    }
}

// out[r][0..PANEL) += the sum over k of a[r][k] * b[k][0..PANEL)
INLINE void float_tile(const int rows, const float *a, int a_stride, const Half *b, int b_stride, int depth, float *out,
                       int out_stride) {
    Floats sums[ROWS][2];
    EACH_ROW EACH_HALF sums[r][h] = ((Floats *)(out + r * out_stride))[h];
    for (int k = 0; k < depth; k++) {
        Floats column[2];
        EACH_HALF column[h] = from_halves(b + k * b_stride + h * LANES);
        EACH_ROW EACH_HALF sums[r][h] = fused(all(a[r * a_stride + k]), column[h], sums[r][h]);
    }
    EACH_ROW EACH_HALF ((Floats *)(out + r * out_stride))[h] = sums[r][h];
}

INLINE void prefetch(const Half *from, int count) {
    for (int k = 0; k < count; k += 32) __builtin_prefetch(from + k);
}

// `queries` is [rows][size], and `scores` [rows][count].
static void score_halves(int rows, const float *queries, const Half *keys, int size, float *scores, int count) {
    memset(scores, 0, sizeof(float) * rows * count);
    for (int at = 0; at < count; at += PANEL) {
        prefetch(keys + (size_t)(at + 2 * PANEL) * size, PANEL * size);
        WITH_ROWS(rows, float_tile, queries, size, keys + (size_t)at * size, PANEL, size, scores + at, count)
    }
}

// `weights` is [rows][count], of which the first `filled` have values. `mixed` is [rows][size].
static void mix_halves(int rows, const float *weights, int count, int filled, const Half *values, int size, float *mixed) {
    memset(mixed, 0, sizeof(float) * rows * size);
    for (int at = 0; at < filled; at += POSITION_RUN)
        for (int k = 0, depth = MIN(POSITION_RUN, filled - at); k < size; k += PANEL) {
            prefetch(values + (size_t)(at + POSITION_RUN) * size + k * POSITION_RUN, PANEL * POSITION_RUN);
            WITH_ROWS(rows, float_tile, weights + at, count, values + (size_t)at * size + k, size, depth, mixed + k, size)
        }
}
