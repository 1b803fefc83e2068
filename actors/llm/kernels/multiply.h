// A step's rows times a linear layer, shared out among the threads. All of them call these.

#pragma once
#include "step.h"
#include "widening.h"

enum {
    BLOCK_BYTES = 384 * 1024,  // of activations, kept in the second-level cache while the weights stream past
    AHEAD_BYTES = 3072,
    SLAB_ROWS = 240,  // whose part of a slab stays in the second-level cache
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

// The same for a prompt's rows, and one slab of the inputs. The first slab brings the bias, and the others add.
static void multiply_slab(const Step *step, const Matrix *matrix, int output, int group, int first, int end,
                          const float *bias, float *out, int out_stride, int add) {
    const Format format = matrix->format;
    const int groups = MIN(SLAB_GROUPS, matrix->inputs / GROUP - group), in_block = LAYOUTS[format].groups_in_block;
    const uint8_t *slab = panel_of(matrix, output) + (size_t)(group / in_block) * block_bytes(format);
    const float *scales = matrix->widened_scales + output;
    uint8_t widened[SLAB_GROUPS * QUADS * PLANE] __attribute__((aligned(64)));
    widen_slab(format, slab, groups, scales, widened);
    Operands operands = {.panel = widened, .block_stride = group_bytes(INT8), .row_stride = matrix->inputs / GROUP, .groups = groups};
    // The next panel's slab comes from memory meanwhile, a share with each tile.
    const uint8_t *next = slab + panel_bytes(matrix);
    const int share = groups / in_block * block_bytes(format) / ((end - first + ROWS - 1) / ROWS) + 64;
    for (int row = first; row < end; row += ROWS, next += share) {
        for (int line = 0; line < share; line += 64) __builtin_prefetch(next + line, 0, 2);
        const int rows = MIN(ROWS, end - row);
        for (int r = 0; r < rows; r++) EACH_HALF __builtin_prefetch((Floats *)(out + (size_t)(row + r) * out_stride) + h);
        Totals totals = {0};
        operands.x = quantised_row(step, row, matrix->inputs) + group;
        tile_widened(rows, &operands, totals);
        for (int r = 0; r < rows; r++) EACH_HALF {
            Floats *target = (Floats *)(out + (size_t)(row + r) * out_stride) + h;
            Floats value = totals[r][h] * ((const Floats *)scales)[h];
            if (!group) value += ((const Floats *)bias)[h];
            if (add || group) value += *target;
            *target = value;
        }
    }
}

static void multiply_matrix(const Step *step, const Matrix *matrix, const float *bias, float *out, int out_stride, int add) {
    const int plain_rows = step->rows - (matrix->widened_scales ? step->prompt_rows : 0);
    const int row_bytes = terms_of(step) * matrix->inputs / GROUP * sizeof(Group);
    const int block = MAX(1, BLOCK_BYTES / (row_bytes * ROWS)) * ROWS;
    for (int first = 0; first < plain_rows; first += block) {
        // Guided, so that a thread which loses its core for a moment is not waited for.
#pragma omp for schedule(guided, 2) nowait
        for (int output = 0; output < matrix->outputs; output += PANEL)
            multiply_panel(step, matrix, output, first, MIN(first + block, plain_rows), bias + output, out + output, out_stride, add);
    }
    for (int first = plain_rows; first < step->rows; first += SLAB_ROWS)
        for (int group = 0; group < matrix->inputs / GROUP; group += SLAB_GROUPS) {
#pragma omp for schedule(guided, 2)
            for (int output = 0; output < matrix->outputs; output += PANEL)
                multiply_slab(step, matrix, output, group, first, MIN(first + SLAB_ROWS, step->rows), bias + output,
                              out + output, out_stride, add);
        }
}

// The step's quantised rows times the weights, written or added to `out`, which is [rows][outputs].
static void multiply(const Step *step, const Linear *linear, float *out, int add) {
    int column = 0;
    for (const Matrix *matrix = linear->weights; matrix < linear->weights + linear->matrices; matrix++) {
        multiply_matrix(step, matrix, linear->bias + column, out + column, linear->outputs, add);
        column += matrix->outputs;
    }
#pragma omp barrier
}
