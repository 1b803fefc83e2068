// What Python hands over. native.py has the same structs.

#pragma once
#include "activations.h"

enum { MAX_MATRICES = 4 };

typedef struct {
    Matrix weights[MAX_MATRICES];  // their outputs side by side; each may have a format of its own
    float *bias;
    int matrices, outputs, inputs;
} Linear;

typedef struct {
    Linear qkv, out, gate_up, down;
    float *attention_norm, *query_norm, *key_norm, *value_norm, *mlp_norm, *output_norm;
    float *sinks;  // for each head, or NULL: the score of a position that has no value
    int heads, kv_heads, head_size, window, writes_cache, gated, sees_whole_images, activation;
    float epsilon, scale, residual_scale, limit;
} Layer;  // its attention or its MLP: see decoder.py

typedef struct {
    uint8_t **caches;  // a layer's is [2][kv_heads][capacity][bytes of a position]: see the two cache_*.h
    float *recurrent;  // the states of all its recurrent layers: see delta_net.h
    int first_row, rows, start, capacity;
} Span;

typedef struct {
    float *x, *cos, *sin;  // [rows][hidden], and [rows][rotary_size]
    float *wide, *narrow;
    float *query_scales;  // for each row, or NULL
    Group *quantised;     // [rows][terms][inputs / GROUP]
    int *visible_ends;    // for each row, or NULL: the tokens of an image may see past themselves
    Span *spans;
    int rows, span_count, rotary_size, activation_bits, cache_bits;
    int prompt_rows;  // the last so many
} Step;

INLINE int terms_of(const Step *step) { return step->activation_bits / 8; }

INLINE Group *quantised_row(const Step *step, int row, int size) {
    return step->quantised + (size_t)row * terms_of(step) * (size / GROUP);
}
