/* In the texts an image is h by w, a grid gh by gw and a window kh by kw. It moves by sy and sx,
 * from -py and -px, and its taps are dy and dx apart. */
#include "ops/nn/images_gpu.h"

#include "gpu/map.h"
#include "graph/formula/inner.h"

/* clang-format off */
static const char *const convolutions[WK_CONV_ROLES] = {
    [WK_CONV_GRID] = WK_GPU_TEXT(
        position o = at[2], first = at[3] * groups * ins + o / outs * ins;
        for (position c = 0; c < ins; c++)
            for (position a = 0, r = at[1] * sy - py; a < kh; a++, r += dy)
                for (position b = 0, s = at[0] * sx - px; b < kw; b++, s += dx)
                    y += (r >= 0 && r < h && s >= 0 && s < w ? (T)x[((first + c) * h + r) * w + s] : 0) *
                         z[((o * ins + c) * kh + a) * kw + b];
        if (has_bias) y += bias[o];),
    [WK_CONV_IMAGE] = WK_GPU_TEXT(
        position c = at[2] % ins, first = at[2] / ins * outs;
        for (position a = 0, r = at[1] + py; a < kh && r >= 0; a++, r -= dy)
            for (position b = 0, s = at[0] + px; b < kw && s >= 0; b++, s -= dx) {
                if (r % sy || s % sx || r / sy >= gh || s / sx >= gw) continue;
                for (position o = first; o < first + outs; o++)
                    y += (T)x[((at[3] * groups * outs + o) * gh + r / sy) * gw + s / sx] *
                         z[((o * ins + c) * kh + a) * kw + b];
            }
        if (has_bias) y += bias[at[2]];),
    /* For one share of the samples: the result has a first dim of `shares`. */
    [WK_CONV_WEIGHT] = WK_GPU_TEXT(
        position o = at[3] % (groups * outs), c = o / outs * ins + at[2];
        for (position n = at[3] / (groups * outs); n < samples; n += shares)
            for (position a = 0, r = at[1] * dy - py; a < gh; a++, r += sy)
                for (position b = 0, s = at[0] * dx - px; b < gw; b++, s += sx)
                    y += (r >= 0 && r < h && s >= 0 && s < w
                              ? (T)x[((n * groups * ins + c) * h + r) * w + s] : 0) *
                         z[((n * groups * outs + o) * gh + a) * gw + b];)};

#define OVER_WINDOW(a, b)                                                          \
    "for (position r = max(" a " * sy - py, (position)0); r < min(" a " * sy - py + kh, h); r++)" \
    "for (position s = max(" b " * sx - px, (position)0); s < min(" b " * sx - px + kw, w); s++)"
#define FIND_LARGEST(a, b)                                                          \
    "position best = -1;" OVER_WINDOW(a, b) WK_GPU_TEXT({                           \
        position p = (plane * h + r) * w + s;                                       \
        if (best < 0 || x[p] > x[best] || x[p] != x[p]) best = p; })
#define OVER_WINDOWS_OF_ELEMENT WK_GPU_TEXT(                                         \
    for (position a = max(at[1] + py - kh + sy, (position)0) / sy; a < gh && a * sy <= at[1] + py; a++) \
        for (position b = max(at[0] + px - kw + sx, (position)0) / sx; b < gw && b * sx <= at[0] + px; b++))
#define PLANE "position plane = at[3] * channels + at[2];"
#define OF_WINDOW "z[(plane * gh + a) * gw + b]"

static const char *const pools[] = {
    [WK_MAX_POOL] = PLANE FIND_LARGEST("at[1]", "at[0]") "y = x[best];",
    [WK_AVG_POOL] = PLANE OVER_WINDOW("at[1]", "at[0]") "y += x[(plane * h + r) * w + s];"
                    "y /= (T)kh * kw;",
    [WK_MAX_POOL_BACKWARD] = PLANE OVER_WINDOWS_OF_ELEMENT "{" FIND_LARGEST("a", "b")
                             "if (best == i) y += " OF_WINDOW "; }",
    [WK_AVG_POOL_BACKWARD] = PLANE OVER_WINDOWS_OF_ELEMENT "y += " OF_WINDOW ";"
                             "y /= (T)kh * kw;"};

