// Activations in 8 bits, with a scale for each 32: an outlier then coarsens only its own group.
// For 16 bits a row goes in as two terms: rounded, and its rounding error.

#pragma once
#include "formats.h"

typedef struct {
    Quad quads[QUADS];
    float scale;
    float sum;  // of the values, for weights that have a minimum
    // The codes' sum times minus the code of a zero weight. A dot product starts from it, which takes that offset out.
    int32_t less_bytes, less_8, less_32[2];
} Group;

INLINE void quantise_group(Group *to, const float *x) {
    Floats peaks = all(1e-20f);
    UNROLLED for (int k = 0; k < GROUP; k += LANES) peaks = larger(peaks, magnitude(*(const Floats *)(x + k)));
    const float peak = largest_lane(peaks), inverse = 127 / peak;
    int sums[2];
    EACH_HALF {
        Ints added = {0};
        UNROLLED for (int k = h * 16; k < h * 16 + 16; k += LANES) {
            const Ints codes = rounded(*(const Floats *)(x + k) * inverse);
            store_bytes((int8_t *)to->quads + k, codes);
            added += codes;
        }
        sums[h] = lanes_added(added);
        to->less_32[h] = -32 * sums[h];
    }
    to->scale = peak * (1 / 127.0f);
    to->sum = to->scale * (sums[0] + sums[1]);
    to->less_bytes = -BYTE_ZERO * (sums[0] + sums[1]);
    to->less_8 = -8 * (sums[0] + sums[1]);
}

INLINE void quantise_error(Group *to, const Group *first_term, const float *x) {
    float error[GROUP];
    for (int k = 0; k < GROUP; k += LANES)
        *(Floats *)(error + k) = *(const Floats *)(x + k) - from_bytes((const int8_t *)first_term->quads + k) * first_term->scale;
    quantise_group(to, error);
}

// `to` is [terms][size / GROUP].
static void quantise_row(Group *to, const float *x, int size, int terms) {
    const int groups = size / GROUP;
    for (int group = 0; group < groups; group++) {
        quantise_group(to + group, x + group * GROUP);
        if (terms == 2) quantise_error(to + groups + group, to + group, x + group * GROUP);
    }
}

enum { DOTTED_ROWS = 4 };

// Each of up to DOTTED_ROWS rows of `x` times `weights`, to every `stride`th place of `out`.
INLINE void dot_floats(const int rows, const float *x, const float *weights, int size, float *out, int stride) {
    Sum sums[DOTTED_ROWS] = {0};
    for (int k = 0; k < size; k += 16)
        UNROLLED for (int part = 0; part < 16 / LANES; part++) {
            const Floats weight = ((const Floats *)(weights + k))[part];
            EACH_ROW sums[r].parts[part] = fused(weight, ((const Floats *)(x + r * size + k))[part], sums[r].parts[part]);
        }
    EACH_ROW out[r * stride] = total_of(&sums[r]);
}

// An RMS norm.
static void normalise(float *out, const float *x, const float *weight, int size, float epsilon) {
    float squares;
    dot_floats(1, x, x, size, &squares, 0);
    const float inverse = 1 / sqrtf(squares / size + epsilon);
    for (int k = 0; k < size; k++) out[k] = x[k] * inverse * weight[k];
}
