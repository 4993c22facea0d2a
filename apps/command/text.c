#include "command/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

void text_put_integers(text *self, const int64_t *items, int count) {
    text_put(self, "[");
    for (int i = 0; i < count; i++) text_print(self, "%s%" PRId64, i ? "," : "", items[i]);
    text_put(self, "]");
}
