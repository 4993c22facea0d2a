/* The losses, element by element. */
#include "kernels/losses.h"

#if FLOATING
POINTWISE(mse, vec x, vec y) { return (x - y) * (x - y); }
POINTWISE(l1, vec x, vec y) { return v_abs(x - y); }
POINTWISE(smooth_l1, vec x, vec y, vec beta) { return smooth_l1_term(x, y, beta); }
POINTWISE(huber, vec x, vec y, vec delta) { return huber_term(x, y, delta); }
POINTWISE(cross_entropy, vec x, vec y) { return cross_entropy_term(x, y); }
POINTWISE(logit_entropy, vec x, vec y) { return logit_entropy_term(x, y); }
POINTWISE(divergence, vec x, vec y) { return divergence_term(x, y); }
POINTWISE(log_divergence, vec x, vec y) { return log_divergence_term(x, y); }
#endif
