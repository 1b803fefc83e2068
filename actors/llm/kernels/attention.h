// Attention over one sequence's cache, a key head at a time.

#pragma once
#include "cache_bytes.h"
#include "cache_halves.h"
#include "step.h"

typedef struct {
    uint8_t *keys, *values;
} HeadCache;

// From position `begin` on, which is a multiple of GROUP.
INLINE HeadCache head_cache(const Layer *layer, const Step *step, const Span *span, int index, int kv_head, int begin) {
    const size_t position_bytes = step->cache_bits == 8 ? layer->head_size + sizeof(float) : 2 * layer->head_size;
    uint8_t *keys = span->caches[index] + ((size_t)kv_head * span->capacity + begin) * position_bytes;
    return (HeadCache){keys, keys + (size_t)layer->kv_heads * span->capacity * position_bytes};
}

static void rotate(const Layer *layer, const Step *step, int row, float *head, const float *norm) {
    const int half = step->rotary_size / 2;
    const float *cos = step->cos + (size_t)row * 2 * half, *sin = step->sin + (size_t)row * 2 * half;
    if (norm) normalise(head, head, norm, layer->head_size, layer->epsilon);
    for (int k = 0; k < half; k++) {
        const float a = head[k], b = head[k + half];
        head[k] = a * cos[k] - b * sin[k], head[k + half] = b * cos[k] + a * sin[k];
    }
    if (step->cache_bits == 8) spread_outliers(head, layer->head_size);
}

// Applies the positions to one key head and its query heads, and appends its keys and values to the cache.
static void remember(const Layer *layer, const Step *step, const Span *span, int index, int kv_head) {
    const int size = layer->head_size, group = layer->heads / layer->kv_heads;
    const HeadCache cache = head_cache(layer, step, span, index, kv_head, 0);
    for (int row = span->first_row, at = span->start; at < span->start + span->rows; row++, at++) {
        float *qkv = step->wide + (size_t)row * layer->qkv.outputs, *key = qkv + (layer->heads + kv_head) * size;
        for (int head = kv_head * group; head < (kv_head + 1) * group; head++)
            rotate(layer, step, row, qkv + head * size, layer->query_norm);
        if (!layer->writes_cache) continue;
        float *value = key + layer->kv_heads * size;
        rotate(layer, step, row, key, layer->key_norm);
        if (layer->value_norm) normalise(value, value, layer->value_norm, size, layer->epsilon);
        if (step->cache_bits == 8) store_in_bytes(cache.keys, cache.values, at, key, value, size);
        else store_halves(cache.keys, cache.values, at, key, value, size);
    }
}

// Turns the scores of positions [from, to) into weights and zeroes the rest. Returns their sum, and the sink's.
static float weigh(float *scores, int count, int from, int to, float sink) {
    for (int k = 0; k < from; k++) scores[k] = -INFINITY;
    for (int k = to; k < count; k++) scores[k] = -INFINITY;
    Floats peaks = all(sink);
    for (int k = 0; k < count; k += LANES) peaks = larger(peaks, *(Floats *)(scores + k));
    const float peak = largest_lane(peaks);
    Sum sum = {0};
    for (int k = 0; k < count; k += 16)
        UNROLLED for (int part = 0; part < 16 / LANES; part++) {
            Floats *weights = (Floats *)(scores + k) + part;
            *weights = exponential(*weights - peak);
            sum.parts[part] += *weights;
        }
    return total_of(&sum) + exponential(all(sink - peak))[0];
}

INLINE int visible_begin(const Layer *layer, const Span *span, int token) {
    return layer->window ? MAX(0, span->start + token + 1 - layer->window) : 0;
}

INLINE int visible_end(const Layer *layer, const Step *step, const Span *span, int token) {
    if (layer->sees_whole_images && step->visible_ends) return step->visible_ends[span->first_row + token];
    return span->start + token + 1;
}

// Up to ROWS queries of one key head. Query q of a span is its token q / group, and that head's query head q % group.
static void attend(const Layer *layer, const Step *step, const Span *span, int index, int kv_head, int first, float *scores) {
    const int size = layer->head_size, group = layer->heads / layer->kv_heads, rows = MIN(ROWS, span->rows * group - first);
    const int begin = visible_begin(layer, span, first / group) / GROUP * GROUP;
    const int filled = visible_end(layer, step, span, (first + rows - 1) / group) - begin;
    const int count = (filled + GROUP - 1) / GROUP * GROUP;
    const HeadCache cache = head_cache(layer, step, span, index, kv_head, begin);
    float queries[ROWS][size], mixed[ROWS][size], sums[ROWS];
    for (int r = 0, q = first; r < rows; r++, q++) {
        const int row = span->first_row + q / group;
        const float *query = step->wide + (size_t)row * layer->qkv.outputs + (kv_head * group + q % group) * size;
        const float scale = step->query_scales ? layer->scale * step->query_scales[row] : layer->scale;
        for (int k = 0; k < size; k++) queries[r][k] = query[k] * scale;
    }

    if (step->cache_bits == 8) score_bytes(rows, queries[0], cache.keys, size, scores, count);
    else score_halves(rows, queries[0], (const Half *)cache.keys, size, scores, count);
    for (int r = 0; r < rows; r++) {
        const int token = (first + r) / group;
        const int from = visible_begin(layer, span, token) - begin, to = visible_end(layer, step, span, token) - begin;
        const float sink = layer->sinks ? layer->sinks[kv_head * group + (first + r) % group] : -INFINITY;
        sums[r] = weigh(scores + r * count, count, from, to, sink);
    }
    if (step->cache_bits == 8) mix_bytes(rows, scores, count, filled, cache.values, size, mixed[0]);
    else mix_halves(rows, scores, count, filled, (const Half *)cache.values, size, mixed[0]);

    for (int r = 0, q = first; r < rows; r++, q++) {
        const int row = span->first_row + q / group, head = kv_head * group + q % group;
        float *out = step->narrow + (size_t)row * layer->out.inputs + head * size;
        for (int k = 0; k < size; k++) out[k] = mixed[r][k] / sums[r];
        if (!layer->gated) continue;
        const float *gate = step->wide + (size_t)row * layer->qkv.outputs + (layer->heads + 2 * layer->kv_heads + head) * size;
        for (int k = 0; k < size; k += LANES) *(Floats *)(out + k) /= 1 + exponential(-*(Floats *)(gate + k));
    }
}
