/* Absorbing elements one at a time, each into the state of its group. Part of counted_loops.h. */
#pragma once

/* Every lane does the same, and the first is kept. */
FN void load_one(const reducer *r, state *to, const lane *from) {
    EACH_COUNTED(r, i) to->s[i] = v_splat(from[i]);
}

FN void store_one(const reducer *r, const state *from, lane *to) {
    EACH_COUNTED(r, i) to[i] = from->s[i][0];
}

/* Moves a state whose sum has grown long to the earlier one of its group. */
FN void hand_on(const reducer *r, const wk_reduce_kernel *kernel, lane *own, lane *earlier,
                const wk_reduce_args *args) {
    state pair[2];
    load_one(r, &pair[0], earlier);
    load_one(r, &pair[1], own);
    kernel->merge((wk_states){(char *)&pair[0], sizeof(vec)},
                  (wk_states){(char *)&pair[1], sizeof(vec)}, 1, 0, args);
    store_one(r, &pair[0], earlier);
    clear(r, &pair[1], (datum){.args = *args});
    store_one(r, &pair[1], own);
}

/* Whether element `i` has made the sum of its group long. */
FN bool scatter_one(const reducer *r, const wk_scatter_job *job, int64_t i, datum in) {
    const int count = count_slot_of(r);
    const int64_t slots = wk_scatter_slots(slots_of(r));
    wk_prefetch(job->states, job->groups[i + WK_GROUPS_AHEAD] * slots * (int64_t)sizeof(lane));
    /* Elements and keys are read by turns, which stops the processor's own prefetching. */
    wk_prefetch(job->input[0], (i + job->length) * (int64_t)sizeof(element));
    wk_prefetch(job->later_keys.data, i * job->later_keys.step);
    lane x = lane_of(job->input[0] + i * sizeof(element));
    lane y = lane_of(job->input[r->pairs] + i * sizeof(element));
    if (job->groups[i] < 0 ||
        (FLOATING && isunordered((double)x, (double)y) && in.args.flags & WK_TAKE_NO_NAN))
        return false;
    lane *own = (lane *)job->states + job->groups[i] * slots;
    const lane seen = own[count] + 1;
    in.x = v_splat(x);
    in.y = v_splat(y);
    in.index = v_splat((lane)(job->first_index + i));
    state s;
    load_one(r, &s, own);
    if (!r->starts_blank && WK_UNLIKELY(seen <= 1)) r->start(s.s, in);
    r->absorb(s.s, in);
    settle(r, s.s);
    s.s[count] = v_splat(seen);
    store_one(r, &s, own);
    return SHORT_SUMS && seen >= WK_LONGEST_SUM;
}

/* The inner loop has no call, so that its constants stay in registers. */
FN void scatter(const reducer *r, const wk_reduce_kernel *kernel, const wk_scatter_job *shared) {
    const wk_scatter_job job = *shared;
    const datum in = {.args = *job.args};
    for (int64_t i = 0;; i++) {
        while (i < job.length && WK_LIKELY(!scatter_one(r, &job, i, in))) i++;
        if (i >= job.length) return;
        const int64_t at = job.groups[i] * wk_scatter_slots(slots_of(r));
        hand_on(r, kernel, (lane *)job.states + at, (lane *)job.earlier + at, job.args);
    }
}

/* Wider vectors would only cost more, so AVX-512 uses the loop of AVX2. */
#define SCATTER_FOR(name, isa) \
    WK_PASTE(WK_PASTE(wk_scatter_##name, WK_PASTE(WK_ELEMENT, WK_LANE)), isa)
#if WK_VECTOR_BYTES == 64
#define SCATTER_NAME(name) SCATTER_FOR(name, avx2)
#define SCATTER(name) void SCATTER_NAME(name)(const wk_scatter_job *job);
#else
#define SCATTER_NAME(name) SCATTER_FOR(name, WK_ISA)
#define SCATTER(name)                                      \
    void SCATTER_NAME(name)(const wk_scatter_job *job);    \
    void SCATTER_NAME(name)(const wk_scatter_job *job) {   \
        scatter(&name##_text, &COUNTED_KERNEL(name), job); \
    }
#endif
