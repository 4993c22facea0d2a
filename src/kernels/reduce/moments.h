/* Sums of squares: the Euclidean norm and the variance. */
#ifndef WK_REDUCE_MOMENTS_H
#define WK_REDUCE_MOMENTS_H
#if WIDE_FLOAT

/* The squares of doubles can overflow or vanish. So a lane works on its elements times 2^600, 1 or
 * 2^-600, by the largest that it has seen: powers of two, which cost no accuracy. Narrower
 * elements need no scale, and their states end before that slot. */
FN vec scale_for(vec x) {
    vec size = v_abs(x);
    return v_select(size > 0x1p400, v_splat(0x1p-600),
                    v_select(size > 0x1p-200, v_splat(1), v_splat(0x1p600)));
}

FN mask outgrows(vec x, vec scale) { return v_abs(x * scale) > 0x1p400; }

enum { SQUARES, SQUARES_SCALE, SQUARES_SLOTS = SQUARES_SCALE + FULL_RANGE };

FN void squares_start(vec *s, datum in) {
    s[SQUARES] = v_splat(0);
    if (FULL_RANGE) s[SQUARES_SCALE] = scale_for(in.x);
}

FN void squares_lower_scale(vec *s, vec scale) {
    scale = v_lesser(scale, s[SQUARES_SCALE]);
    vec ratio = scale / s[SQUARES_SCALE];
    s[SQUARES] = s[SQUARES] * ratio * ratio;
    s[SQUARES_SCALE] = scale;
}

FN void squares_add(vec *s, vec x) {
    if (FULL_RANGE) {
        if (RARELY(outgrows(x, s[SQUARES_SCALE]))) squares_lower_scale(s, scale_for(x));
        x *= s[SQUARES_SCALE];
    }
    s[SQUARES] = v_fma(x, x, s[SQUARES]);
}

FN void squares_absorb(vec *s, datum in) { squares_add(s, in.x); }

FN void squares_merge(vec *s, const vec *other, datum in) {
    vec b[WK_MAX_SLOTS];
    for (int i = 0; i < SQUARES_SLOTS; i++) b[i] = other[i];
    if (FULL_RANGE && RARELY(s[SQUARES_SCALE] != b[SQUARES_SCALE])) {
        squares_lower_scale(s, b[SQUARES_SCALE]);
        squares_lower_scale(b, s[SQUARES_SCALE]);
    }
    s[SQUARES] += b[SQUARES];
}

/* The root, if asked for, of a scaled square; at the true scale. */
FN vec unscale_square(vec square, const vec *scale, datum in) {
    bool root = in.args.flags & WK_TAKE_ROOT;
    vec x = root ? v_sqrt(square) : square;
    if (!FULL_RANGE || !RARELY(*scale != 1)) return x;
    return root ? x / *scale : x / *scale / *scale;
}

FN void squares_finish(vec *s, datum in) {
    vec square = in.args.flags & WK_TAKE_MEAN ? divide(s[SQUARES], count_of(in)) : s[SQUARES];
    s[0] = unscale_square(square, &s[SQUARES_SCALE], in);
}

#if ON_CPU
FN void squares_absorb_block(vec *s, gathered b, datum in) { s[SQUARES] += b.squares; }
#endif

#define BY_SQUARES(absorb) .reads_squares = true, .gather = gather_sum, .absorb_block = absorb
REDUCER(squares, SQUARES_SLOTS, squares_start, squares_absorb, squares_merge, squares_finish,
        BY_SQUARES(squares_absorb_block));

/* The variance sums distances from a centre, and their squares, which needs no division for each
 * element. The centre starts as the first element and moves to the mean at each merge, so what
 * cancels in the end is bounded by the length of one tile, whatever the data's offset. */
enum {
    DISTANCES2 = WK_DISTANCES2,
    DISTANCES = WK_DISTANCES,
    CENTRE = WK_CENTRE,
    SEEN = WK_SEEN,
    MOMENTS_SCALE = WK_MOMENTS_SCALE,
    MOMENTS_SLOTS = MOMENTS_SCALE + FULL_RANGE
};

FN void moments_start(vec *s, datum in) {
    s[DISTANCES2] = s[DISTANCES] = s[SEEN] = v_splat(0);
    if (FULL_RANGE) s[MOMENTS_SCALE] = scale_for(in.x);
    /* An infinite centre would make NaN of a mean that is infinite. */
    s[CENTRE] = v_keep(v_abs(in.x) < INFINITY, FULL_RANGE ? in.x * s[MOMENTS_SCALE] : in.x);
}

FN void moments_lower_scale(vec *s, vec scale) {
    scale = v_lesser(scale, s[MOMENTS_SCALE]);
    vec ratio = scale / s[MOMENTS_SCALE];
    s[DISTANCES2] = s[DISTANCES2] * ratio * ratio;
    s[DISTANCES] *= ratio;
    s[CENTRE] *= ratio;
    s[MOMENTS_SCALE] = scale;
}

FN vec moments_distance(vec *s, vec x) {
    if (FULL_RANGE) {
        if (RARELY(outgrows(x, s[MOMENTS_SCALE]))) moments_lower_scale(s, scale_for(x));
        x *= s[MOMENTS_SCALE];
    }
    return x - s[CENTRE];
}

FN void moments_add(vec *s, vec distance) {
    if (FULL_RANGE) s[SEEN] += 1;
    s[DISTANCES] = v_add_aside(distance, s[DISTANCES]);
    s[DISTANCES2] = v_fma(distance, distance, s[DISTANCES2]);
}

FN void moments_absorb(vec *s, datum in) { moments_add(s, moments_distance(s, in.x)); }

