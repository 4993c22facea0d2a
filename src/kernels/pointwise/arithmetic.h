/* Arithmetic. Integers wrap. */

POINTWISE(add, vec a, vec b) { return a + b; }
POINTWISE(sub, vec a, vec b) { return a - b; }
POINTWISE(add_scaled, vec a, vec b, vec alpha) { return v_fma(b, alpha, a); }
POINTWISE(sub_scaled, vec a, vec b, vec alpha) { return v_fma(-b, alpha, a); }
POINTWISE(mul, vec a, vec b) { return a * b; }
POINTWISE(neg, vec x) { return -x; }
POINTWISE(abs, vec x) { return v_abs(x); }
POINTWISE(square, vec x) { return x * x; }

#if FLOATING
POINTWISE(div, vec a, vec b) { return a / b; }
POINTWISE(sqrt, vec x) { return v_sqrt(x); }
#endif
