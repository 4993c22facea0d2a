#include "gpu/softmax.h"

#include "gpu/kernel.h"
#include "tensor/cuts.h"

enum { PER_THREAD = 16 }; /* elements, to be worth a thread's part in the two trees */

#define EACH_ROUND                                                     \
    "#pragma unroll\nfor (int round = 0; round < ROUNDS; round++) {\n" \
    "position at = (round * lanes + lane) * WIDTH;\nif (at >= length) continue;\n"
#define EACH_HELD "#pragma unroll\nfor (int j = 0; j < WIDTH; j++) "

/* Gives all lanes of a line their `value`, combined by an expression of that and `other`. */
static void emit_combining(wk_kernel *k, const char *expression) {
    wk_emit(k,
            "for (position reach = lanes / 2; reach > 0; reach /= 2) {\ndouble other;\n"
            "if (IN_WARP(reach)) other = FROM_ABOVE(value, reach);\n"
            "else { exchange[THREAD] = value; BARRIER; other = exchange[(THREAD + reach) & %d]; "
            "BARRIER; }\nvalue = %s;\n}\n"
            "exchange[THREAD] = value; BARRIER; value = exchange[THREAD - lane]; BARRIER;",
            WK_GROUP_SIZE - 1, expression);
}

bool wk_gpu_softmax(wick_tensor *result, const wick_tensor *input, int dim, bool log) {
    wick_dtype from = wk_dtype(input), to = wk_dtype(result);
    wick_tensor starts[] = {wk_narrowed(result, dim, (wk_range){0, 1}),
                            wk_narrowed(input, dim, (wk_range){0, 1})};
    wick_iter it;
    wk_iter_init(&it, &starts[0].layout);
    for (int i = 0; i < 2; i++) wk_iter_add(&it, &starts[i]);
    wk_iter_arrange(&it);
    int64_t length = wk_size(input, dim);
    wk_grid lines[] = {wk_grid_of(&it, 0, to), wk_grid_of(&it, 1, from)};
    wk_grid along[] = {{1, {length}, {1}},
                       {1, {length}, {wk_step(input, dim) / wk_itemsize(from)}}};

    wk_kernel k;
    wk_kernel_begin(&k, wk_device_of(result), wk_count(result));
    int width = wk_width_for(&k, length, to);
    int lanes = (int)wk_min(wk_power_reaching(length / (k.small ? 1 : PER_THREAD)), WK_GROUP_SIZE);
    wk_emit(&k, "enum { WIDTH = %d, ROUNDS = %d };\nSHARED double exchange[%d];", width,
            (int)wk_power_reaching(wk_ceil_div(length / width, lanes)), WK_GROUP_SIZE);
    wk_emit(&k, "const position lanes = %s, lane = (quantity)THREAD %% lanes;",
            wk_setting(&k, lanes).text);
    wk_emit(&k, "position line = GROUP * (%d / lanes) + (quantity)THREAD / lanes;", WK_GROUP_SIZE);
    wk_emit(&k, "position length = line < %s ? 1 : 0;", wk_word(&k, it.numel).text);
    wk_emit(&k, "length *= %s;", wk_word(&k, length).text);
    wk_emit(&k, "const bool takes_log = %s;", wk_setting(&k, log).text);

    wk_emit(&k, "float held[ROUNDS][WIDTH], peak = -INFINITY;\n" EACH_ROUND);
    wk_place place = {sym_value(input->layout.offset), along[1], "at", &lines[1], "line", width};
    wk_code x = wk_emit_read(&k, input->storage, from, &place);
    wk_emit(&k, EACH_HELD "peak = fmax(peak, held[round][j] = %s[j]);\n}\ndouble value = peak;",
            wk_emit_convert_via(&k, x, from, to, WICK_FLOAT32, width).text);
    emit_combining(&k, "fmax(value, other)");

    /* What rounding takes from a distance to the peak would be many ulp of its exponential. */
    wk_emit(&k, "peak = (float)value;\nvalue = 0;\n" EACH_ROUND EACH_HELD "{\n"
                "float x = held[round][j], d = x - peak, moved = d - x, e = exp(d);\n"
                "if (d > -128) e = fma(e, (x - (d - moved)) - (peak + moved), e);\n"
                "value += e;\nheld[round][j] = takes_log ? d : e;\n}\n}");
    emit_combining(&k, "value + other");

    wk_emit(&k, "float total = takes_log ? log(value) : 1 / value;\n" EACH_ROUND EACH_HELD
                "held[round][j] = takes_log ? held[round][j] - total : held[round][j] * total;");
    place = (wk_place){sym_value(result->layout.offset), along[0], "at", &lines[0], "line", width};
    wk_emit_write(&k, result->storage, to, &place,
                  wk_emit_convert(&k, wk_code_of("held[round]"), WICK_FLOAT32, to, width));
    wk_emit(&k, "}");
    return wk_kernel_run(&k, wk_ceil_div(it.numel, WK_GROUP_SIZE / lanes));
}
