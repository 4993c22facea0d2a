/* A growing buffer, and JSON's strings and sizes written into it. */
#include "command/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wick/io.h>

/* Room for `count` more bytes and the zero. */
static bool reserve(text *self, size_t count) {
    if (self->failed) return false;
    if (count < self->capacity - self->size) return true;
    size_t capacity = 2 * (self->size + count) + 128;
    char *data = realloc(self->data, capacity);
    if (!data) {
        self->failed = true;
        return false;
    }
    self->data = data;
    self->capacity = capacity;
    return true;
}

void text_add(text *self, const char *bytes, size_t count) {
    if (!reserve(self, count)) return;
    if (count > 0) memcpy(self->data + self->size, bytes, count);
    self->size += count;
    self->data[self->size] = '\0';
}

bool text_write(void *self, const void *bytes, size_t count) {
    text_add(self, bytes, count);
    return true;
}

void text_put(text *self, const char *string) { text_add(self, string, strlen(string)); }

void text_print(text *self, const char *format, ...) {
    va_list values, again;
    va_start(values, format);
    va_copy(again, values);
    int count = vsnprintf(NULL, 0, format, values);
    if (count >= 0 && reserve(self, (size_t)count))
        self->size += (size_t)vsnprintf(self->data + self->size, (size_t)count + 1, format, again);
    va_end(again);
    va_end(values);
}

void text_free(text *self) {
    free(self->data);
    *self = (text){0};
}

/* A spreadsheet takes off quotes, and may take off spaces, before it looks for a formula. */
void text_put_cell(text *self, const char *label) {
    const char *first = label + strspn(label, " ");
    if (*first && strchr("=+-@\"", *first)) text_put(self, "'");
    text_put(self, label);
}

void text_put_json(text *self, const char *string) {
    text_put(self, "\"");
    for (const char *c = string; *c; c++) {
        if (*c == '"' || *c == '\\') text_put(self, "\\");
        if ((unsigned char)*c < ' ')
            text_print(self, "\\u%04x", (unsigned)*c);
        else
            text_add(self, c, 1);
    }
    text_put(self, "\"");
}

void text_put_value(text *self, wick_value value) {
    size_t length = wick_sym_format(value, NULL, 0);
    if (reserve(self, length) && wick_sym_format(value, self->data + self->size, length + 1) > 0)
        self->size += length;
    else
        self->failed = true;
}

void text_put_type(text *self, const wick_tensor *tensor) {
    text_print(self, "%s ", wick_dtype_name(wick_dtype_of(tensor)));
    text_put_value(self, wick_sym_shape(tensor));
}

bool text_put_preview(text *self, wick_tensor *tensor, wick_value width, wick_value height) {
    const wick_text_opts opts = {sizeof opts, WICK_TEXT_PREVIEW, width, height};
    if (!wick_is_meta(tensor))
        return wick_to_text(WICK_TENSOR(tensor), text_write, self, &opts) == WICK_OK;
    text_put_type(self, tensor);
    text_put(self, "  meta\n");
    return true;
}

/* An expression has nothing that JSON escapes. */
static void put_size(text *self, wick_sym size) {
    const char *quote = wick_sym_is_plain(size, NULL) ? "" : "\"";
    text_put(self, quote);
    text_put_value(self, WICK_SYM(size));
    text_put(self, quote);
}

void text_put_sizes(text *self, wick_value sizes) {
    if (sizes.kind == WICK_VALUE_SYM) {
        put_size(self, wick_value_sym(sizes));
    } else if (sizes.kind == WICK_VALUE_SYMS) {
        for (int i = 0; i < sizes.count; i++) {
            text_put(self, i ? "," : "[");
            put_size(self, sizes.as.syms[i]);
        }
        text_put(self, "]");
    } else {
        text_put_value(self, sizes);
    }
}
