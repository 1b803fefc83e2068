// Runs two steps of a layer on seeded data, in every format and arithmetic, and writes the floats that come out.

#include <stdio.h>
#include <stdlib.h>

#include "kernels.c"

enum { HIDDEN = 256, HEADS = 4, KV_HEADS = 2, HEAD = 64, MLP = 512, CAPACITY = 512, MAX_ROWS = 290, WIDEST = 2 * MLP };
enum { EXPERTS = 20, CHOSEN = 3, EXPERT = 256 };

static uint32_t seed = 1;
static uint32_t draw(void) { return (seed = seed * 1664525 + 1013904223) >> 8; }

static float *floats(int count, float middle, float reach) {
    float *values = malloc(sizeof(float) * count);
    for (int k = 0; k < count; k++) values[k] = middle + reach * ((int)(draw() % 2001) - 1000) / 1000;
    return values;
}

// Any bytes make GGUF blocks, once their halves are small numbers.
static uint8_t *blocks(Format format, int count, int *bytes) {
    const int sizes[] = {0, 34, 18, 20, 144, 176, 210, 17};
    *bytes = sizes[format];
    uint8_t *data = malloc((size_t)count * *bytes);
    for (uint8_t *block = data; block < data + (size_t)count * *bytes; block += *bytes) {
        for (int k = 0; k < *bytes; k++) block[k] = draw();
        Half *halves = (Half *)(block + (format == Q6_K ? 208 : 0));
        halves[0] = to_half(format >= Q4_K ? 1e-4f : 2e-3f);
        if (format == Q4_1 || format == Q4_K || format == Q5_K) halves[1] = to_half(1e-3f);
        if (format == MXFP4) block[0] = 119 + draw() % 3;
    }
    return data;
}

static Linear linear(Format format, int from_floats, int outputs, int inputs) {
    Matrix matrix = {NULL, NULL, format, outputs, inputs};
    matrix.panels = calloc(matrix_bytes(&matrix), 1);
    if (from_floats) {
        pack_floats(&matrix, floats(outputs * inputs, 0, 0.1f), 0, outputs);
    } else {
        const int in_row = inputs / GROUP / LAYOUTS[format].groups_in_block;
        int bytes;
        const uint8_t *data = blocks(format, outputs * in_row, &bytes);
        pack_blocks(&matrix, data, in_row * bytes, 0, outputs);
    }
    if (format != INT8 && format != MXFP4) find_widened_scales(&matrix, matrix.widened_scales = malloc(sizeof(float) * outputs));
    return (Linear){{matrix}, floats(outputs, 0, 0.1f), 1, outputs, inputs};
}

static void run(Format format, int from_floats, int bits, int prompt_rows) {
    Layer layer = {.heads = HEADS, .kv_heads = KV_HEADS, .head_size = HEAD, .writes_cache = 1, .activation = format % 3, .limit = 2};
    layer.epsilon = 1e-6f, layer.scale = 0.125f, layer.residual_scale = 1, layer.window = format % 2 * 20;
    layer.qkv = linear(format, from_floats, (HEADS + 2 * KV_HEADS) * HEAD, HIDDEN);
    layer.out = linear(format, from_floats, HIDDEN, HEADS * HEAD);
    layer.gate_up = linear(format, from_floats, 2 * MLP, HIDDEN);
    layer.down = linear(format, from_floats, HIDDEN, MLP);
    layer.attention_norm = layer.mlp_norm = floats(HIDDEN, 1, 0.2f);
    layer.sinks = format % 2 ? NULL : floats(HEADS, 0, 2);
    Layer sparse = layer;
    sparse.gate_up = linear(format, from_floats, EXPERTS * 2 * EXPERT, HIDDEN);
    sparse.down = linear(format, from_floats, EXPERTS * HIDDEN, EXPERT);
    Router router = {floats(EXPERTS * HIDDEN, 0, 0.1f), NULL, layer.mlp_norm, NULL, EXPERTS, CHOSEN, format % 2};
    router.bias = router.expert_scales = floats(EXPERTS, 1, 0.2f);
    uint8_t *cache = malloc(2 * KV_HEADS * CAPACITY * HEAD * 2);
    memset(cache, 0xff, 2 * KV_HEADS * CAPACITY * HEAD * 2);  // NaNs, where nothing has been written
    DeltaNet net = {.key_heads = 1, .value_heads = 4, .key_size = HEAD / 2, .value_size = HEAD, .tap_count = 4};
    net.taps = floats(4 * channels_of(&net), 0, 1), net.gate_weights = floats(8 * HIDDEN, 0, 0.2f);
    net.rates = net.rate_biases = net.norm = floats(HEAD, 1, 0.5f), net.places = (int[]){2, 0, 3, 1};
    Layer recurrent = layer;
    recurrent.qkv = linear(format, from_floats, channels_of(&net) + 4 * HEAD, HIDDEN);
    Span span = {&cache, calloc(3 * channels_of(&net) + 2 * HEAD * HEAD, sizeof(float)), 0, 0, 0, CAPACITY};
    Step step = {.spans = &span, .span_count = 1, .rotary_size = HEAD, .activation_bits = bits, .cache_bits = bits};
    step.wide = malloc(sizeof(float) * MAX_ROWS * WIDEST);
    step.narrow = malloc(sizeof(float) * MAX_ROWS * WIDEST);
    step.quantised = malloc(sizeof(Group) * MAX_ROWS * 2 * WIDEST / GROUP);
    float *scores = malloc(sizeof(float) * threads() * ROWS * CAPACITY);
    Routing routing = {step, malloc(4 * MAX_ROWS * EXPERTS), malloc(4 * MAX_ROWS * CHOSEN), malloc(4 * MAX_ROWS * CHOSEN)};
    routing.copies.wide = malloc(sizeof(float) * MAX_ROWS * CHOSEN * WIDEST);
    routing.copies.quantised = malloc(sizeof(Group) * MAX_ROWS * CHOSEN * 2 * WIDEST / GROUP);
    for (span.rows = prompt_rows; span.start <= prompt_rows; span.start += span.rows, span.rows = 1) {
        step.rows = span.rows;
        step.prompt_rows = bits == 8 ? step.rows / 2 : 0;
        step.x = floats(step.rows * HIDDEN, 0, 1);
        step.cos = floats(step.rows * HEAD, 0, 1);
        step.sin = floats(step.rows * HEAD, 0, 1);
        attention(&layer, &step, 0, scores, CAPACITY);
        recurrence(&recurrent, &net, &step, routing.logits);
        feed_forward(&layer, &step);
        routing.copies.rows = step.rows * CHOSEN;
        mixture(&sparse, &router, &step, &routing, step.x);
        fwrite(step.x, sizeof(float), step.rows * HIDDEN, stdout);
    }
}

int main(void) {
    for (int bits = 8; bits <= 16; bits += 8) {
        run(INT8, 1, bits, MAX_ROWS);
        run(Q8_0, 1, bits, 3);
        run(Q4_1, 1, bits, 5);
        for (Format format = Q8_0; format <= MXFP4; format++) run(format, 0, bits, 33 + format);
    }
}
