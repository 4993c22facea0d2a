/* A gradient is only ever multiplied, never factored, so NaN in it spreads and is no error. */
#include "ops/linalg/adjoint.h"

#include "ops/linalg/batch.h"
#include "ops/shape/inverse.h"
#include "ops/temporary.h"

enum { INPUT, OTHER };

static void bind_tensor(wk_backward *b, const char *name, wick_tensor *tensor) {
    wk_bind(b, name, WICK_TENSOR(tensor));
}

/* Binds `diagonal`, a mask of a square matrix's. */
static void bind_diagonal(wk_backward *b, int64_t side) {
    wk_bind(b, "side", WICK_INT(side));
    wk_bind_formula(b, "diagonal", "eye(side, dtype=bool, device=place)");
}

/* Binds u, s and v to the reduced decomposition of a matrix. */
static bool bind_svd(wk_backward *b, wick_tensor *a) {
    static const char *const names[] = {"u", "s", "v"};
    const wick_list *factors =
        wk_temp_list(&b->call, wick_svd(a, WICK_OPTS(wick_svd_opts, .some = WICK_BOOL(true))));
    for (int i = 0; factors && i < 3; i++) bind_tensor(b, names[i], wick_list_get(factors, i));
    return factors;
}

/* The matrix of cofactors. Where there is no inverse to give it, the singular values do. */
wick_tensor *wk_derive_det(wk_backward *b) {
    wk_bind_formula(b, "scale", "unsqueeze(unsqueeze(grad, -1), -1)");
    wick_tensor *gradient =
        wk_formula(b, "scale * unsqueeze(unsqueeze(result, -1), -1) * inverse(input).mT");
    if (gradient || wick_error_code() != WICK_ERROR_ARGUMENT) return gradient;

    bind_diagonal(b, wk_rows(wk_arg_tensor(&b->call, b->at)));
    wk_bind_formula(b, "finite",
                    "all(all(isfinite(input), dim=-1, keepdim=true), dim=-2, keepdim=true)");
    if (!bind_svd(b, wk_formula(b, "where(finite, input, 0)"))) return NULL;
    return wk_formula(b, "others = prod(where(diagonal, 1, unsqueeze(s, -2)), dim=-1);"
                         "signed = others * unsqueeze(sign(det(u) * det(v)), -1);"
                         "cofactors = matmul(u * unsqueeze(signed, -2), v.mT);"
                         "where(finite, scale * cofactors, nan)");
}

/* As in PyTorch, the gradient is symmetric, though only one triangle was read. So is eigh's. */
wick_tensor *wk_derive_cholesky(wk_backward *b) {
    bool upper = wk_arg_bool(&b->call, 1);
    wk_bind_formula(b, "l", upper ? "result.mT" : "result");
    wk_bind_formula(b, "g", upper ? "grad.mT" : "grad");
    return wk_formula(b, "p = tril(matmul(l.mT, g)); w = inverse(l);"
                         "matmul(w.mT, matmul((p + tril(p, diagonal=-1).mT) / 2, w))");
}

wick_tensor *wk_derive_eigh(wk_backward *b) {
    bind_tensor(b, "v", b->results[1]);
    bind_tensor(b, "gw", wk_gradient_or_zeros(b, 0));
    if (!b->grads[1]) return wk_formula(b, "matmul(v * unsqueeze(gw, -2), v.mT)");
    bind_tensor(b, "gv", b->grads[1]);
    bind_diagonal(b, wk_rows(b->results[1]));
    return wk_formula(b, "p = matmul(v.mT, gv);"
                         "gaps = unsqueeze(result, -2) - unsqueeze(result, -1);"
                         "inner = where(diagonal, unsqueeze(gw, -2), (p - p.mT) / 2 / gaps);"
                         "matmul(v, matmul(inner, v.mT))");
}

wick_tensor *wk_derive_qr(wk_backward *b) {
    const wick_tensor *a = wk_arg_tensor(&b->call, b->at);
    int64_t rows = wk_rows(a), columns = wk_columns(a);
    if (wk_columns(b->results[0]) > columns)
        return wk_fail_null(WICK_ERROR_UNSUPPORTED,
                            "mode complete has no derivative for a tall matrix, such as %s",
                            wk_shape_text(&a->layout).chars);
    bind_tensor(b, "q", b->results[0]);
    bind_tensor(b, "r", b->results[1]);
    bind_tensor(b, "gq", wk_gradient_or_zeros(b, 0));
    bind_tensor(b, "gr", wk_gradient_or_zeros(b, 1));
    wk_bind_formula(b, "p", "matmul(gr, r.mT) - matmul(q.mT, gq)");
    if (rows >= columns)
        return wk_formula(
            b, "matmul(gq + matmul(q, triu(p) + triu(p, diagonal=1).mT), inverse(r).mT)");
    wk_bind(b, "rows", WICK_INT(rows));
    wk_bind(b, "margins", WICK_INTS(0, columns - rows));
    return wk_formula(b, "square = matmul(tril(p.mT - p), inverse(narrow(r, -1, 0, rows)).mT);"
                         "matmul(q, pad(square, margins) + gr)");
}