#if ON_CPU
FN void moments_absorb_block(vec *s, gathered b, datum in) {
    vec distances = b.total - b.count * s[CENTRE];
    s[DISTANCES] += distances;
    s[DISTANCES2] += b.squares - s[CENTRE] * (b.total + distances);
}
#endif

/* A move of 13 bits is near enough, and leaves the sums of integers exact, and so their mean. */
FN vec coarse(vec move) { return v_from_bits(v_bits(move) >> 40 << 40); }

FN void moments_move_centre(vec *s, vec centre) {
    vec move = centre - s[CENTRE];
    vec distances = s[DISTANCES] - s[SEEN] * move;
    s[DISTANCES2] -= move * (s[DISTANCES] + distances);
    s[DISTANCES] = distances;
    s[CENTRE] = centre;
}

/* A float64 result would show even that much, so its centre follows the mean as soon as a bit is at
 * stake. That needs the count at hand, so these lanes keep it themselves. */
FN mask moments_astray(const vec *s) {
    return 2 * s[DISTANCES] * s[DISTANCES] > s[SEEN] * s[DISTANCES2];
}

FN void moments_settle(vec *s) {
    if (!FULL_RANGE) return;
    mask astray = moments_astray(s);
    if (RARELY(astray))
        moments_move_centre(s, s[CENTRE] + v_keep(astray, coarse(s[DISTANCES] / s[SEEN])));
}

FN void moments_share_scale(vec *s, vec *b) {
    if (FULL_RANGE && RARELY(s[MOMENTS_SCALE] != b[MOMENTS_SCALE])) {
        moments_lower_scale(s, b[MOMENTS_SCALE]);
        moments_lower_scale(b, s[MOMENTS_SCALE]);
    }
}

/* For two states of one scale and centre. */
FN void moments_add_state(vec *s, const vec *b) {
    s[DISTANCES2] += b[DISTANCES2];
    s[DISTANCES] += b[DISTANCES];
    s[SEEN] += b[SEEN];
}

/* Near the mean of two states of one scale, or the centre that they share. */
FN vec moments_common_centre(const vec *s, const vec *b) {
    vec move =
        (s[DISTANCES] + b[DISTANCES] + b[SEEN] * (b[CENTRE] - s[CENTRE])) / (s[SEEN] + b[SEEN]);
    return s[CENTRE] + v_keep((s[CENTRE] != b[CENTRE]) & (v_abs(move) < INFINITY), coarse(move));
}

FN void moments_merge(vec *s, const vec *other, datum in) {
    vec b[WK_MAX_SLOTS];
    for (int i = 0; i < MOMENTS_SLOTS; i++) b[i] = other[i];
    moments_share_scale(s, b);
    if (v_any(s[CENTRE] != b[CENTRE])) {
        vec centre = moments_common_centre(s, b);
        moments_move_centre(s, centre);
        moments_move_centre(b, centre);
    }
    moments_add_state(s, b);
}

/* Gives the variance or its root, and the mean. */
FN void moments_finish_over(vec *s, vec count, vec correction, datum in) {
    vec offset = divide(s[DISTANCES], count);
    vec spread = v_greater(v_splat(0), s[DISTANCES2] - offset * s[DISTANCES]);
    vec freedom = v_greater(v_splat(0), count - correction);
    s[0] = unscale_square(divide(spread, freedom), &s[MOMENTS_SCALE], in);
    s[1] = s[CENTRE] + offset;
    if (FULL_RANGE && RARELY(s[MOMENTS_SCALE] != 1)) s[1] /= s[MOMENTS_SCALE];
}

FN void moments_finish(vec *s, datum in) {
    moments_finish_over(s, count_of(in), v_splat(in.args.p), in);
}

/* The count that a counted state has in its last slot is SEEN already. */
REDUCER(moments, MOMENTS_SLOTS - (COUNTED && !FULL_RANGE), moments_start, moments_absorb,
        moments_merge, moments_finish, .settle = FULL_RANGE ? moments_settle : 0,
        .count_slot = FULL_RANGE ? 0 : SEEN, BY_SQUARES(moments_absorb_block));

#if FULL_RANGE && ON_CPU
/* Neighbouring int64 values can be one double. So these lanes are given the integers' bits, and
 * take each as the nearest double, in x, and what that leaves out, in y. */
FN datum split_integer(datum in) {
    vec high = v_from_bits(v_bits(in.x) >> 32 ^ 0x4530000080000000) - (0x1p84 + 0x1p63);
    vec low = v_from_bits((v_bits(in.x) & 0xffffffff) | 0x4330000000000000) - 0x1p52;
    in.x = high + low;
    in.y = low - (in.x - high);
    return in;
}

FN void integer_moments_start(vec *s, datum in) { moments_start(s, split_integer(in)); }

/* Where y is not 0, the scale is 1. */
FN void integer_moments_absorb(vec *s, datum in) {
    in = split_integer(in);
    moments_add(s, moments_distance(s, in.x) + in.y);
}

/* A large centre cannot come nearer the mean than doubles are apart. Distances from it are whole
 * numbers, so the rest of the way is exact too. */
FN void integer_moments_finish(vec *s, datum in) {
    vec centre = s[CENTRE] / s[MOMENTS_SCALE];
    vec way = v_keep(v_abs(centre) >= 0x1p52, s[DISTANCES] / count_of(in) + 0x1.8p52 - 0x1.8p52);
    s[CENTRE] = v_splat(0);
    moments_move_centre(s, way);
    moments_finish(s, in);
    s[1] += centre;
}

REDUCER_OF(WICK_INT64, integer_moments, MOMENTS_SLOTS, integer_moments_start,
           integer_moments_absorb, moments_merge, integer_moments_finish, .settle = moments_settle);
#endif

#endif
#endif
