// A step's rows times a linear layer, shared out among the threads. All of them call these.

#pragma once
#include "step.h"
#include "tile.h"

enum {
    BLOCK_BYTES = 384 * 1024,  // of activations, kept in the second-level cache while the weights stream past
    AHEAD_BYTES = 3072,
};

static void quantise(const Step *step, const float *x, int size, const float *norm, float epsilon) {
#pragma omp for
    for (int row = 0; row < step->rows; row++) {
        const float *values = x + (size_t)row * size;
        float normed[size];
        if (norm) normalise(normed, values, norm, size, epsilon);
        quantise_row(quantised_row(step, row, size), norm ? normed : values, size, terms_of(step));
    }
}

// Rows from `first` on, by the panel that begins at the matrix's `output`. `out` and `bias` begin there too.
static void multiply_panel(const Step *step, const Matrix *matrix, int output, int first, int end, const float *bias,
                           float *out, int out_stride, int add) {
    const int groups = matrix->inputs / GROUP;
    EACH_HALF __builtin_prefetch((const Floats *)bias + h);
    Operands operands = {
        .panel = panel_of(matrix, output),
        .block_stride = block_bytes(matrix->format),
        .ahead = AHEAD_BYTES,
        .row_stride = terms_of(step) * groups,
        .groups = groups,
    };
    for (int row = first; row < end; row += ROWS) {
        const int rows = MIN(ROWS, end - row);
        Totals totals = {0};
        for (int term = 0; term < terms_of(step); term++) {
            operands.x = quantised_row(step, row, matrix->inputs) + term * groups;
            TILES[matrix->format](rows, &operands, totals);
        }
        for (int r = 0; r < rows; r++) EACH_HALF {
            Floats *target = (Floats *)(out + (size_t)(row + r) * out_stride) + h;
            Floats value = totals[r][h];
            if (matrix->format == INT8) value *= ((const Floats *)int8_scales(matrix, output))[h];
            value += ((const Floats *)bias)[h];
            if (add) value += *target;
            *target = value;
        }
    }
}

// The step's quantised rows times the weights, written or added to `out`, which is [rows][outputs].
static void multiply(const Step *step, const Linear *linear, float *out, int add) {
    const int row_bytes = terms_of(step) * linear->inputs / GROUP * sizeof(Group);
    const int block = MAX(1, BLOCK_BYTES / (row_bytes * ROWS)) * ROWS;
    for (int first = 0; first < step->rows; first += block) {
        const int end = MIN(first + block, step->rows);
        int column = 0;
        for (const Matrix *matrix = linear->weights; matrix < linear->weights + linear->matrices; matrix++) {
            // Guided, so that a thread which loses its core for a moment is not waited for.
#pragma omp for schedule(guided, 2) nowait
            for (int output = 0; output < matrix->outputs; output += PANEL)
                multiply_panel(step, matrix, output, first, end, linear->bias + column + output, out + column + output,
                               linear->outputs, add);
            column += matrix->outputs;
        }
    }
#pragma omp barrier
}
