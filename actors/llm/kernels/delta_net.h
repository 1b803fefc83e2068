// A gated delta net, which is Qwen3.5's recurrent layer, over one sequence's state, a key head at a time.
//
// A state is the convolution's latest inputs, [taps - 1][channels], and then each value head's memory, as
// [value_size / LANES][key_size][LANES]. A row of step->wide is the queries, keys and values, and then the output's gate.

#pragma once
#include "gating.h"

typedef struct {
    float *taps;          // [tap_count][channels]
    float *gate_weights;  // [2][value_heads][hidden]: for the decay, and for the strength of a write
    float *rates, *rate_biases, *norm;
    int *places;  // of each value head among the output layer's inputs
    int key_heads, value_heads, key_size, value_size, tap_count;
    int offset;  // of its state among a sequence's, in floats
} DeltaNet;

INLINE int channels_of(const DeltaNet *net) { return 2 * net->key_heads * net->key_size + net->value_heads * net->value_size; }

// By a series, since the C library's logarithm differs between machines.
INLINE float softplus(float x) {
    const float small = exponential(all(-fabsf(x)))[0], z = small / (2 + small);
    float series = 0;
    for (int odd = 15; odd > 0; odd -= 2) series = series * z * z + 1.0f / odd;
    return MAX(x, 0) + 2 * z * series;
}

// `gates` is [rows][2][value_heads]. They are found in floats, since a decay's error grows with every token.
static void find_gates(const Layer *layer, const DeltaNet *net, const Step *step, float *gates) {
    const int size = layer->qkv.inputs, heads = net->value_heads;
#pragma omp for nowait
    for (int row = 0; row < step->rows; row++) {
        float normed[size], *own = gates + (size_t)row * 2 * heads;
        normalise(normed, step->x + (size_t)row * size, layer->attention_norm, size, layer->epsilon);
        for (int gate = 0; gate < 2 * heads; gate += 2)
            dot_floats(2, net->gate_weights + (size_t)gate * size, normed, size, own + gate, 1);
        for (int head = 0; head < heads; head++) {
            own[head] = exponential(all(-net->rates[head] * softplus(own[head] + net->rate_biases[head])))[0];
            own[heads + head] = 1 / (1 + exponential(all(-own[heads + head]))[0]);
        }
    }
}

// One row's channels from `first` on, in place.
static void convolve(const DeltaNet *net, float *history, float *row, int first, int count) {
    const int channels = channels_of(net), last = net->tap_count - 1;
    for (int k = first; k < first + count; k += LANES) {
        Floats later = *(Floats *)(row + k), sum = later * *(const Floats *)(net->taps + last * channels + k);
        for (int tap = last - 1; tap >= 0; tap--) {
            Floats *kept = (Floats *)(history + tap * channels + k), earlier = *kept;
            sum = fused(earlier, *(const Floats *)(net->taps + tap * channels + k), sum);
            *kept = later, later = earlier;
        }
        *(Floats *)(row + k) = silu(sum);
    }
}

static void scale_to_length(float *x, int size, float length) {
    float squares;
    dot_floats(1, x, x, size, &squares, 0);
    const float factor = length / sqrtf(squares + 1e-6f);
    for (int k = 0; k < size; k++) x[k] *= factor;
}

// One token, on LANES columns of a head's memory. Returns what the query reads from it afterwards.
INLINE Floats write_and_read(Floats *memory, const float *query, const float *key, int size, Floats value, float decay, float strength) {
    Floats recalled[4] = {0}, read[4] = {0};  // in parts, so that no sum waits for the one before
    for (int k = 0; k < size; k += 4)
        UNROLLED for (int part = 0; part < 4; part++) recalled[part] = fused(memory[k + part], all(key[k + part]), recalled[part]);
    const Floats change = (value - (recalled[0] + recalled[1] + recalled[2] + recalled[3]) * decay) * strength;
    for (int k = 0; k < size; k += 4)
        UNROLLED for (int part = 0; part < 4; part++) {
            const Floats written = fused(change, all(key[k + part]), memory[k + part] * decay);
            memory[k + part] = written;
            read[part] = fused(written, all(query[k + part]), read[part]);
        }
    return read[0] + read[1] + read[2] + read[3];
}

// From step->wide to step->narrow.
static void recur(const Layer *layer, const DeltaNet *net, const Step *step, const Span *span, const float *gates, int key_head) {
    const int key_size = net->key_size, size = net->value_size, group = net->value_heads / net->key_heads;
    const int query = key_head * key_size, key = query + net->key_heads * key_size, values = 2 * net->key_heads * key_size;
    const int channels = channels_of(net), end = span->first_row + span->rows;
    float *history = span->recurrent + net->offset, *memories = history + (net->tap_count - 1) * channels;
    for (int row = span->first_row; row < end; row++) {
        float *own = step->wide + (size_t)row * layer->qkv.outputs;
        convolve(net, history, own, query, key_size);
        convolve(net, history, own, key, key_size);
        convolve(net, history, own, values + key_head * group * size, group * size);
        scale_to_length(own + query, key_size, 1 / sqrtf(key_size));
        scale_to_length(own + key, key_size, 1);
    }
    for (int head = key_head * group; head < (key_head + 1) * group; head++) {
        for (int column = head * size; column < (head + 1) * size; column += LANES)
            for (int row = span->first_row; row < end; row++) {
                float *own = step->wide + (size_t)row * layer->qkv.outputs;
                const float *gate = gates + (size_t)row * 2 * net->value_heads + head;
                Floats *memory = (Floats *)(memories + (size_t)column * key_size), *value = (Floats *)(own + values + column);
                *value = write_and_read(memory, own + query, own + key, key_size, *value, gate[0], gate[net->value_heads]);
            }
        for (int row = span->first_row; row < end; row++) {
            const float *own = step->wide + (size_t)row * layer->qkv.outputs + head * size;
            float *out = step->narrow + (size_t)row * layer->out.inputs + net->places[head] * size;
            normalise(out, own + values, net->norm, size, layer->epsilon);
            for (int k = 0; k < size; k += LANES) *(Floats *)(out + k) *= silu(*(const Floats *)(own + channels + k));
        }
    }
}
