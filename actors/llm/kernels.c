// A decoder layer for x86 with AVX2 or AVX-512, built for the machine that runs it: see native.py.
//
// Weights are int8 with a scale for each output. Activations are int16 with a scale for each row: they have
// outliers that eight bits cannot hold, and a 16-bit multiply-add costs no more than an exact 8-bit one on AVX2.
// No row's result depends on the rows beside it, so batching and speculation never change an answer.

#include <immintrin.h>
#include <math.h>
#include <omp.h>
#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#if defined(__AVX512BW__)
#define LANES 16
#define WIDEN(p) _mm512_cvtepi8_epi16(_mm256_loadu_si256((const __m256i *)(p)))
#define FROM_HALVES(p) _mm512_cvtph_ps(_mm256_loadu_si256((const __m256i *)(p)))
#if defined(__AVX512VNNI__)
#define ADD_PAIRS(sum, a, b) (Ints) _mm512_dpwssd_epi32((__m512i)(sum), (__m512i)(a), (__m512i)(b))
#else
#define ADD_PAIRS(sum, a, b) ((sum) + (Ints)_mm512_madd_epi16((__m512i)(a), (__m512i)(b)))
#endif
#elif defined(__AVX2__) && defined(__F16C__) && defined(__FMA__)
#define LANES 8
#define WIDEN(p) _mm256_cvtepi8_epi16(_mm_loadu_si128((const __m128i *)(p)))
#define FROM_HALVES(p) _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)(p)))
#define ADD_PAIRS(sum, a, b) ((sum) + (Ints)_mm256_madd_epi16((__m256i)(a), (__m256i)(b)))
#else
#error "this needs AVX2"
#endif

enum {
    PANEL = 2 * LANES,  // outputs, or cache positions, that a tile covers
    ROWS = 6,           // rows of a tile: 12 sums, 2 operands, a broadcast and a product fill AVX2's 16 registers
    SAFE_RUN = 512,     // 512 * 127 * 32767 still fits 32 bits
    BLOCK_BYTES = 384 * 1024,  // of activations, kept in the second-level cache while the weights stream past
    AHEAD_BYTES = 2048,
    POSITION_RUN = 64,
};

typedef int32_t Ints __attribute__((vector_size(LANES * 4), aligned(4), may_alias));
typedef float Floats __attribute__((vector_size(LANES * 4), aligned(4), may_alias));
typedef int32_t Pair __attribute__((may_alias));
typedef uint16_t Half;

typedef struct {
    int8_t *weights;  // [outputs / PANEL][inputs / 2][PANEL][2]
    float *scales, *bias;
    int outputs, inputs;
} Linear;

typedef struct {
    Linear qkv, out, gate_up, down;
    float *attention_norm, *query_norm, *key_norm, *value_norm, *mlp_norm, *output_norm;
    int heads, kv_heads, head_size, window, writes_cache, gated, sees_whole_images, gelu;
    float epsilon, scale, residual_scale;
} Layer;  // its attention or its MLP: see decoder.py

typedef struct {
    Half **caches;  // a layer's is [2][kv_heads][capacity][head_size], with each PANEL of keys transposed
    int first_row, rows, start, capacity;
} Span;

typedef struct {
    float *x, *cos, *sin;  // [rows][hidden], and [rows][rotary_size]
    float *wide, *narrow, *row_scales;
    float *query_scales;  // for each row, or NULL
    int16_t *quantised;
    int *visible_ends;  // for each row, or NULL: the tokens of an image may see past themselves
    Span *spans;
    int rows, span_count, rotary_size;
} Step;

// Calls `tile` with its row count as a constant, so that its sums stay in registers.
#define WITH_ROWS(rows, tile, ...)                                                                    \
    switch (rows) {                                                                                   \
        case 1: tile(1, __VA_ARGS__); break;  case 2: tile(2, __VA_ARGS__); break;                    \
        case 3: tile(3, __VA_ARGS__); break;  case 4: tile(4, __VA_ARGS__); break;                    \
        case 5: tile(5, __VA_ARGS__); break;  default: tile(6, __VA_ARGS__);                          \
    }
#define EACH_ROW _Pragma("GCC unroll 6") for (int r = 0; r < rows; r++)

