// AVX2 and AVX-512, each with or without VNNI. x86 multiplies unsigned bytes, the weights, by signed ones.

#pragma once
#include <immintrin.h>

#if LANES == 16
#define X86(name) _mm512_##name
typedef __m512i Register;
enum { ROWS = 6 };

INLINE Floats from_halves(const void *p) { return _mm512_cvtph_ps(_mm256_loadu_si256(p)); }
INLINE Floats from_bytes(const void *p) { return _mm512_cvtepi32_ps(_mm512_cvtepi8_epi32(_mm_loadu_si128(p))); }
INLINE void store_bytes(void *p, Ints x) { _mm_storeu_si128(p, _mm512_cvtepi32_epi8((Register)x)); }
INLINE Register in_every_lane(const void *p) { return _mm512_broadcast_i32x4(_mm_loadu_si128(p)); }
INLINE float largest_lane(Floats x) { return _mm512_reduce_max_ps(x); }
INLINE int lanes_added(Ints x) { return _mm512_reduce_add_epi32((Register)x); }
#else
#define X86(name) _mm256_##name
typedef __m256i Register;
enum { ROWS = 4 };  // there are only 16 registers

INLINE Floats from_halves(const void *p) { return _mm256_cvtph_ps(_mm_loadu_si128(p)); }
INLINE Floats from_bytes(const void *p) { return _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(_mm_loadl_epi64(p))); }
INLINE Register in_every_lane(const void *p) { return _mm256_broadcastsi128_si256(_mm_loadu_si128(p)); }

INLINE void store_bytes(void *p, Ints x) {
    const Register low = (Register)(x & 0xff);
    const __m128i shorts = _mm_packs_epi32(_mm256_castsi256_si128(low), _mm256_extracti128_si256(low, 1));
    _mm_storel_epi64(p, _mm_packus_epi16(shorts, shorts));
}

INLINE float largest_lane(Floats x) {
    __m128 four = _mm_max_ps(_mm256_castps256_ps128(x), _mm256_extractf128_ps(x, 1));
    four = _mm_max_ps(four, _mm_movehl_ps(four, four));
    return MAX(four[0], four[1]);
}

INLINE int lanes_added(Ints x) {
    __m128i four = _mm_add_epi32(_mm256_castsi256_si128((Register)x), _mm256_extracti128_si256((Register)x, 1));
    four = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
    return _mm_cvtsi128_si32(four) + _mm_extract_epi32(four, 1);
}
#endif

INLINE Floats fused(Floats a, Floats b, Floats sum) { return X86(fmadd_ps)(a, b, sum); }
INLINE Floats larger(Floats a, Floats b) { return X86(max_ps)(a, b); }
INLINE Floats smaller(Floats a, Floats b) { return X86(min_ps)(a, b); }
INLINE Ints rounded(Floats x) { return (Ints)X86(cvtps_epi32)(x); }
INLINE Ints looked_up(const uint8_t table[16], Ints bytes) { return (Ints)X86(shuffle_epi8)(in_every_lane(table), (Register)bytes); }
INLINE Half to_half(float x) { return _cvtss_sh(MAX(MIN(x, 65504.0f), -65504.0f), 0); }
INLINE float from_half(Half x) { return _cvtsh_ss(x); }

// Or the compiler gathers the products first, and spills the sums.
INLINE Ints in_order(Ints sums) {
    __asm__ volatile("" : "+v"(sums));
    return sums;
}

#if (LANES == 16 && defined(__AVX512VNNI__)) || (LANES == 8 && defined(__AVXVNNI__))
enum { BYTE_ZERO = 128 };  // what an 8-bit weight of 0 is stored as
enum { WIDENING_PAYS = 1 };

INLINE Ints dot_bytes(Ints sums, Ints weights, Ints quad) {
#if LANES == 16
    return in_order((Ints)_mm512_dpbusd_epi32((Register)sums, (Register)weights, (Register)quad));
#else
    return in_order((Ints)_mm256_dpbusd_avx_epi32((Register)sums, (Register)weights, (Register)quad));
#endif
}

#define dot_six_bits dot_bytes
#define dot_nibbles dot_bytes
INLINE Ints nibbles_begun(Ints start) { return start; }
INLINE Ints nibbles_ended(Ints sums, Ints start) { return sums; }
#else
enum { BYTE_ZERO = 0, WIDENING_PAYS = 0 };

INLINE Ints pairs_added(Register shorts) { return (Ints)X86(madd_epi16)(shorts, X86(set1_epi16)(1)); }

INLINE Ints dot_six_bits(Ints sums, Ints weights, Ints quad) {
    return in_order(sums + pairs_added(X86(maddubs_epi16)((Register)weights, (Register)quad)));
}

// Two products of whole bytes would overflow 16 bits, so the weights hand their signs over.
INLINE Ints dot_bytes(Ints sums, Ints weights, Ints quad) {
#if LANES == 16
    const __mmask64 negative = _mm512_movepi8_mask((Register)weights);
    const Register with_signs = _mm512_mask_sub_epi8((Register)quad, negative, _mm512_setzero_si512(), (Register)quad);
#else
    const Register with_signs = _mm256_sign_epi8((Register)quad, (Register)weights);
#endif
    return dot_six_bits(sums, (Ints)X86(abs_epi8)((Register)weights), (Ints)with_signs);
}

// A whole group of 4-bit products fits 16 bits, so they are widened once.
INLINE Ints dot_nibbles(Ints sums, Ints weights, Ints quad) {
    return in_order((Ints)X86(add_epi16)((Register)sums, X86(maddubs_epi16)((Register)weights, (Register)quad)));
}

INLINE Ints nibbles_begun(Ints start) { return (Ints){0}; }
INLINE Ints nibbles_ended(Ints sums, Ints start) { return start + pairs_added((Register)sums); }
#endif
