/* Recording the steps that gradients go back through. */
#pragma once

#include "graph/record.h"

/* Whether this thread records now. */
bool wk_records(void);

/* Runs a checked call with `run`, and gives its floating results their history. */
bool wk_run_recorded(wk_call *call, bool (*run)(wk_call *call));

/* Makes a leaf of a tensor that nobody else has yet, or whose caller has it alone. */
bool wk_make_leaf(wick_tensor *tensor);

/* Replaces the history. The record, which may be NULL, is retained. */
void wk_set_history(wick_tensor *tensor, wk_record *record, int64_t result_index);
