/* Each state comes of the one before. So the host runs ahead, doing nothing but twist, and gives
 * each group the state that its share of the words starts from. */
#include "gpu/twister.h"

#include "base/parallel.h"
#include "gpu/kernel.h"
#include "gpu/map.h"
#include "plan/pending.h"

#include <string.h>

enum { SHARE = 64 * WK_TWISTER_WORDS, SHARES_PER_CHECKPOINT = 256 };

/* As kernels/fill/random.c. A twist has three turns, in which no word needs another's new value. */
/* clang-format off */
static const char text[] = WK_GPU_TEXT(
    enum { WORDS = 624, MIDDLE = 397, TURN = WORDS - MIDDLE };
    SHARED uint state[WORDS];
    for (int j = THREAD; j < WORDS; j += THREADS) state[j] = states[GROUP * WORDS + j];
    position begin = GROUP * SHARE, end = min(begin + SHARE, count);
    for (position first = begin - used; first < end; first += WORDS) {
        BARRIER;
        for (int j = THREAD; j < WORDS; j += THREADS) {
            uint word = state[j] ^ state[j] >> 11;
            word ^= word << 7 & 0x9d2c5680U;
            word ^= word << 15 & 0xefc60000U;
            if (first + j >= begin && first + j < end) words[first + j] = word ^ word >> 18;
        }
        for (int turn = 0; turn < WORDS; turn += TURN) {
            int j = (turn + THREAD) % WORDS;
            uint joined = (state[j] & 0x80000000U) | (state[(j + 1) % WORDS] & 0x7fffffffU);
            uint next = state[(j + MIDDLE) % WORDS] ^ joined >> 1 ^ (-(joined & 1) & 0x9908b0dfU);
            BARRIER;
            if (THREAD < TURN && turn + THREAD < WORDS) state[j] = next;
            BARRIER;
        }
    });
/* clang-format on */

static wick_tensor *run_ahead(wk_twister *twister, int64_t count) {
    int64_t shares = wk_ceil_div(count, SHARE);
    wick_tensor *states = wk_tensor_empty(WICK_INT32, (int64_t[]){shares, WK_TWISTER_WORDS}, 2);
    bool ok = states;
    for (int64_t share = 0; ok && share < shares; share++) {
        memcpy(wk_data(states) + share * sizeof twister->state, twister->state,
               sizeof twister->state);
        wk_random()->skip(twister, wk_min(SHARE, count - share * SHARE));
        ok = (share + 1) % SHARES_PER_CHECKPOINT != 0 || wk_checkpoint(share, shares);
    }
    return wk_keep_if(states, ok);
}

wick_tensor *wk_gpu_draw_words(wk_device *device, wk_twister *twister, int64_t count) {
    int used = twister->used;
    wick_tensor *words = wk_tensor_new_on(
        device, &(wk_layout){WICK_INT32, 1, sym_of(0), {sym_of(count)}, {sym_of(1)}});
    wick_tensor *made = words ? run_ahead(twister, count) : NULL;
    wick_tensor *states = made ? wk_move_to(device, made) : NULL;
    wick_release(made);
    if (!states) return wk_keep_if(words, false);
    wk_kernel k;
    wk_kernel_begin(&k, device, count);
    wk_emit(&k, "enum { SHARE = %d, THREADS = %d };\nposition count = %s;", SHARE, WK_GROUP_SIZE,
            wk_word(&k, count).text);
    wk_emit(&k, "position used = %s;", wk_word(&k, used).text);
    wk_emit(&k, "GLOBAL int *states = %s;", wk_buffer(&k, states->storage, WICK_INT32).text);
    wk_emit(&k, "GLOBAL int *words = %s;\n%p", wk_buffer(&k, words->storage, WICK_INT32).text,
            (const void *)text);
    wick_release(states);
    return wk_keep_if(words, wk_kernel_run(&k, wk_ceil_div(count, SHARE)));
}