#define WINDOW(v)                                                                                  \
    {"h", WICK_INT((v).y.size)}, {"gh", WICK_INT((v).y.positions)}, {"kh", WICK_INT((v).y.taps)},  \
    {"w", WICK_INT((v).x.size)}, {"gw", WICK_INT((v).x.positions)}, {"kw", WICK_INT((v).x.taps)},  \
    {"sy", WICK_INT((v).y.stride)}, {"py", WICK_INT((v).y.padding)},                               \
    {"sx", WICK_INT((v).x.stride)}, {"px", WICK_INT((v).x.padding)},                               \
    {"dy", WICK_INT((v).y.dilation)}, {"dx", WICK_INT((v).x.dilation)}
/* clang-format on */

bool wk_convolve_on_gpu(wk_call *call, const wk_convolution *c, wk_conv_role computed,
                        wick_tensor *result) {
    enum { ENOUGH_THREADS = 1 << 18 };
    wick_tensor *image = (wick_tensor *)c->tensors[WK_CONV_IMAGE];
    wick_tensor *weight = (wick_tensor *)c->tensors[WK_CONV_WEIGHT];
    wick_tensor *grid = (wick_tensor *)c->tensors[WK_CONV_GRID], *to = result;
    wk_window window = wk_window_of(&c->slide, wick_shape(weight) + 2, image, grid);
    int64_t samples = wk_ndim(image) == 4 ? wk_size(image, 0) : 1;
    int64_t shares = wk_max(wk_min(samples, ENOUGH_THREADS / wk_count(weight)), 1);
    if (computed == WK_CONV_WEIGHT) {
        wick_tensor model = {.storage = result->storage, .layout = result->layout};
        wk_insert_dim(&model.layout, 0, sym_of(shares), sym_of(0));
        if (!(to = wk_temp(call, wk_gpu_new_like(&model, WICK_FLOAT64)))) return false;
    }
    wick_dtype dtype = wk_working_float(wk_dtype(result));
    wick_tensor *z = computed == WK_CONV_WEIGHT ? grid : weight;
    return WK_GPU_MAP(to, WICK_FLOAT64, convolutions[computed], WINDOW(window),
                      {"x", WICK_TENSOR(computed == WK_CONV_IMAGE ? grid : image), dtype},
                      {"z", WICK_TENSOR(z), dtype},
                      {"bias", WICK_TENSOR(c->bias ? (wick_tensor *)c->bias : z), dtype},
                      {"has_bias", WICK_INT(c->bias != NULL)}, {"groups", WICK_INT(c->groups)},
                      {"ins", WICK_INT(wk_size(weight, 1))},
                      {"outs", WICK_INT(wk_size(weight, 0) / c->groups)},
                      {"samples", WICK_INT(samples)}, {"shares", WICK_INT(shares)}) &&
           (to == result || wk_write_formula(call, result, "sum(shares, 0)",
                                             &(wick_arg){"shares", WICK_TENSOR(to)}, 1));
}

bool wk_pool_on_gpu(wk_pooling pooling, const wk_window *window, wick_tensor *image,
                    wick_tensor *grid, wick_tensor *result) {
    wick_dtype dtype = wk_working_float(wk_dtype(result));
    wick_tensor *dense = wk_gpu_row_major(image, dtype);
    bool ok = dense && WK_GPU_MAP(result, WICK_FLOAT64, pools[pooling], WINDOW(*window),
                                  {"x", WICK_TENSOR(dense)},
                                  {"z", WICK_TENSOR(grid == result ? dense : grid), dtype},
                                  {"channels", WICK_INT(wk_size(image, wk_ndim(image) - 3))});
    wick_release(dense);
    return ok;
}
