#include "tensor/node.h"

#include "base/common.h"
#include "base/memory.h"
#include "tensor/storage.h"

#include <stdlib.h>

wk_node *wk_node_retain(wk_node *node) {
    if (node) atomic_fetch_add_explicit(&node->references, 1, memory_order_relaxed);
    return node;
}

void wk_node_drop_inputs(wk_node *node) {
    while (node->input_count > 0) wick_release(node->inputs[--node->input_count]);
}

/* Freeing a node releases those of its inputs, which wait in a list for the outermost call. */
void wk_node_release(wk_node *node) {
    static _Thread_local wk_node *to_free;
    static _Thread_local bool freeing;
    if (!node || !wk_drop_reference(&node->references)) return;
    node->next = to_free;
    to_free = node;
    if (freeing) return;
    freeing = true;
    while ((node = to_free)) {
        to_free = node->next;
        wk_node_drop_inputs(node);
        node->clear(node);
        free(node);
    }
    freeing = false;
}

/* A node whose inputs are being visited. */
typedef struct frame {
    wick_tensor *tensor;
    wk_node *node;
    int64_t visited;
} frame;

bool wk_visit(wk_visitor *visitor, wick_tensor *const *tensors, int64_t count) {
    frame *stack = NULL;
    int64_t depth = 0, room = 0, visited = 0;
    bool ok = true;
    while (depth > 0 || (ok && visited < count)) {
        if (ok && depth == room) ok = wk_make_room((void *)&stack, room++, sizeof *stack);
        frame *top = depth > 0 ? &stack[depth - 1] : NULL;
        if (top && (!ok || top->visited == top->node->input_count)) {
            ok = ok && (!visitor->leave || visitor->leave(visitor, top->tensor, top->node));
            wk_node_release(stack[--depth].node);
        } else if (ok) {
            WK_ASSUME(stack);
            frame *next = &stack[depth];
            *next = (frame){top ? top->node->inputs[top->visited++] : tensors[visited++]};
            ok = visitor->enter(visitor, next->tensor, &next->node);
            depth += next->node != NULL;
        }
    }
    free(stack);
    return ok;
}
