// NEON, with the dot-product instructions where the CPU has them.

#pragma once
#include <arm_neon.h>

enum { ROWS = 6, BYTE_ZERO = 0 };
enum { WIDENING_PAYS = 0 };  // it may, but nobody has timed it here

INLINE Floats from_halves(const void *p) { return vcvt_f32_f16(vreinterpret_f16_u8(vld1_u8(p))); }

INLINE Floats from_bytes(const void *p) {
    const int8x8_t bytes = vreinterpret_s8_s32(vdup_n_s32(*(const Quad *)p));
    return vcvtq_f32_s32(vmovl_s16(vget_low_s16(vmovl_s8(bytes))));
}

INLINE void store_bytes(void *p, Ints x) {
    const int16x4_t shorts = vmovn_s32(x);
    *(Quad *)p = vget_lane_s32(vreinterpret_s32_s8(vmovn_s16(vcombine_s16(shorts, shorts))), 0);
}

INLINE float largest_lane(Floats x) { return vmaxvq_f32(x); }
INLINE int lanes_added(Ints x) { return vaddvq_s32(x); }
INLINE Floats fused(Floats a, Floats b, Floats sum) { return vfmaq_f32(sum, a, b); }
INLINE Floats larger(Floats a, Floats b) { return vmaxq_f32(a, b); }
INLINE Floats smaller(Floats a, Floats b) { return vminq_f32(a, b); }
INLINE Ints rounded(Floats x) { return vcvtnq_s32_f32(x); }
INLINE Ints looked_up(const uint8_t table[16], Ints bytes) { return (Ints)vqtbl1q_u8(vld1q_u8(table), (uint8x16_t)bytes); }

typedef union {
    __fp16 value;
    uint16_t bits;
} HalfBits;

INLINE Half to_half(float x) { return (HalfBits){.value = MAX(MIN(x, 65504.0f), -65504.0f)}.bits; }
INLINE float from_half(Half x) { return (HalfBits){.bits = x}.value; }

// The compiler may neither move nor drop what has gone into it.
INLINE Ints in_order(Ints sums) {
    __asm__ volatile("" : "+w"(sums));
    return sums;
}

INLINE Ints dot_bytes(Ints sums, Ints weights, Ints quad) {
    const int8x16_t a = (int8x16_t)weights, b = (int8x16_t)quad;
#if defined(__ARM_FEATURE_DOTPROD)
    return vdotq_s32(sums, a, b);
#else
    const int16x8_t low = vmull_s8(vget_low_s8(a), vget_low_s8(b)), high = vmull_high_s8(a, b);
    return vpadalq_s16(sums, vpaddq_s16(low, high));
#endif
}

#define dot_six_bits dot_bytes
#define dot_nibbles dot_bytes
INLINE Ints nibbles_begun(Ints start) { return start; }
INLINE Ints nibbles_ended(Ints sums, Ints start) { return sums; }
