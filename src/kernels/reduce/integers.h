/* Sums and products of integers. Each is exact wherever it goes on the way, and finishes with an
 * EXCESS that is 0 only if the result is an int64. Every slot but the first starts at 0. */
#if LANE_IS(i64)

enum { LOW_WORD, EXCESS, INTEGER_SLOTS };

FN vec wrapping_sum(vec a, vec b) { return v_from_bits(v_bits(a) + v_bits(b)); }

/* A mask as -1 or 0, which is how a vector holds it anyway. */
FN vec minus_one_where(mask m) { return v_keep(m, v_splat(-1)); }

/* Adds to the number s[LOW_WORD] + 2^64 * s[EXCESS], whose low word is signed. */
FN void integer_add(vec *s, vec term) {
    vec sum = wrapping_sum(s[LOW_WORD], term);
    s[EXCESS] += minus_one_where(term < 0) - minus_one_where(sum < s[LOW_WORD]);
    s[LOW_WORD] = sum;
}

FN void integer_sum_start(vec *s, datum in) { s[LOW_WORD] = s[EXCESS] = v_splat(0); }
FN void integer_sum_absorb(vec *s, datum in) { integer_add(s, in.x); }

FN void integer_sum_merge(vec *s, const vec *other, datum in) {
    integer_add(s, other[LOW_WORD]);
    s[EXCESS] += other[EXCESS];
}

/* The size of the lowest integer wraps to itself, which is 2^64 too little. */
FN void integer_abs_sum_absorb(vec *s, datum in) {
    vec size = v_abs(in.x);
    integer_add(s, size);
    s[EXCESS] -= minus_one_where(size < 0);
}

REDUCER(sum, INTEGER_SLOTS, integer_sum_start, integer_sum_absorb, integer_sum_merge, finish_as_is);
REDUCER(nansum, INTEGER_SLOTS, integer_sum_start, integer_sum_absorb, integer_sum_merge,
        finish_as_is);
REDUCER(abs_sum, INTEGER_SLOTS, integer_sum_start, integer_abs_sum_absorb, integer_sum_merge,
        finish_as_is);

FN bits high_word_of_product(bits a, bits b) {
    const unsigned long low_bits = 0xffffffff;
    bits low = (a & low_bits) * (b & low_bits);
    bits middle = (a >> 32) * (b & low_bits) + (low >> 32);
    bits other_middle = (a & low_bits) * (b >> 32) + (middle & low_bits);
    return (a >> 32) * (b >> 32) + (middle >> 32) + (other_middle >> 32);
}

/* The high words of products have a sum of their own, since that may itself pass 2^63. */
enum { HIGH_WORDS = INTEGER_SLOTS, INTEGER_DOT_SLOTS = 2 * INTEGER_SLOTS };

FN void integer_dot_start(vec *s, datum in) {
    integer_sum_start(s, in);
    integer_sum_start(s + HIGH_WORDS, in);
}

FN void integer_dot_absorb(vec *s, datum in) {
    const unsigned long shift = 0x80000000; /* makes an int32 a uint32 */
    vec low = v_from_bits(v_bits(in.x) * v_bits(in.y));
    integer_add(s, low);
    if (!RARELY(((v_bits(in.x) + shift) | (v_bits(in.y) + shift)) >> 32 != 0)) return;
    bits high = high_word_of_product(v_bits(in.x), v_bits(in.y)) - v_bits(v_keep(in.x < 0, in.y)) -
                v_bits(v_keep(in.y < 0, in.x));
    integer_add(s + HIGH_WORDS, v_from_bits(high) - minus_one_where(low < 0));
}

FN void integer_dot_merge(vec *s, const vec *other, datum in) {
    integer_sum_merge(s, other, in);
    integer_sum_merge(s + HIGH_WORDS, other + HIGH_WORDS, in);
}

FN void integer_dot_finish(vec *s, datum in) {
    integer_add(s + HIGH_WORDS, s[EXCESS]);
    s[EXCESS] = s[HIGH_WORDS + LOW_WORD] | s[HIGH_WORDS + EXCESS];
}

REDUCER(dot, INTEGER_DOT_SLOTS, integer_dot_start, integer_dot_absorb, integer_dot_merge,
        integer_dot_finish, .pairs = true);

/* A product's size never falls but to 0. So its EXCESS says no more than whether the product is
 * 2^63, whose low word looks negative and which a factor of -1 would make fit, or is larger. */
enum { JUST_PAST = 1, FAR_PAST = 2 };

FN void integer_product_start(vec *s, datum in) {
    s[LOW_WORD] = v_splat(1);
    s[EXCESS] = v_splat(0);
}

FN void integer_multiply(vec *s, vec factor, vec excess) {
    bits a = v_bits(v_abs(s[LOW_WORD])), b = v_bits(v_abs(factor));
    vec excesses = s[EXCESS] | excess;
    mask zero = (a == 0) | (b == 0);
    mask far = (high_word_of_product(a, b) != 0) | (a * b > 1UL << 63) | (excesses >= FAR_PAST);
    mask positive = ((s[LOW_WORD] < 0) ^ (factor < 0)) == ((s[EXCESS] ^ excess) == JUST_PAST);
    vec low = v_from_bits(v_bits(s[LOW_WORD]) * v_bits(factor));
    far &= v_not(zero);
    s[EXCESS] = v_select(far, v_splat(FAR_PAST), v_keep(positive & (low < 0), v_splat(JUST_PAST)));
    s[LOW_WORD] = v_select(far, v_splat(1), low);
}

FN void integer_product_absorb(vec *s, datum in) {
    if (RARELY(((v_bits(s[LOW_WORD]) | v_bits(in.x)) >> 31 | v_bits(s[EXCESS])) != 0))
        integer_multiply(s, in.x, v_splat(0));
    else
        s[LOW_WORD] = v_from_bits(v_bits(s[LOW_WORD]) * v_bits(in.x));
}

FN void integer_product_merge(vec *s, const vec *other, datum in) {
    integer_multiply(s, other[LOW_WORD], other[EXCESS]);
}

REDUCER(product, INTEGER_SLOTS, integer_product_start, integer_product_absorb,
        integer_product_merge, finish_as_is);

#endif
