// Fills a matrix: from GGUF's blocks without loss, or from floats.

#pragma once
#include "formats.h"

// Where one output's part of one group goes. Its field of a header is at index `column`.
typedef struct {
    uint8_t *block_header, *group_header, *planes;
    int column;
} Place;

INLINE Place place_of(const Matrix *matrix, const Format format, int output, int group) {
    const Layout layout = LAYOUTS[format];
    uint8_t *block = panel_of(matrix, output) + (size_t)(group / layout.groups_in_block) * block_bytes(format);
    uint8_t *header = block + PANEL * layout.block_header + group % layout.groups_in_block * group_bytes(format);
    return (Place){block, header, header + PANEL * layout.group_header + output % PANEL * 4, output % PANEL};
}

INLINE void copy_halves(uint8_t *header, int column, const uint8_t *from, int count) {
    for (int field = 0; field < count; field++) ((Half *)header)[field * PANEL + column] = ((const Half *)from)[field];
}

// Byte k has inputs k and k + 16.
INLINE void store_nibbles(Place to, const uint8_t *from) {
    uint8_t codes[GROUP];
    for (int k = 0; k < 16; k++) codes[k] = from[k] & 15, codes[k + 16] = from[k] >> 4;
    store_codes(4, to.planes, codes);
}

// Q4_0 and Q4_1: the halves, then the codes.
INLINE void repack_nibbles(Place to, const uint8_t *block, int halves) {
    copy_halves(to.group_header, to.column, block, halves);
    store_nibbles(to, block + 2 * halves);
}

// MXFP4: an exponent, then the codes. The two smallest exponents give no normal float, and stand for 0.
INLINE void repack_small_floats(Place to, const uint8_t *block) {
    to.group_header[to.column] = MAX(block[0], 1) - 128;
    store_nibbles(to, block + 1);
}

// Q4_K and Q5_K: d, dmin, 12 bytes of 6-bit scales and minimums, Q5_K's 32 bytes of high bits, 128 of low bits.
INLINE void repack_with_minimums(Place to, const uint8_t *block, int group, const int bits) {
    const uint8_t *six = block + 4, *high = block + 16, *low = high + (bits - 4) * 32 + group / 2 * 32;
    uint8_t codes[GROUP], scale = six[group] & 63, minimum = six[group + 4] & 63;
    if (group >= 4) {
        scale = (six[group + 4] & 15) | six[group - 4] >> 6 << 4;
        minimum = six[group + 4] >> 4 | six[group] >> 6 << 4;
    }
    for (int k = 0; k < GROUP; k++) {
        codes[k] = low[k] >> (group % 2 * 4) & 15;
        if (bits == 5) codes[k] |= (high[k] >> group & 1) << 4;
    }
    copy_halves(to.block_header, to.column, block, 2);
    to.group_header[to.column] = scale;
    to.group_header[PANEL + to.column] = minimum;
    store_codes(bits, to.planes, codes);
}

// Q6_K: 128 bytes of low bits, 64 of high bits, 16 scales, d.
INLINE void repack_six_bits(Place to, const uint8_t *block, int group) {
    const uint8_t *low = block + group / 4 * 64 + group % 2 * 32, *high = block + 128 + group / 4 * 32;
    uint8_t codes[GROUP];
    for (int k = 0; k < GROUP; k++) codes[k] = (low[k] >> (group % 4 / 2 * 4) & 15) | (high[k] >> (group % 4 * 2) & 3) << 4;
    copy_halves(to.block_header, to.column, block + 208, 1);
    EACH_HALF to.group_header[h * PANEL + to.column] = block[192 + 2 * group + h];
    store_codes(6, to.planes, codes);
}

