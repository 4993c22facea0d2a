#include "kernels/move.h"

#include <string.h>

WK_INLINE void move(wk_plane to, wk_plane from, int64_t length, int64_t rows, int64_t width) {
    for (int64_t r = 0; r < rows; r++) {
        char *target = to.data + r * to.pitch;
        const char *source = from.data + r * from.pitch;
        if (to.step == width && from.step == width) {
            memcpy(target, source, length * width);
            continue;
        }
        for (int64_t i = 0; i < length; i++)
            memcpy(target + i * to.step, source + i * from.step, width);
    }
}

static void move1(wk_plane to, wk_plane from, int64_t length, int64_t rows) {
    move(to, from, length, rows, 1);
}
static void move2(wk_plane to, wk_plane from, int64_t length, int64_t rows) {
    move(to, from, length, rows, 2);
}
static void move4(wk_plane to, wk_plane from, int64_t length, int64_t rows) {
    move(to, from, length, rows, 4);
}
static void move8(wk_plane to, wk_plane from, int64_t length, int64_t rows) {
    move(to, from, length, rows, 8);
}

const wk_move_kernels WK_FOR_ISA(wk_move) = {{[1] = move1, [2] = move2, [4] = move4, [8] = move8}};
