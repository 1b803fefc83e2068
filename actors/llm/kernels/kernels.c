// A decoder layer for x86 and 64-bit Arm, built for the machine that runs it: see native.py.
//
// No row's result depends on the rows beside it, so batching and speculation never change an answer.

#include <omp.h>

#include "attention.h"
#include "delta_net.h"
#include "experts.h"
#include "gating.h"
#include "multiply.h"
#include "pack.h"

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

// `index` is the layer's cache. `scores` has room for ROWS rows of the longest cache, for each thread.
void attention(const Layer *layer, const Step *step, int index, float *scores, int longest) {
    const Span *const end = step->spans + step->span_count;
#pragma omp parallel
    {
        float *own_scores = scores + (size_t)omp_get_thread_num() * ROWS * longest;
        quantise(step, step->x, layer->qkv.inputs, layer->attention_norm, layer->epsilon);
        multiply(step, &layer->qkv, step->wide, 0);
#pragma omp for schedule(dynamic)
        for (int kv_head = 0; kv_head < layer->kv_heads; kv_head++)
            for (const Span *span = step->spans; span < end; span++) remember(layer, step, span, index, kv_head);
        for (const Span *span = step->spans; span < end; span++) {
            const int tiles = (span->rows * (layer->heads / layer->kv_heads) + ROWS - 1) / ROWS;
#pragma omp for schedule(guided) nowait
            for (int task = 0; task < layer->kv_heads * tiles; task++)
                attend(layer, step, span, index, task / tiles, task % tiles * ROWS, own_scores);
        }
#pragma omp barrier
        quantise(step, step->narrow, layer->out.inputs, NULL, 0);
        add_projection(layer, step, &layer->out);
    }
}

// `gates` has room for two floats for each row and value head.
void recurrence(const Layer *layer, const DeltaNet *net, const Step *step, float *gates) {
#pragma omp parallel
    {
        find_gates(layer, net, step, gates);
        quantise(step, step->x, layer->qkv.inputs, layer->attention_norm, layer->epsilon);
        multiply(step, &layer->qkv, step->wide, 0);
#pragma omp for collapse(2) schedule(dynamic)
        for (int span = 0; span < step->span_count; span++)
            for (int key_head = 0; key_head < net->key_heads; key_head++) recur(layer, net, step, step->spans + span, gates, key_head);
        quantise(step, step->narrow, layer->out.inputs, NULL, 0);
        add_projection(layer, step, &layer->out);
    }
}

void feed_forward(const Layer *layer, const Step *step) {
#pragma omp parallel
    {
        quantise(step, step->x, layer->gate_up.inputs, layer->mlp_norm, layer->epsilon);
        multiply(step, &layer->gate_up, step->wide, 0);
        gate_rows(layer, step);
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
int quantised_group_bytes(void) { return sizeof(Group); }

// For benchmarks: every thread multiplies bytes that are in its registers. Returns the count of products.
double multiply_at_peak(long rounds) {
#pragma omp parallel
    {
        Ints sums[ROWS][2] = {0};
        for (long round = 0; round < rounds; round++)
            UNROLLED for (int r = 0; r < ROWS; r++)
                EACH_HALF sums[r][h] = in_order(dot_nibbles(sums[r][h], in_order((Ints){1}), (Ints){2}));
    }
    return (double)rounds * ROWS * PANEL * 4 * threads();
}