// Adding 1.5 * 2^23 leaves the nearest integer in a float's low bits.
INLINE float nearest(float x) { return (x + 12582912.0f) - 12582912.0f; }

INLINE Floats exponential(Floats x) {
    Ints low = x < -87.0f, high = x > 87.0f;
    Floats bound = (Floats){0} + 87.0f;
    x = (Floats)(((Ints)x & ~(low | high)) | ((Ints)-bound & low) | ((Ints)bound & high));
    Floats n = (x * 1.44269504f + 12582912.0f) - 12582912.0f;
    Floats f = x - n * 0.693359375f + n * 2.12194440e-4f;
    Floats series = 1 + f * (1 + f * (0.5f + f * (1 / 6.0f + f * (1 / 24.0f + f * (1 / 120.0f + f * (1 / 720.0f))))));
    return (Floats)(((Ints)series + (__builtin_convertvector(n, Ints) << 23)) & ~low);
}

INLINE float from_bf16(uint16_t bits) { return (union { uint32_t u; float f; }){(uint32_t)bits << 16}.f; }

// Quantises bf16 rows into the outputs from `first` on.
void pack(Linear *to, const uint16_t *from, int first, int count) {
    const int inputs = to->inputs;
#pragma omp parallel for schedule(dynamic, PANEL)
    for (int row = 0; row < count; row++) {
        const uint16_t *source = from + (size_t)row * inputs;
        int16_t peak = 0;  // the bits of positive floats sort as the floats do
        for (int k = 0; k < inputs; k++) peak = MAX(peak, (int16_t)(source[k] & 0x7fff));
        const int output = first + row;
        const float scale = to->scales[output] = MAX(from_bf16(peak), 1e-12f) / 127, inverse = 1 / scale;
        int8_t values[inputs], *panel = to->weights + (size_t)(output / PANEL) * PANEL * inputs + output % PANEL * 2;
        for (int k = 0; k < inputs; k++) values[k] = (int8_t)(int)nearest(from_bf16(source[k]) * inverse);
        for (int k = 0; k < inputs; k += 2) memcpy(panel + k * PANEL, values + k, 2);
    }
}

static void normalise(float *out, const float *x, const float *weight, int size, float epsilon) {
    float squares = 0;
#pragma omp simd reduction(+ : squares)
    for (int k = 0; k < size; k++) squares += x[k] * x[k];
    const float inverse = 1 / sqrtf(squares / size + epsilon);
    for (int k = 0; k < size; k++) out[k] = x[k] * inverse * weight[k];
}

static void quantise_row(const Step *step, int row, const float *x, int size) {
    int32_t peak = 0;
    for (int k = 0; k < size; k++) peak = MAX(peak, ((const Pair *)x)[k] & 0x7fffffff);
    const float scale = MAX(((union { int32_t i; float f; }){peak}.f), 1e-12f) / 32767, inverse = 1 / scale;
    int16_t *out = step->quantised + (size_t)row * size;
    for (int k = 0; k < size; k++) out[k] = (int16_t)(int)nearest(x[k] * inverse);
    step->row_scales[row] = scale;
}

static void quantise(const Step *step, const float *x, int size, const float *norm, float epsilon) {
#pragma omp for
    for (int row = 0; row < step->rows; row++) {
        float normed[size];
        if (norm) normalise(normed, x + (size_t)row * size, norm, size, epsilon);
        quantise_row(step, row, norm ? normed : x + (size_t)row * size, size);
    }
}

INLINE void integer_tile(const int rows, const int8_t *panel, const int16_t *x, int inputs, Floats totals[ROWS][2]) {
    EACH_ROW totals[r][0] = totals[r][1] = (Floats){0};
    for (int run = 0; run < inputs; run += SAFE_RUN) {
        Ints sums[ROWS][2];
        EACH_ROW sums[r][0] = sums[r][1] = (Ints){0};
        for (int k = run, end = MIN(run + SAFE_RUN, inputs); k < end; k += 2) {
            __builtin_prefetch(panel + k * PANEL + AHEAD_BYTES);
            const Ints left = (Ints)WIDEN(panel + k * PANEL), right = (Ints)WIDEN(panel + k * PANEL + PANEL);
            EACH_ROW {
                const Ints pair = (Ints){0} + *(const Pair *)(x + (size_t)r * inputs + k);
                Ints a = ADD_PAIRS(sums[r][0], pair, left);
                __asm__ volatile("" : "+v"(a));  // or the compiler gathers the products first, and spills the sums
                Ints b = ADD_PAIRS(sums[r][1], pair, right);
                __asm__ volatile("" : "+v"(b));
                sums[r][0] = a, sums[r][1] = b;
            }
        }
        EACH_ROW {
            totals[r][0] += __builtin_convertvector(sums[r][0], Floats);
            totals[r][1] += __builtin_convertvector(sums[r][1], Floats);
        }
    }
}

