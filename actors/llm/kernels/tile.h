// The innermost loop: up to ROWS quantised rows times one panel, in any format.

#pragma once
#include "activations.h"

typedef Floats Totals[ROWS][2];

typedef struct {
    const uint8_t *panel;
    size_t block_stride;
    size_t ahead;  // what is fetched early lies this many bytes past what is read
    const Group *x;
    size_t row_stride;
    int groups;
} Operands;

// One quad's share of a group. A burst of prefetches is slower than none at all.
INLINE void fetch_early(const Format format, const uint8_t *group, const int quad) {
    const int lines = (group_bytes(format) + 63) / 64;
    UNROLLED for (int line = quad * lines / QUADS; line < (quad + 1) * lines / QUADS; line++)
        __builtin_prefetch(group + line * 64);
}

INLINE int has_nibbles(const Format format) { return LAYOUTS[format].bits == 4 && format != MXFP4; }

// Adds the products of quads `from` to `to` of one group. Row r's group is x[r * stride].
INLINE void add_quads(const int rows, const Format format, const uint8_t *header, size_t ahead, const Group *x,
                      size_t stride, const int from, const int to, Ints sums[ROWS][2]) {
    const int bits = LAYOUTS[format].bits;
    const uint8_t *planes = header + PANEL * LAYOUTS[format].group_header;
    UNROLLED for (int quad = from; quad < to; quad++) {
        if (!__builtin_constant_p(ahead)) fetch_early(format, header + ahead, quad);
        Ints codes[2];
        EACH_HALF codes[h] = codes_of(bits, planes + h * sizeof(Ints), quad);
        if (format == MXFP4) EACH_HALF codes[h] = looked_up(FP4_CODES, codes[h]);
        EACH_ROW {
            const Ints inputs = (Ints){0} + x[r * stride].quads[quad];
            EACH_HALF {
                if (has_nibbles(format)) sums[r][h] = dot_nibbles(sums[r][h], codes[h], inputs);
                else if (bits == 8) sums[r][h] = dot_bytes(sums[r][h], codes[h], inputs);
                else sums[r][h] = dot_six_bits(sums[r][h], codes[h], inputs);
            }
        }
    }
}

INLINE Ints starting_sums(const Format format, const Group *x) {
    if (LAYOUTS[format].bits == 8 && BYTE_ZERO) return (Ints){0} + x->less_bytes;
    if (format == MXFP4) return (Ints){0} + (x->less_32[0] + x->less_32[1]);
    return (Ints){0} + (format == Q4_0 ? x->less_8 : 0);
}

// Field `field` of a header, for half `h` of the panel.
INLINE Floats halves_at(const uint8_t *header, int field, int h) { return from_halves(header + 2 * (field * PANEL + h * LANES)); }
INLINE Floats bytes_at(const uint8_t *header, int field, int h) { return from_bytes(header + field * PANEL + h * LANES); }

INLINE void add_group(const int rows, const Format format, const uint8_t *block, const uint8_t *header, size_t ahead,
                      const Group *x, size_t stride, Totals totals) {
    const int is_k = format == Q4_K || format == Q5_K;
    Ints sums[ROWS][2];
    EACH_ROW EACH_HALF {
        sums[r][h] = starting_sums(format, x + r * stride);
        if (has_nibbles(format)) sums[r][h] = nibbles_begun(sums[r][h]);
    }
    add_quads(rows, format, header, ahead, x, stride, 0, QUADS, sums);
    EACH_HALF {
        Floats scales = {0}, minimums = {0};
        if (is_k) scales = halves_at(block, 0, h) * bytes_at(header, 0, h);
        else if (format == MXFP4) scales = (Floats)((rounded(bytes_at(header, 0, h)) + 127) << 23);
        else if (format != INT8) scales = halves_at(header, 0, h);
        if (is_k) minimums = -(halves_at(block, 1, h) * bytes_at(header, 1, h));
        else if (format == Q4_1) minimums = halves_at(header, 1, h);
        EACH_ROW {
            const Group *own = x + r * stride;
            if (has_nibbles(format)) sums[r][h] = nibbles_ended(sums[r][h], starting_sums(format, own));
            Floats products = as_floats(sums[r][h]);
            if (format != INT8) products *= scales;
            totals[r][h] = fused(products, all(own->scale), totals[r][h]);
            if (is_k || format == Q4_1) totals[r][h] = fused(minimums, all(own->sum), totals[r][h]);
        }
    }
}

// Q6_K has a scale for each 16 inputs.
INLINE void add_six_bit_group(const int rows, const uint8_t *block, const uint8_t *header, size_t ahead, const Group *x,
                              size_t stride, Totals totals) {
    UNROLLED for (int part = 0; part < 2; part++) {
        Ints sums[ROWS][2];
        EACH_ROW EACH_HALF sums[r][h] = (Ints){0} + x[r * stride].less_32[part];
        add_quads(rows, Q6_K, header, ahead, x, stride, 4 * part, 4 * part + 4, sums);
        EACH_HALF {
            const Floats scales = halves_at(block, 0, h) * bytes_at(header, part, h);
            EACH_ROW totals[r][h] = fused(as_floats(sums[r][h]) * scales, all(x[r * stride].scale), totals[r][h]);
        }
    }
}

// Adds to `out`. INT8's scales are left to the caller.
INLINE void tile(const int rows, const Format format, const Operands *operands, size_t ahead, Totals out) {
    const Layout layout = LAYOUTS[format];
    const size_t stride = operands->row_stride;
    const uint8_t *block = operands->panel;
    Totals totals;
    EACH_ROW EACH_HALF totals[r][h] = out[r][h];
    for (const Group *x = operands->x; x < operands->x + operands->groups; block += operands->block_stride) {
        const uint8_t *header = block + PANEL * layout.block_header;
        _Pragma("GCC unroll 1") for (int group = 0; group < layout.groups_in_block; group++, x++) {
            if (format == Q6_K) add_six_bit_group(rows, block, header, ahead, x, stride, totals);
            else add_group(rows, format, block, header, ahead, x, stride, totals);
            header += group_bytes(format);
        }
    }
    EACH_ROW EACH_HALF out[r][h] = totals[r][h];
}

typedef void Tile(int rows, const Operands *operands, Totals out);

#define DEFINE_TILE(format)                                                                                \
    static __attribute__((noinline)) void tile_##format(int rows, const Operands *operands, Totals out) {  \
        WITH_ROWS(rows, tile, format, operands, operands->ahead, out)                                      \
    }
DEFINE_TILE(INT8)
DEFINE_TILE(Q8_0)
DEFINE_TILE(Q4_0)
DEFINE_TILE(Q4_1)
DEFINE_TILE(Q4_K)
DEFINE_TILE(Q5_K)
DEFINE_TILE(Q6_K)
DEFINE_TILE(MXFP4)

// Its weights are in the cache already.
static __attribute__((noinline)) void tile_widened(int rows, const Operands *operands, Totals out) {
    WITH_ROWS(rows, tile, INT8, operands, 0, out)
}

static Tile *const TILES[] = {tile_INT8, tile_Q8_0, tile_Q4_0, tile_Q4_1, tile_Q4_K, tile_Q5_K, tile_Q6_K, tile_MXFP4};
