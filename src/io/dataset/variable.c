#include "io/dataset/variable.h"

#include "base/error.h"
#include "base/memory.h"
#include "kernels/move/convert.h"
#include "tensor/storage.h"
#include "text/label.h"
#include "text/number.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

wk_variable *wk_variable_new(void) {
    wk_variable *self = wk_calloc(1, sizeof *self);
    if (self) self->references = 1;
    return self;
}

wk_variable *wk_variable_retain(wk_variable *self) {
    if (self) self->references++;
    return self;
}

void wk_variable_release(wk_variable *self) {
    if (!self || !wk_drop_reference(&self->references)) return;
    for (int d = 0; d < WICK_MAX_DIMS; d++) free((char *)self->dims[d]);
    for (int64_t i = 0; i < self->attribute_count; i++) free(self->attributes[i]);
    free((void *)self->attributes);
    free(self);
}

bool wk_name_dim(wk_variable *self, int dim, wk_span name) {
    char *label = wk_calloc(1, wk_write_label(NULL, name) + 1);
    if (!label) return false;
    wk_write_label(label, name);
    free((char *)self->dims[dim]);
    self->dims[dim] = label;
    return true;
}

int wk_find_dim(const wk_variable *self, const char *name) {
    for (int d = 0; self && name && *name && d < WICK_MAX_DIMS && self->dims[d]; d++)
        if (strcmp(self->dims[d], name) == 0) return d;
    return -1;
}

wk_attribute *wk_add_attribute(wk_variable *self, wk_span name, wick_dtype type, int64_t count,
                               const void *values) {
    if (self->attribute_count == WK_MOST_ATTRIBUTES)
        return wk_fail_null(WICK_ERROR_OVERFLOW, "it has more than %d attributes",
                            WK_MOST_ATTRIBUTES);
    size_t bytes = (size_t)(count * (type ? wk_itemsize(type) : 1));
    wk_attribute *added =
        wk_make_room((void *)&self->attributes, self->attribute_count, sizeof(wk_attribute *))
            ? wk_calloc(1, sizeof *added + bytes + name.length + 2)
            : NULL;
    if (!added) return NULL;
    *added = (wk_attribute){memcpy(added->values + bytes + 1, name.data, name.length), type, count};
    if (values) memcpy(added->values, values, bytes);
    return self->attributes[self->attribute_count++] = added;
}

const wk_attribute *wk_find_attribute(const wk_variable *self, const char *name) {
    for (int64_t i = 0; self && i < self->attribute_count; i++)
        if (strcmp(self->attributes[i]->name, name) == 0) return self->attributes[i];
    return NULL;
}

const char *wk_text_attribute(const wk_variable *self, const char *name) {
    const wk_attribute *found = wk_find_attribute(self, name);
    return found && !found->type ? found->values : NULL;
}

double wk_attribute_number(const wk_attribute *attribute, int64_t index) {
    const void *element = attribute->values + index * wk_itemsize(attribute->type);
    if (attribute->type == WK_UINT64) return (double)*(const uint64_t *)element;
    double number;
    wk_convert()->run[attribute->type][WICK_FLOAT64](&number, element, 1);
    return number;
}

char *wk_print_attribute(char *out, const wk_attribute *attribute, int64_t index) {
    const void *element = attribute->values + index * wk_itemsize(attribute->type);
    if (attribute->type == WICK_INT64) return wk_print_int(out, *(const int64_t *)element);
    if (attribute->type == WK_UINT64)
        return out + snprintf(out, WK_NUMBER_ROOM, "%" PRIu64, *(const uint64_t *)element);
    double number = wk_attribute_number(attribute, index);
    return wk_is_floating(attribute->type)
               ? wk_print_element(out, &number, WICK_FLOAT64, WK_STYLE_EXACT)
               : wk_print_int(out, (int64_t)number);
}
