/* A view that cuts a tensor off from its history. */
#include "graph/derivative.h"

static wk_view_result unchanged(const wk_call *call, wk_layout *view) {
    (void)call;
    (void)view;
    return WK_VIEW_DONE;
}

WK_OP(detach) = {
    {.summary = "The same values, through which no gradient goes back",
     .example = "torch tensor '[1,2]' --requires_grad | torch detach --print",
     .example_output = "[1.0,2.0]"},
    WK_PARAMS(WK_INPUT),
    WK_VIEW(detach, unchanged),
    WK_CONSTANT,
};
