// A mixture of experts. Each row is copied once for each expert that it has chosen, and the copies are sorted by expert,
// so that an expert's weights are read once for all its rows.

#pragma once
#include "gating.h"
#include "multiply.h"

typedef struct {
    float *weights, *bias;  // [experts][hidden], and [experts]
    float *norm;            // of the router's input
    float *expert_scales;
    int experts, chosen, renormalises;
} Router;

typedef struct {
    Step copies;    // with room for rows * chosen rows
    float *logits;  // [rows][experts]
    float *shares;  // [rows][chosen]
    int *places;    // [rows][chosen]: first the expert, and then the row of its copy
} Routing;

enum { ROUTED_ROWS = DOTTED_ROWS, ROUTED_EXPERTS = 16, PANELS_IN_TASK = 4 };

// In floats, since a rounding error here would choose another expert.
static void score_experts(const Layer *layer, const Router *router, const Step *step, float *logits) {
    const int size = layer->gate_up.inputs;
#pragma omp for
    for (int row = 0; row < step->rows; row++)
        normalise(step->narrow + (size_t)row * size, step->x + (size_t)row * size, router->norm, size, layer->epsilon);
#pragma omp for collapse(2) schedule(guided)
    for (int row = 0; row < step->rows; row += ROUTED_ROWS)
        for (int first = 0; first < router->experts; first += ROUTED_EXPERTS)
            for (int expert = first; expert < MIN(first + ROUTED_EXPERTS, router->experts); expert++) {
                const float *x = step->narrow + (size_t)row * size, *weights = router->weights + (size_t)expert * size;
                float *own = logits + (size_t)row * router->experts + expert;
                if (row + ROUTED_ROWS <= step->rows) dot_floats(ROUTED_ROWS, x, weights, size, own, router->experts);
                else for (int r = 0; row + r < step->rows; r++) dot_floats(1, x + r * size, weights, size, own + r * router->experts, 0);
            }
}

static void choose_experts(const Router *router, float *logits, int *experts, float *shares) {
    float peak = 0, sum = 0;
    for (int expert = 0; expert < router->experts; expert++) logits[expert] += router->bias[expert];
    for (int rank = 0; rank < router->chosen; rank++) {
        int best = 0;
        for (int expert = 1; expert < router->experts; expert++) best = logits[expert] > logits[best] ? expert : best;
        if (!rank) peak = logits[best];
        experts[rank] = best;
        sum += shares[rank] = exponential(all(logits[best] - peak))[0];
        logits[best] = -INFINITY;
    }
    if (!router->renormalises)
        for (int expert = 0; expert < router->experts; expert++) sum += exponential(all(logits[expert] - peak))[0];
    for (int rank = 0; rank < router->chosen; rank++) shares[rank] *= router->expert_scales[experts[rank]] / sum;
}

// The experts that have rows, in order. The rows of the nth are starts[n] to starts[n + 1].
typedef struct {
    int count, *experts, *starts;
} Busy;

static void sort_by_expert(const Router *router, int copies, int *places, Busy *busy) {
    int next[router->experts];
    memset(next, 0, sizeof(next));
    for (int copy = 0; copy < copies; copy++) next[places[copy]]++;
    busy->count = busy->starts[0] = 0;
    for (int expert = 0; expert < router->experts; expert++) {
        const int rows = next[expert];
        next[expert] = busy->starts[busy->count];
        if (rows) busy->experts[busy->count] = expert, busy->starts[++busy->count] = next[expert] + rows;
    }
    for (int copy = 0; copy < copies; copy++) places[copy] = next[places[copy]]++;
}

// Each of the matrices holds all experts, one after another. `out` is [copies][one expert's outputs].
static void multiply_by_experts(const Step *copies, const Linear *linear, int experts, const Busy *busy, float *out) {
    int column = 0;
    for (const Matrix *matrix = linear->weights; matrix < linear->weights + linear->matrices; matrix++) {
        const int outputs = matrix->outputs / experts;
#pragma omp for collapse(2) schedule(guided) nowait
        for (int nth = 0; nth < busy->count; nth++)
            for (int first = 0; first < outputs; first += PANELS_IN_TASK * PANEL)
                for (int output = first; output < MIN(first + PANELS_IN_TASK * PANEL, outputs); output += PANEL) {
                    const int stacked = busy->experts[nth] * outputs + output;
                    multiply_panel(copies, matrix, stacked, busy->starts[nth], busy->starts[nth + 1],
                                   linear->bias + column * experts + stacked, out + column + output, linear->outputs / experts, 0);
                }
        column += outputs;
    }
#pragma omp barrier
}

// Adds the experts' answer to `out`, which is [rows][hidden] and may be step->x.
void mixture(const Layer *layer, const Router *router, const Step *step, const Routing *routing, float *out) {
    const int size = layer->gate_up.inputs, chosen = router->chosen;
    const Step *copies = &routing->copies;
    int experts[router->experts], starts[router->experts + 1];
    Busy busy = {0, experts, starts};
#pragma omp parallel
    {
        score_experts(layer, router, step, routing->logits);
#pragma omp for nowait
        for (int row = 0; row < step->rows; row++)
            choose_experts(router, routing->logits + (size_t)row * router->experts, routing->places + row * chosen, routing->shares + row * chosen);
        quantise(step, step->x, size, layer->mlp_norm, layer->epsilon);
#pragma omp single
        sort_by_expert(router, copies->rows, routing->places, &busy);
#pragma omp for
        for (int copy = 0; copy < copies->rows; copy++)
            memcpy(quantised_row(copies, routing->places[copy], size), quantised_row(step, copy / chosen, size),
                   sizeof(Group) * terms_of(step) * size / GROUP);
        multiply_by_experts(copies, &layer->gate_up, router->experts, &busy, copies->wide);
        gate_rows(layer, copies);
        multiply_by_experts(copies, &layer->down, router->experts, &busy, copies->wide);
#pragma omp for
        for (int row = 0; row < step->rows; row++)
            for (int copy = row * chosen; copy < (row + 1) * chosen; copy++) {
                const float *answer = copies->wide + (size_t)routing->places[copy] * size;
                for (int k = 0; k < size; k++) out[(size_t)row * size + k] += answer[k] * routing->shares[copy];
            }
    }
}
