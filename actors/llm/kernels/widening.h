// A prompt's weights, widened to INT8 a slab at a time. With one scale for each output, eight integer products need
// one float one and not three, and the widening is done once for all rows. It rounds by a tenth of what four bits do.

#pragma once
#include "tile.h"

typedef uint16_t Shorts __attribute__((vector_size(LANES * 4), aligned(1), may_alias));

enum { SLAB_GROUPS = 64 };  // with fewer, the sums go through memory more often

// A weight is step * code + lowest.
typedef struct {
    Floats step, lowest;
} Grid;

// Without an instruction for the products of whole bytes, narrower codes are the faster.
int gains_by_widening(const Matrix *matrix) { return WIDENING_PAYS && matrix->format != INT8 && matrix->format != MXFP4; }

// Of half `h` of a panel, and half `part` of a group. 8-bit codes count from -128.
INLINE Grid grid_of(const Format format, const uint8_t *block, const uint8_t *header, int part, int h) {
    if (format == Q4_K || format == Q5_K)
        return (Grid){halves_at(block, 0, h) * bytes_at(header, 0, h), -(halves_at(block, 1, h) * bytes_at(header, 1, h))};
    Floats step = halves_at(format == Q6_K ? block : header, 0, h);
    if (format == Q6_K) step *= bytes_at(header, part, h);
    if (format == Q4_1) return (Grid){step, halves_at(header, 1, h)};
    return (Grid){step, step * -(float)(1 << (LAYOUTS[format].bits - 1))};
}

// Writes each output's scale, by which its largest possible weight fits a byte with room for rounding.
void find_widened_scales(const Matrix *matrix, float *scales) {
    const Format format = matrix->format;
    const Layout layout = LAYOUTS[format];
#pragma omp parallel for collapse(2)
    for (int output = 0; output < matrix->outputs; output += PANEL)
        for (int h = 0; h < 2; h++) {
            Floats peaks = all(1e-12f);
            for (int part = 0; part < 2 * matrix->inputs / GROUP; part++) {
                const int group = part / 2;
                const uint8_t *block = panel_of(matrix, output) + (size_t)(group / layout.groups_in_block) * block_bytes(format);
                const uint8_t *header = block + PANEL * layout.block_header + group % layout.groups_in_block * group_bytes(format);
                const Grid grid = grid_of(format, block, header, part % 2, h);
                const Floats highest = fused(grid.step, all((1 << layout.bits) - 1), grid.lowest);
                peaks = larger(peaks, larger(magnitude(grid.lowest), magnitude(highest)));
            }
            ((Floats *)(scales + output))[h] = peaks * (1 / 126.5f);
        }
}

// In 256ths, in both halves of each lane.
INLINE Shorts fixed_point(Floats x) {
    const Ints value = rounded(x * 256);
    return (Shorts)((value & 0xffff) | value << 16);
}

INLINE void widen_group(const Format format, const uint8_t *block, const uint8_t *header, const Floats inverses[2], uint8_t *to) {
    const int bits = LAYOUTS[format].bits;
    const uint8_t *planes = header + PANEL * LAYOUTS[format].group_header;
    EACH_HALF {
        Shorts step, lowest;
        UNROLLED for (int quad = 0; quad < QUADS; quad++) {
            if (!quad || (format == Q6_K && quad == QUADS / 2)) {
                const Grid grid = grid_of(format, block, header, quad / (QUADS / 2), h);
                step = fixed_point(grid.step * inverses[h]);
                lowest = fixed_point(fused(grid.lowest, inverses[h], all(0.5f))) + (uint16_t)(BYTE_ZERO << 8);
            }
            Shorts codes = (Shorts)codes_of(bits, planes + h * sizeof(Ints), quad);
            if (bits == 8 && !BYTE_ZERO) codes ^= 0x8080;
            const Shorts even = (codes & 0xff) * step + lowest, odd = (codes >> 8) * step + lowest;
            ((Shorts *)(to + quad * PLANE))[h] = even >> 8 | (odd & 0xff00);
        }
    }
}

INLINE void widen_blocks(const Format format, const uint8_t *block, int groups, const float *scales, uint8_t *to) {
    const Layout layout = LAYOUTS[format];
    Floats inverses[2];
    EACH_HALF inverses[h] = 1 / ((const Floats *)scales)[h];
    for (int done = 0; done < groups; done += layout.groups_in_block, block += block_bytes(format))
        _Pragma("GCC unroll 1") for (int group = 0; group < layout.groups_in_block; group++, to += group_bytes(INT8))
            widen_group(format, block, block + PANEL * layout.block_header + group * group_bytes(format), inverses, to);
}

// `from` is the slab's first block, and `scales` are those of its panel.
static void widen_slab(Format format, const uint8_t *from, int groups, const float *scales, uint8_t *to) {
    switch (format) {
        case Q8_0: return widen_blocks(Q8_0, from, groups, scales, to);
        case Q4_0: return widen_blocks(Q4_0, from, groups, scales, to);
        case Q4_1: return widen_blocks(Q4_1, from, groups, scales, to);
        case Q4_K: return widen_blocks(Q4_K, from, groups, scales, to);
        case Q5_K: return widen_blocks(Q5_K, from, groups, scales, to);
        default: return widen_blocks(Q6_K, from, groups, scales, to);
    }
}
