/* Text that grows. All zeros is empty. Running out of memory is remembered, to be checked once. */
#pragma once

#include <wick/sym.h>

#include "protocol/problem.h"

typedef struct text {
    char *data; /* ends with a zero byte, unless nothing was ever added */
    size_t size, capacity;
    bool failed;
} text;

void text_add(text *self, const char *bytes, size_t count);
void text_put(text *self, const char *string);
void text_print(text *self, const char *format, ...) PRINTF_LIKE(2);
void text_free(text *self);

/* text_add as a wick_write_fn, whose context is the text. */
bool text_write(void *self, const void *bytes, size_t count);

/* In quotes, with JSON's escapes. */
void text_put_json(text *self, const char *string);

/* A label as a cell of TSV: after an apostrophe, if a spreadsheet could take it for a formula. */
void text_put_cell(text *self, const char *label);

/* A number, an expression or a list of them, as wick_sym_format writes it: [B*T,64]. */
void text_put_value(text *self, wick_value value);

/* An integer or a list of them as JSON, where what is symbolic is a string: ["B*T",64]. */
void text_put_sizes(text *self, wick_value sizes);

/* float32 [B,64] */
void text_put_type(text *self, const wick_tensor *tensor);

/* Lines for people, as wick_text_opts sizes them. It fails as the library does. */
bool text_put_preview(text *self, wick_tensor *tensor, wick_value width, wick_value height);
