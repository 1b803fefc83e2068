// How weights lie in memory. A matrix is a run of panels, each of PANEL outputs, so that one load serves many outputs.
//
//   panel: blocks; then, in INT8 alone, a float scale for each output
//   block: a header, and groups
//   group: a header, and the codes of 32 inputs in as many planes as a code has bits. A plane is [PANEL][4] bytes.
//
// At 8 bits, plane q is quad q. Otherwise planes 0 to 3 hold two quads' low four bits each, and the rest the high bits.

#pragma once
#include "simd.h"

enum { GROUP = 32, QUADS = GROUP / 4, PLANE = PANEL * 4 };

// All but the first are GGUF's, with the same codes and scales. Each field of a header has a value for every output.
typedef enum {
    INT8,  // scale * code
    Q8_0,  // group: d.                               d * code
    Q4_0,  // group: d.                               d * (code - 8)
    Q4_1,  // group: d, m.                            d * code + m
    Q4_K,  // block: d, dmin.  group: bytes s, m.     d * s * code - dmin * m
    Q5_K,  // the same
    Q6_K,  // block: d.  group: a byte s for each 16. d * s * (code - 32)
    MXFP4, // group: a signed byte e.                 2^e * (FP4_CODES[code] - 32)
} Format;

typedef struct {
    int bits, groups_in_block;
    int block_header, group_header;  // bytes for each output
} Layout;

static const Layout LAYOUTS[] = {
    [INT8] = {8, 1, 0, 0}, [Q8_0] = {8, 1, 0, 2}, [Q4_0] = {4, 1, 0, 2}, [Q4_1] = {4, 1, 0, 4},
    [Q4_K] = {4, 8, 4, 2}, [Q5_K] = {5, 8, 4, 2}, [Q6_K] = {6, 8, 2, 2}, [MXFP4] = {4, 1, 0, 1},
};

// Twice the value of each 4-bit float, plus 32.
static const uint8_t FP4_CODES[16] = {32, 33, 34, 35, 36, 38, 40, 44, 32, 31, 30, 29, 28, 26, 24, 20};

typedef struct {
    uint8_t *panels;
    float *widened_scales;  // for each output; NULL if its prompts are not widened: see widening.h
    int format, outputs, inputs;
} Matrix;

INLINE int group_bytes(Format format) { return PANEL * LAYOUTS[format].group_header + PLANE * LAYOUTS[format].bits; }

INLINE int block_bytes(Format format) {
    return PANEL * LAYOUTS[format].block_header + LAYOUTS[format].groups_in_block * group_bytes(format);
}

INLINE size_t panel_bytes(const Matrix *matrix) {
    const size_t blocks = matrix->inputs / GROUP / LAYOUTS[matrix->format].groups_in_block;
    return blocks * block_bytes(matrix->format) + (matrix->format == INT8 ? PANEL * sizeof(float) : 0);
}

INLINE uint8_t *panel_of(const Matrix *matrix, int output) { return matrix->panels + output / PANEL * panel_bytes(matrix); }

INLINE float *int8_scales(const Matrix *matrix, int output) {
    return (float *)(panel_of(matrix, output) + (size_t)matrix->inputs * PANEL) + output % PANEL;
}

// How far left the high bits of this quad move in their plane, to stand above the low four.
INLINE int high_shift(int bits, int quad) { return 4 - quad * (bits - 4) % 8; }
INLINE int high_plane(int bits, int quad) { return 4 + quad * (bits - 4) / 8; }

// One quad's codes, for LANES outputs.
INLINE Ints codes_of(const int bits, const uint8_t *planes, const int quad) {
    if (bits == 8) return *(const Ints *)(planes + quad * PLANE);
    const Ints low = *(const Ints *)(planes + quad / 2 * PLANE) >> (quad % 2 * 4) & 0x0f0f0f0f;
    if (bits == 4) return low;
    const Ints high = *(const Ints *)(planes + high_plane(bits, quad) * PLANE);
    const int shift = high_shift(bits, quad), mask = bits == 5 ? 0x10101010 : 0x30303030;
    return low | ((shift >= 0 ? high << shift : high >> -shift) & mask);
}

// The reverse, for one output's whole group.
INLINE void store_codes(const int bits, uint8_t *planes, const uint8_t codes[GROUP]) {
    uint32_t words[8] = {0};
    UNROLLED for (int quad = 0; quad < QUADS; quad++) {
        const uint32_t word = ((const Quad *)codes)[quad], high = word & 0xf0f0f0f0;
        const int shift = high_shift(bits, quad);
        if (bits == 8) words[quad] = word ^ BYTE_ZERO * 0x01010101u;
        else words[quad / 2] |= (word & 0x0f0f0f0f) << (quad % 2 * 4);
        if (bits == 5 || bits == 6) words[high_plane(bits, quad)] |= shift >= 0 ? high >> shift : high << -shift;
    }
    UNROLLED for (int plane = 0; plane < bits; plane++) *(Quad *)(planes + plane * PLANE) = words[plane];
}