// `from` has `count` rows as GGUF stores them, for the outputs from `first` on.
void pack_blocks(const Matrix *to, const uint8_t *from, int row_bytes, int first, int count) {
#pragma omp parallel for schedule(dynamic, PANEL)
    for (int row = 0; row < count; row++)
        for (int group = 0; group < to->inputs / GROUP; group++) {
            const uint8_t *source = from + (size_t)row * row_bytes;
            const Place place = place_of(to, to->format, first + row, group);
            switch (to->format) {
                case Q4_0: repack_nibbles(place, source + group * 18, 1); break;
                case Q4_1: repack_nibbles(place, source + group * 20, 2); break;
                case Q4_K: repack_with_minimums(place, source + group / 8 * 144, group % 8, 4); break;
                case Q5_K: repack_with_minimums(place, source + group / 8 * 176, group % 8, 5); break;
                case Q6_K: repack_six_bits(place, source + group / 8 * 210, group % 8); break;
                case MXFP4: repack_small_floats(place, source + group * 17); break;
                case Q8_0:
                    copy_halves(place.group_header, place.column, source + group * 34, 1);
                    store_codes(8, place.planes, source + group * 34 + 2);
            }
        }
}

INLINE float peak_of(const float *x, int count) {
    Floats peaks = all(1e-12f);
    for (int k = 0; k < count; k += LANES) peaks = larger(peaks, magnitude(*(const Floats *)(x + k)));
    return largest_lane(peaks);
}

INLINE void store_scaled(Place to, const float *x, float scale) {
    uint8_t codes[GROUP];
    for (int k = 0; k < GROUP; k += LANES) {
        const Floats steps = *(const Floats *)(x + k) * (1 / scale);
        store_bytes(codes + k, rounded(smaller(larger(steps, all(-127)), all(127))));
    }
    store_codes(8, to.planes, codes);
}

INLINE Floats nearest_nibbles(const float *x, float step, float minimum) {
    const Floats steps = (*(const Floats *)x - minimum) * (1 / step);
    return as_floats(rounded(smaller(larger(steps, all(0)), all(15))));
}

enum { FITTING_ROUNDS = 4 };

// Takes turns at rounding the weights to a grid, and at fitting the grid to them by least squares.
static void fit_nibbles(Place to, const float *x) {
    float minimum = x[0], maximum = x[0], mean = 0;
    for (int k = 0; k < GROUP; k++) minimum = MIN(minimum, x[k]), maximum = MAX(maximum, x[k]), mean += x[k] / GROUP;
    float step = MAX((maximum - minimum) / 15, 1e-7f);
    for (int round = 0; round < FITTING_ROUNDS; round++) {
        Ints codes = {0}, squares = {0};
        Sum products = {0};
        for (int k = 0; k < GROUP; k += LANES) {
            const Floats code = nearest_nibbles(x + k, step, minimum);
            codes += rounded(code), squares += rounded(code * code);
            products.parts[k % 16 / LANES] += code * (*(const Floats *)(x + k) - mean);
        }
        const float mean_code = (float)lanes_added(codes) / GROUP;
        const float spread = lanes_added(squares) - GROUP * mean_code * mean_code;
        if (spread < 1) break;
        step = MAX(total_of(&products) / spread, 1e-7f);
        minimum = mean - step * mean_code;
    }
    const Half stored[] = {to_half(step), to_half(minimum)};
    uint8_t codes[GROUP];
    for (int k = 0; k < GROUP; k += LANES)
        store_bytes(codes + k, rounded(nearest_nibbles(x + k, from_half(stored[0]), from_half(stored[1]))));
    copy_halves(to.group_header, to.column, (const uint8_t *)stored, 2);
    store_codes(4, to.planes, codes);
}

// Quantises `count` rows to INT8, Q8_0 or Q4_1, for the outputs from `first` on.
void pack_floats(const Matrix *to, const float *from, int first, int count) {
#pragma omp parallel for schedule(dynamic, PANEL)
    for (int row = 0; row < count; row++) {
        const float *x = from + (size_t)row * to->inputs;
        float scale = peak_of(x, to->inputs) / 127;
        if (to->format == INT8) *int8_scales(to, first + row) = scale;
        for (int group = 0; group < to->inputs / GROUP; group++, x += GROUP) {
            const Place place = place_of(to, to->format, first + row, group);
            if (to->format == Q8_0) {
                const Half stored = to_half(MAX(peak_of(x, GROUP) / 127, 1e-7f));
                ((Half *)place.group_header)[place.column] = stored;
                scale = from_half(stored);
            }
            if (to->format == Q4_1) fit_nibbles(place, x);
            else store_scaled(place, x, scale);
        }
    }
}

size_t matrix_bytes(const Matrix *matrix) { return matrix->outputs / PANEL * panel_bytes(matrix); }
