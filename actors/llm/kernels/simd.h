// All that differs between CPUs. Each gives the very same results, since sums are taken in one fixed order, and a
// multiplication is fused with an addition only where `fused` says so.
//
// A quad is four neighbouring inputs. A dot product takes one quad in each lane, and adds four products to that lane.

#pragma once
#include <math.h>
#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#if defined(__AVX512BW__) && defined(__AVX512DQ__)
#define LANES 16
#elif defined(__AVX2__) && defined(__F16C__) && defined(__FMA__)
#define LANES 8
#elif defined(__aarch64__)
#define LANES 4
#else
#error "this needs AVX2 or NEON"
#endif

typedef int32_t Ints __attribute__((vector_size(LANES * 4), aligned(1), may_alias));
typedef float Floats __attribute__((vector_size(LANES * 4), aligned(1), may_alias));
typedef int32_t Quad __attribute__((aligned(1), may_alias));
typedef uint16_t Half __attribute__((aligned(1), may_alias));

#if defined(__aarch64__)
#include "simd_arm.h"
#else
#include "simd_x86.h"
#endif

// A tile is ROWS rows by PANEL outputs, whose sums stay in registers.
enum { PANEL = 2 * LANES };

// Calls `tile` with its row count as a constant.
#define WITH_ROWS(rows, tile, ...)                         \
    switch (MIN(rows, ROWS)) {                             \
        case 1: tile(1, __VA_ARGS__); break;               \
        case 2: tile(2, __VA_ARGS__); break;               \
        case 3: tile(3, __VA_ARGS__); break;               \
        case 4: tile(4, __VA_ARGS__); break;               \
        case 5: tile(MIN(5, ROWS), __VA_ARGS__); break;    \
        default: tile(ROWS, __VA_ARGS__);                  \
    }
#define EACH_ROW UNROLLED for (int r = 0; r < rows; r++)
#define EACH_HALF UNROLLED for (int h = 0; h < 2; h++)  // of a panel

INLINE Floats all(float x) { return x - (Floats){0}; }
INLINE Floats as_floats(Ints x) { return __builtin_convertvector(x, Floats); }
INLINE Floats magnitude(Floats x) { return (Floats)((Ints)x & 0x7fffffff); }

// A sum in 16 parts, however many lanes there are. Add the values from index k on to `parts[k % 16 / LANES]`.
typedef union {
    Floats parts[16 / LANES];
    float lanes[16];
} Sum;

INLINE float total_of(const Sum *sum) {
    float total = 0;
    for (int lane = 0; lane < 16; lane++) total += sum->lanes[lane];
    return total;
}

// Exactly 0 below -60, so that no product with it is subnormal, which some CPUs are very slow on.
INLINE Floats exponential(Floats x) {
    const Ints vanishes = x < -60.0f;
    x = smaller(larger(x, all(-60)), all(87));
    const Ints twos = rounded(x * 1.44269504f);
    const Floats rest = fused(as_floats(twos), all(2.12194440e-4f), fused(as_floats(twos), all(-0.693359375f), x));
    const float factors[] = {1 / 120.0f, 1 / 24.0f, 1 / 6.0f, 0.5f, 1, 1};
    Floats series = all(1 / 720.0f);
    UNROLLED for (int k = 0; k < 6; k++) series = fused(series, rest, all(factors[k]));
    return (Floats)(((Ints)series + (twos << 23)) & ~vanishes);
}