static __attribute__((noinline)) void multiply_tile(int rows, const int8_t *panel, const int16_t *x, int inputs, Floats totals[ROWS][2]) {
    WITH_ROWS(rows, integer_tile, panel, x, inputs, totals)
}

// The step's quantised rows times the weights, written or added to `out`, which is [rows][outputs].
static void multiply(const Step *step, const Linear *linear, float *out, int add) {
    const int inputs = linear->inputs, panels = linear->outputs / PANEL;
    const int block = MAX(1, BLOCK_BYTES / (2 * inputs * ROWS)) * ROWS;
    for (int first = 0; first < step->rows; first += block) {
        // Guided, so that a thread which loses its core for a moment is not waited for.
#pragma omp for schedule(guided, 2) nowait
        for (int p = 0; p < panels; p++)
            for (int row = first; row < MIN(first + block, step->rows); row += ROWS) {
                const int rows = MIN(ROWS, step->rows - row);
                Floats totals[ROWS][2];
                multiply_tile(rows, linear->weights + (size_t)p * PANEL * inputs, step->quantised + (size_t)row * inputs, inputs, totals);
                for (int r = 0; r < rows; r++)
                    for (int half = 0, column = p * PANEL; half < 2; half++, column += LANES) {
                        Floats *target = (Floats *)(out + (size_t)(row + r) * linear->outputs + column);
                        Floats value = totals[r][half] * *(Floats *)(linear->scales + column) * step->row_scales[row + r];
                        value += *(Floats *)(linear->bias + column);
                        if (add) value += *target;
                        *target = value;
                    }
            }
    }
#pragma omp barrier
}

// Adds the projection of the step's quantised rows to the residual stream.
static void add_projection(const Layer *layer, const Step *step, const Linear *linear) {
    if (!layer->output_norm && layer->residual_scale == 1) {
        multiply(step, linear, step->x, 1);
        return;
    }
    const int size = linear->outputs;
    multiply(step, linear, step->narrow, 0);
#pragma omp for
    for (int row = 0; row < step->rows; row++) {
        float *out = step->narrow + (size_t)row * size, *x = step->x + (size_t)row * size;
        if (layer->output_norm) normalise(out, out, layer->output_norm, size, layer->epsilon);
        for (int k = 0; k < size; k++) x[k] += out[k] * layer->residual_scale;
    }
}

// out[r][0..PANEL) += the sum over k of a[r][k] * b[k][0..PANEL)
INLINE void float_tile(const int rows, const float *a, int a_stride, const Half *b, int b_stride, int depth, float *out, int out_stride) {
    Floats sums[ROWS][2];
    EACH_ROW sums[r][0] = *(Floats *)(out + r * out_stride), sums[r][1] = *(Floats *)(out + r * out_stride + LANES);
    for (int k = 0; k < depth; k++) {
        const Floats left = (Floats)FROM_HALVES(b + k * b_stride), right = (Floats)FROM_HALVES(b + k * b_stride + LANES);
        EACH_ROW sums[r][0] += a[r * a_stride + k] * left, sums[r][1] += a[r * a_stride + k] * right;
    }
    EACH_ROW *(Floats *)(out + r * out_stride) = sums[r][0], *(Floats *)(out + r * out_stride + LANES) = sums[r][1];
}

INLINE void prefetch(const Half *from, int count) {
    for (int k = 0; k < count; k += 32) __builtin_prefetch(from + k);
}

