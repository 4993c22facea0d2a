/* A pending tensor's steps as text:
 *
 *     %0 = float32 [4096,4096], resident
 *     %1 = mean %0: float32 [4096]
 *     %2 = sub %0 %1: float32 [4096,4096]
 *     pass 1: %1
 *     pass 2: %2
 *     2 pending steps in 2 passes over 1 input; 1 result is stored
 */
#include "base/error.h"
#include "base/memory.h"
#include "io/file/sink.h"
#include "plan/schedule.h"
#include "text/number.h"

#include <inttypes.h>
#include <stdlib.h>
#include <wick/fusion.h>

typedef struct listing {
    wk_sink sink;
    wk_graph graph;
    int *numbers; /* of each vertex that has a line */
    int count, inputs, stored;
} listing;

#define put(out, ...) wk_put_format(&(out)->sink, __VA_ARGS__)

static const wk_layout *layout_of(const wk_vertex *v) {
    return v->thunk ? &v->thunk->layout : &v->tensor->layout;
}

/* Whether a tensor shows its storage otherwise than it was listed. */
static bool is_view(const wick_tensor *tensor, const wk_layout *listed) {
    const wk_layout *own = &tensor->layout;
    size_t bytes = (size_t)own->ndim * sizeof(wick_sym);
    return listed->ndim != own->ndim || memcmp(listed->size, own->size, bytes) != 0 ||
           memcmp(listed->stride, own->stride, bytes) != 0 ||
           memcmp(&listed->offset, &own->offset, sizeof own->offset) != 0;
}

static void put_operand(listing *out, const wick_tensor *tensor) {
    int at = wk_find_vertex(&out->graph, tensor->storage);
    if (tensor->is_number) {
        char *room = wk_sink_reserve(&out->sink, WK_NUMBER_ROOM);
        wk_sink_commit(&out->sink,
                       wk_print_element(room, wk_data(tensor), wk_dtype(tensor), WK_STYLE_EXACT));
    } else if (is_view(tensor, layout_of(&out->graph.vertices[at]))) {
        put(out, "view(%%%d, %s)", out->numbers[at], wk_shape_text(&tensor->layout).chars);
    } else {
        put(out, "%%%d", out->numbers[at]);
    }
}

static void put_vertex(listing *out, const wk_vertex *v) {
    int64_t operands = wk_inputs_to_follow(v->thunk);
    bool gathers = operands && strcmp(v->thunk->name, WK_RESULTS) == 0;
    if (gathers)
        put(out, WK_RESULTS ":");
    else
        put(out, "%%%d = %s", out->count++, operands ? v->thunk->name : "");
    for (int k = 0; k < operands; k++) {
        wk_put_char(&out->sink, ' ');
        put_operand(out, v->thunk->inputs[k].tensor);
    }
    if (!gathers)
        put(out, "%s%s %s", operands ? ": " : "", wk_types[layout_of(v)->dtype].names[WK_NAME],
            wk_shape_text(layout_of(v)).chars);
    if (!operands)
        put(out, ", %s",
            v->thunk && v->thunk->producer ? v->thunk->name
                                           : wick_residence_name(wick_residence_of(v->tensor)));
    if (!operands && wk_device_of(v->tensor)) put(out, " on %s", wick_device(v->tensor));
    if (v->thunk && v->thunk->kind == WK_THUNK_SHARDS)
        put(out, ", in %" PRId64 " shards", v->thunk->node.input_count);
    wk_put_char(&out->sink, '\n');
    out->inputs += !operands;
    out->stored += v->pass > 0;
}

/* The root takes one more, unless it is stored or is made of small things that are. */
static int put_passes(listing *out) {
    const wk_graph *g = &out->graph;
    const wk_vertex *root = &g->vertices[g->count - 1];
    int passes = g->passes + root->reads_source;
    for (int pass = 1; passes > 1 && pass <= passes; pass++) {
        put(out, "pass %d:", pass);
        for (int at = 0; at < g->count; at++) {
            if (pass > g->passes ? at == g->count - 1 && out->numbers[at] < out->count
                                 : g->vertices[at].pass == pass && g->vertices[at].thunk->reduction)
                put(out, " %%%d", out->numbers[at]);
        }
        if (pass > g->passes && out->numbers[g->count - 1] == out->count)
            put(out, " the " WK_RESULTS);
        wk_put_char(&out->sink, '\n');
    }
    return (int)wk_max(passes, 1);
}

static void put_graph(listing *out, const wick_tensor *tensor) {
    const wk_graph *g = &out->graph;
    for (int at = 0; at < g->count; at++) {
        out->numbers[at] = out->count;
        if (!g->vertices[at].tensor->is_number || at == g->count - 1)
            put_vertex(out, &g->vertices[at]);
    }
    if (is_view(tensor, layout_of(&g->vertices[g->count - 1]))) {
        put(out, "%%%d = ", out->count);
        put_operand(out, tensor);
        wk_put_char(&out->sink, '\n');
    }
    int steps = out->count - out->inputs, passes = put_passes(out);
    if (steps == 0) {
        put(out, "no pending steps\n");
        return;
    }
    put(out, "%d pending step%s in %d pass%s over %d input%s; ", steps, steps == 1 ? "" : "s",
        passes, passes == 1 ? "" : "es", out->inputs, out->inputs == 1 ? "" : "s");
    if (out->stored == 0)
        put(out, "nothing is stored\n");
    else
        put(out, "%d result%s stored\n", out->stored, out->stored == 1 ? " is" : "s are");
}

wick_status wick_explain(const wick_tensor *tensor, wick_write_fn *write, void *context) {
    if (!wk_present(tensor, "the tensor")) return wk_status(false);
    if (!write) return wk_status(wk_fail(WICK_ERROR_ARGUMENT, "the write callback is NULL"));
    listing out = {0};
    bool ok = wk_plan_passes(&out.graph, tensor) &&
              (out.numbers = wk_calloc((size_t)out.graph.count, sizeof *out.numbers)) &&
              wk_sink_open(&out.sink, NULL, 0, write, context);
    if (ok) put_graph(&out, tensor);
    ok = ok && wk_sink_close(&out.sink);
    free(out.numbers);
    wk_graph_free(&out.graph);
    return wk_status(ok);
}