static wick_tensor *first_columns(wk_backward *b, wick_tensor *matrix, int64_t count) {
    return wk_temp(&b->call, wick_narrow(matrix, -1, WICK_INT(0), WICK_INT(count), NULL));
}

/* As in PyTorch, columns beyond the singular values pass nothing back. */
wick_tensor *wk_derive_svd(wk_backward *b) {
    const wick_tensor *a = wk_arg_tensor(&b->call, b->at);
    int64_t count = wk_min(wk_rows(a), wk_columns(a));
    bind_tensor(b, "u", first_columns(b, b->results[0], count));
    bind_tensor(b, "v", first_columns(b, b->results[2], count));
    bind_tensor(b, "gs", wk_temp(&b->call, wick_unsqueeze(wk_gradient_or_zeros(b, 1), -2, NULL)));
    if (!b->grads[0] && !b->grads[2]) return wk_formula(b, "matmul(u * gs, v.mT)");

    bind_tensor(b, "s", wk_temp(&b->call, wick_unsqueeze(b->results[1], -2, NULL)));
    bind_tensor(b, "gu", first_columns(b, wk_gradient_or_zeros(b, 0), count));
    bind_tensor(b, "gv", first_columns(b, wk_gradient_or_zeros(b, 2), count));
    bind_diagonal(b, count);
    wk_bind_formula(b, "within",
                    "p = matmul(u.mT, gu); q = matmul(v.mT, gv); st = s.mT;"
                    "turns = ((p - p.mT) * s + st * (q - q.mT)) / ((s - st) * (s + st));"
                    "matmul(u, matmul(where(diagonal, gs, turns), v.mT))");
    /* The longer vectors can also turn out of the space that they span. */
    if (wk_rows(a) > count && b->grads[0])
        return wk_formula(b,
                          "out = gu - matmul(u, matmul(u.mT, gu)); within + matmul(out / s, v.mT)");
    if (wk_columns(a) > count && b->grads[2])
        return wk_formula(b,
                          "out = gv - matmul(v, matmul(v.mT, gv)); within + matmul(u / s, out.mT)");
    return wk_formula(b, "within");
}

wick_tensor *wk_gradient_of_solve(wk_backward *b, bool is_vectors) {
    if (!b->shared) {
        wk_bind_formula(b, "x", is_vectors ? "unsqueeze(result, -1)" : "result");
        wk_bind_formula(b, "g", is_vectors ? "unsqueeze(grad, -1)" : "grad");
        b->shared = wk_formula(b, "matmul(inverse(input).mT, g)");
        bind_tensor(b, "gb", b->shared);
    }
    if (b->at == OTHER) return wk_formula(b, is_vectors ? "select(gb, -1, 0)" : "gb");
    return wk_formula(b, "matmul(-gb, x.mT)");
}

static wick_tensor *in_float64(wk_backward *b, wick_tensor *x) {
    return wk_temp_as(&b->call, x, WICK_FLOAT64);
}

/* The solution is v diag(w) u' times the right side, where w is 1 / s, or 0 below the cut. */
wick_tensor *wk_gradient_of_lstsq(wk_backward *b, bool is_vectors, double rcond) {
    if (!b->shared) {
        wk_bind(b, "rcond", WICK_FLOAT(rcond));
        if (!bind_svd(b, in_float64(b, wk_arg_tensor(&b->call, INPUT)))) return NULL;
        wk_bind_formula(b, "s", "unsqueeze(s, -2)");
        bind_tensor(b, "g",
                    in_float64(b, wk_formula(b, is_vectors ? "unsqueeze(grad, -1)" : "grad")));
        b->shared = wk_formula(b, "where(s > rcond * slice(s, dim=-1, end=1), 1 / s, 0)");
        bind_tensor(b, "w", b->shared);
    }
    if (b->at == OTHER)
        return wk_formula(b, is_vectors ? "select(matmul(u * w, matmul(v.mT, g)), -1, 0)"
                                        : "matmul(u * w, matmul(v.mT, g))");
    /* `h` is the gradient of the pseudo-inverse's transpose, and `c` that in the singular bases. */
    bind_tensor(b, "h", in_float64(b, wk_arg_tensor(&b->call, OTHER)));
    wk_bind_formula(b, "h", is_vectors ? "unsqueeze(h, -1) * g.mT" : "matmul(h, g.mT)");
    return wk_formula(b, "hv = matmul(h, v); uh = matmul(u.mT, h); c = matmul(uh, v);"
                         "across = ((c + c.mT) * (w - w.mT) / (s - s.mT) + (c - c.mT) * (w + w.mT) "
                         "/ (s + s.mT)) / 2;"
                         "core = where((w > 0) & (w.mT > 0), -c.mT * w * w.mT, where((w > 0) | "
                         "(w.mT > 0), across, 0));"
                         "matmul(matmul(u, core) + (hv - matmul(u, c)) * w * w, v.mT) +"
                         "matmul(u * w * w, uh - matmul(c, v.mT))");
}