// Turns the scores of positions [from, to) into weights and zeroes the rest. Returns their sum.
static float weigh(float *scores, int count, int from, int to) {
    float peak = -INFINITY, sum = 0;
    for (int k = 0; k < from; k++) scores[k] = -INFINITY;
    for (int k = to; k < count; k++) scores[k] = -INFINITY;
#pragma omp simd reduction(max : peak)
    for (int k = 0; k < count; k++) peak = MAX(peak, scores[k]);
    Floats sums = {0};
    for (int k = 0; k < count; k += LANES) sums += *(Floats *)(scores + k) = exponential(*(Floats *)(scores + k) - peak);
    for (int lane = 0; lane < LANES; lane++) sum += sums[lane];
    return sum;
}

INLINE int visible_end(const Layer *layer, const Step *step, const Span *span, int token) {
    if (layer->sees_whole_images && step->visible_ends) return step->visible_ends[span->first_row + token];
    return span->start + token + 1;
}

// Up to ROWS queries of one key head. Query q of a span is its token q / group, and that head's query head q % group.
static void attend(const Layer *layer, const Step *step, const Span *span, const Half *cache, int kv_head, int first, float *scores) {
    const int size = layer->head_size, group = layer->heads / layer->kv_heads, rows = MIN(ROWS, span->rows * group - first);
    const int end = visible_end(layer, step, span, (first + rows - 1) / group);
    const int begin = layer->window ? MAX(0, span->start + first / group - layer->window + 1) / PANEL * PANEL : 0;
    const int count = (end - begin + PANEL - 1) / PANEL * PANEL;
    const Half *keys = cache + ((size_t)kv_head * span->capacity + begin) * size;
    const Half *values = keys + (size_t)layer->kv_heads * span->capacity * size;
    float queries[ROWS][size], mixed[ROWS][size], sums[ROWS];
    for (int r = 0, q = first; r < rows; r++, q++) {
        const int row = span->first_row + q / group;
        const float *query = step->wide + (size_t)row * layer->qkv.outputs + (kv_head * group + q % group) * size;
        const float scale = step->query_scales ? layer->scale * step->query_scales[row] : layer->scale;
        for (int k = 0; k < size; k++) queries[r][k] = query[k] * scale, mixed[r][k] = 0;
    }
    memset(scores, 0, sizeof(float) * rows * count);
    for (int at = 0; at < count; at += PANEL) {
        if (first == 0) prefetch(keys + (size_t)(at + 2 * PANEL) * size, PANEL * size);
        WITH_ROWS(rows, float_tile, queries[0], size, keys + (size_t)at * size, PANEL, size, scores + at, count)
    }
    for (int r = 0; r < rows; r++) {
        const int token = (first + r) / group;
        const int from = layer->window ? MAX(0, span->start + token + 1 - layer->window - begin) : 0;
        sums[r] = weigh(scores + r * count, count, from, visible_end(layer, step, span, token) - begin);
    }
    for (int at = 0; at < end - begin; at += POSITION_RUN)
        for (int k = 0, depth = MIN(POSITION_RUN, end - begin - at); k < size; k += PANEL) {
            if (first == 0) prefetch(values + (size_t)(at + POSITION_RUN) * size + k * POSITION_RUN, PANEL * POSITION_RUN);
            WITH_ROWS(rows, float_tile, scores + at, count, values + (size_t)at * size + k, size, depth, mixed[0] + k, size)
        }
    for (int r = 0, q = first; r < rows; r++, q++) {
        const int row = span->first_row + q / group, head = kv_head * group + q % group;
        float *out = step->narrow + (size_t)row * layer->out.inputs + head * size;
        for (int k = 0; k < size; k++) out[k] = mixed[r][k] / sums[r];
        if (!layer->gated) continue;
        const float *gate = step->wide + (size_t)row * layer->qkv.outputs + (layer->heads + 2 * layer->kv_heads + head) * size;
        for (int k = 0; k < size; k += LANES) *(Floats *)(out + k) /= 1 + exponential(-*(Floats *)(gate + k));
    }
}

static void rotate(const Layer *layer, const Step *step, int row, float *head, const float *norm) {
    const int half = step->rotary_size / 2;
    const float *cos = step->cos + (size_t)row * 2 * half, *sin = step->sin + (size_t)row * 2 * half;
    if (norm) normalise(head, head, norm, layer->head_size, layer->epsilon);
    for (int k = 0; k < half; k++) {
        const float a = head[k], b = head[k + half];
        head[k] = a * cos[k] - b * sin[k], head[k + half] = b * cos[k] + a * sin[k];
    }
}

