/* What attributes say about elements: which are missing, how they are packed, and what they count.
 */
#include "io/dataset/dataset.h"

#include "base/error.h"
#include "kernels/move/convert.h"
#include "text/number.h"

#include <math.h>
#include <strings.h>

static const char *const missing_names[] = {"_FillValue", "missing_value"};

bool wk_is_about_packing(const wk_attribute *attribute) {
    return wk_lists_word("_FillValue missing_value scale_factor add_offset _Unsigned valid_range "
                         "valid_min valid_max",
                         attribute->name);
}

/* NetCDF 3 has no unsigned types, and some servers have no signed bytes. */
static wick_dtype type_meant(wick_dtype type, const char *is_unsigned) {
    static const wick_dtype twins[][2] = {{WICK_INT8, WICK_UINT8},
                                          {WICK_INT16, WK_UINT16},
                                          {WICK_INT32, WK_UINT32},
                                          {WICK_INT64, WK_UINT64}};
    for (size_t i = 0; is_unsigned && i < WK_COUNT(twins); i++) {
        if (type == twins[i][0] && strcasecmp(is_unsigned, "true") == 0) return twins[i][1];
        if (type == twins[i][1] && strcasecmp(is_unsigned, "false") == 0) return twins[i][0];
    }
    return type;
}

/* As an element has it: 1e20 in a float32 is not the double that the attribute may be. */
static double as_stored(double value, const wk_chunked *array) {
    if (wk_is_floating(array->type)) {
        alignas(WK_MAX_ITEMSIZE) char element[WK_MAX_ITEMSIZE];
        wk_convert()->run[WICK_FLOAT64][array->type](element, &value, 1);
        wk_convert()->run[array->type][WICK_FLOAT64](&value, element, 1);
        return value;
    }
    if (array->packed_as == array->type) return value;
    double range = ldexp(1, 8 * (int)wk_itemsize(array->type));
    bool is_signed = wk_types[array->packed_as].range;
    return is_signed && value >= range / 2 ? value - range
           : !is_signed && value < 0       ? value + range
                                           : value;
}

static bool add_missing(wk_chunked *array, double given) {
    wk_rescaling *how = &array->rescaling;
    double value = as_stored(given, array);
    bool is_new = !isnan(value);
    for (int k = 0; k < how->missing_count; k++) is_new &= how->missing[k] != value;
    if (is_new && how->missing_count == WK_MOST_MISSING)
        return wk_fail(WICK_ERROR_UNSUPPORTED, "it has more than %d missing values",
                       WK_MOST_MISSING);
    if (is_new) how->missing[how->missing_count++] = value;
    return true;
}

/* Some programs write the number as text. */
static bool read_missing(wk_chunked *array, const wk_attribute *values) {
    for (int64_t i = 0; values && values->type && i < values->count; i++)
        if (!add_missing(array, wk_attribute_number(values, i))) return false;
    if (!values || values->type || !strpbrk(values->values, "0123456789")) return true;
    char *end;
    double value = wk_strtod(values->values, &end);
    return end[strspn(end, "fF ")]
               ? wk_fail(WICK_ERROR_FORMAT, "its %s is not a number", values->name)
               : add_missing(array, value);
}

static bool read_factor(const wk_attribute *attribute, double *factor) {
    if (!attribute) return true;
    if (!attribute->type || attribute->count != 1)
        return wk_fail(WICK_ERROR_FORMAT, "its %s is not one number", attribute->name);
    *factor = wk_attribute_number(attribute, 0);
    return true;
}

bool wk_read_packing(wk_chunked *array, const wk_variable *variable) {
    const char *dtype = wk_text_attribute(variable, "dtype");
    if (array->type == WICK_INT8 && dtype && strcmp(dtype, "bool") == 0) array->type = WICK_BOOL8;
    if (array->type == WICK_BOOL8) return true;
    const wk_attribute *scale = wk_find_attribute(variable, "scale_factor");
    const wk_attribute *offset = wk_find_attribute(variable, "add_offset");
    wick_dtype type = array->packed_as =
        type_meant(array->type, wk_text_attribute(variable, "_Unsigned"));
    wk_rescaling *how = &array->rescaling;
    *how = (wk_rescaling){.scales = scale || offset, 1, -0.0};
    for (size_t i = 0; i < WK_COUNT(missing_names); i++)
        if (!read_missing(array, wk_find_attribute(variable, missing_names[i]))) return false;
    if (!read_factor(scale, &how->scale) || !read_factor(offset, &how->offset)) return false;
    bool is_single = wk_holds_exactly(WICK_FLOAT32, type) &&
                     (!how->scales || (scale && scale->type == WICK_FLOAT32 &&
                                       (!offset || offset->type == WICK_FLOAT32)));
    bool changes = how->scales || how->missing_count;
    array->unpacked = !changes ? type : is_single ? WICK_FLOAT32 : WICK_FLOAT64;
    if (!changes && type == array->type) array->packed_as = WICK_NO_DTYPE;
    return true;
}

static bool read_calendar(const char *name, wk_calendar *calendar) {
    static const struct {
        const char *names;
        wk_calendar calendar;
    } known[] = {
        {"standard gregorian", WK_MIXED_CALENDAR},
        {"proleptic_gregorian", WK_GREGORIAN},
        {"julian", WK_JULIAN},
        {"noleap 365_day", WK_365_DAYS},
        {"all_leap 366_day", WK_366_DAYS},
        {"360_day", WK_360_DAYS},
    };
    for (size_t i = 0; i < WK_COUNT(known); i++) {
        *calendar = known[i].calendar;
        if (!name || wk_lists(known[i].names, wk_span_of(name), true)) return true;
    }
    return false;
}

/* In nanoseconds; 0 for one that has no fixed length in the calendar. */
static int64_t unit_named(wk_span name, wk_calendar calendar) {
    const int64_t second = WK_NANOS_A_SECOND, day = WK_SECONDS_A_DAY * second;
    const struct {
        const char *names;
        int64_t nanos;
    } known[] = {
        {"nanoseconds nanosecond ns", 1},
        {"microseconds microsecond us", 1000},
        {"milliseconds millisecond msec ms", 1000000},
        {"seconds second secs sec s", second},
        {"minutes minute mins min", 60 * second},
        {"hours hour hrs hr h", 3600 * second},
        {"days day d", day},
        {"weeks week", 7 * day},
        {"months month", calendar == WK_360_DAYS ? 30 * day : 0},
        {"common_years common_year", calendar == WK_365_DAYS ? 365 * day : 0},
    };
    for (size_t i = 0; i < WK_COUNT(known); i++)
        if (wk_lists(known[i].names, name, true)) return known[i].nanos;
    return 0;
}

void wk_read_clock(wk_variable *variable, const wk_variable *described_by) {
    const char *units = wk_text_attribute(described_by, "units");
    const char *since = units ? strcasestr(units, " since ") : NULL;
    wk_calendar calendar;
    if (since && read_calendar(wk_text_attribute(described_by, "calendar"), &calendar) &&
        wk_read_epoch(wk_span_of(since + strlen(" since ")), calendar, &variable->epoch))
        variable->unit = unit_named((wk_span){units, strcspn(units, " ")}, calendar);
}
