// What an MLP makes of its gate and its other half.

#pragma once
#include "step.h"

enum { SILU, GELU_TANH, CLAMPED_SWISH };  // as decoder.py lists them

INLINE Floats silu(Floats x) { return x / (1 + exponential(-x)); }

// SiLU is x * sigmoid(x), GELU in its tanh form is x * sigmoid of a cubic, and gpt-oss has a steeper sigmoid.
INLINE Floats gated(const Layer *layer, Floats gate, Floats up) {
    Floats logit = gate;
    if (layer->activation == GELU_TANH) logit = 1.59576912f * (gate + 0.044715f * gate * gate * gate);
    if (layer->activation == CLAMPED_SWISH) {
        gate = smaller(gate, all(layer->limit));
        up = smaller(larger(up, all(-layer->limit)), all(layer->limit)) + 1;
        logit = 1.702f * gate;
    }
    return gate / (1 + exponential(-logit)) * up;
}

// From step->wide, whose rows have both halves, to the step's quantised rows. All threads call it.
static void gate_rows(const Layer *layer, const Step *step) {
    const int size = layer->down.inputs;
#pragma omp for
    for (int row = 0; row < step->rows; row++) {
        Floats *gate = (Floats *)(step->wide + (size_t)row * 2 * size), *up = gate + size / LANES;
        for (int k = 0; k < size / LANES; k++) gate[k] = gated(layer, gate[k], up[k]);
        quantise_row(quantised_row(step, row, size), (float *)gate, size, terms_of(step));
    }
}