INLINE Half to_half(float x) { return _cvtss_sh(MAX(MIN(x, 65504.0f), -65504.0f), 0); }

// Applies the positions to one key head and its query heads, and appends its keys and values to the cache.
static void remember(const Layer *layer, const Step *step, const Span *span, Half *cache, int kv_head) {
    const int size = layer->head_size, group = layer->heads / layer->kv_heads;
    Half *keys = cache + (size_t)kv_head * span->capacity * size, *values = keys + (size_t)layer->kv_heads * span->capacity * size;
    for (int row = span->first_row, at = span->start; at < span->start + span->rows; row++, at++) {
        float *qkv = step->wide + (size_t)row * layer->qkv.outputs, *key = qkv + (layer->heads + kv_head) * size;
        for (int head = kv_head * group; head < (kv_head + 1) * group; head++) rotate(layer, step, row, qkv + head * size, layer->query_norm);
        if (!layer->writes_cache) continue;
        float *value = key + layer->kv_heads * size;
        rotate(layer, step, row, key, layer->key_norm);
        if (layer->value_norm) normalise(value, value, layer->value_norm, size, layer->epsilon);
        for (int k = 0; k < size; k++) {
            keys[(size_t)(at / PANEL) * PANEL * size + k * PANEL + at % PANEL] = to_half(key[k]);
            values[(size_t)at * size + k] = to_half(value[k]);
        }
    }
}

// `scores` has room for ROWS rows of the longest cache, for each thread.
void attention(const Layer *layer, const Step *step, int index, float *scores, int longest) {
#pragma omp parallel
    {
        quantise(step, step->x, layer->qkv.inputs, layer->attention_norm, layer->epsilon);
        multiply(step, &layer->qkv, step->wide, 0);
#pragma omp for schedule(dynamic)
        for (int kv_head = 0; kv_head < layer->kv_heads; kv_head++)
            for (const Span *span = step->spans; span < step->spans + step->span_count; span++)
                remember(layer, step, span, span->caches[index], kv_head);
        for (const Span *span = step->spans; span < step->spans + step->span_count; span++) {
            const int tiles = (span->rows * (layer->heads / layer->kv_heads) + ROWS - 1) / ROWS;
#pragma omp for schedule(guided) nowait
            for (int task = 0; task < layer->kv_heads * tiles; task++)
                attend(layer, step, span, span->caches[index], task / tiles, task % tiles * ROWS, scores + (size_t)omp_get_thread_num() * ROWS * longest);
        }
#pragma omp barrier
        quantise(step, step->narrow, layer->out.inputs, NULL, 0);
        add_projection(layer, step, &layer->out);
    }
}

// SiLU is x * sigmoid(x), and GELU in its tanh form is x * sigmoid of a cubic.
INLINE Floats activate(Floats x, int gelu) {
    Floats logit = x;
    if (gelu) logit = 1.59576912f * (x + 0.044715f * x * x * x);
    return x / (1 + exponential(-logit));
}

void feed_forward(const Layer *layer, const Step *step) {
    const int size = layer->down.inputs;
#pragma omp parallel
    {
        quantise(step, step->x, layer->gate_up.inputs, layer->mlp_norm, layer->epsilon);
        multiply(step, &layer->gate_up, step->wide, 0);
#pragma omp for
        for (int row = 0; row < step->rows; row++) {
            Floats *gate = (Floats *)(step->wide + (size_t)row * 2 * size), *up = gate + size / LANES;
            for (int k = 0; k < size / LANES; k++) gate[k] = activate(gate[k], layer->gelu) * up[k];
            quantise_row(step, row, (float *)gate, size);
        }
        add_projection(layer, step, &layer->down);
    }
}

// step->wide = linear(step->x), through an RMS norm if one is given.
void project(const Linear *linear, const Step *step, const float *norm, float epsilon) {
#pragma omp parallel
    {
        quantise(step, step->x, linear->inputs, norm, epsilon);
        multiply(step, linear, step->wide, 0);
    }
}

int threads(void) { return omp_get_max_threads(); }
