/* Comparisons, and choosing by them. */

PREDICATE(eq, vec a, vec b) { return a == b; }
PREDICATE(ne, vec a, vec b) { return a != b; }
PREDICATE(lt, vec a, vec b) { return a < b; }
PREDICATE(le, vec a, vec b) { return a <= b; }
PREDICATE(gt, vec a, vec b) { return a > b; }
PREDICATE(ge, vec a, vec b) { return a >= b; }

POINTWISE(where, vec condition, vec yes, vec no) { return v_select(condition != 0, yes, no); }
