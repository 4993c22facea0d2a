#include "io/times.h"

#include "base/error.h"
#include "base/parallel.h"
#include "io/keys.h"

#include <math.h>
#include <stdlib.h>

typedef struct parting {
    const wk_time *times;
    wk_time_part part;
    wick_tensor *result;
    atomic_bool has_missing, overflows;
} parting;

static void take_parts(void *context, int64_t begin, int64_t end) {
    parting *job = context;
    void *out = wk_data(job->result);
    bool as_floats = wk_dtype(job->result) == WICK_FLOAT64, has_missing = false, fits = true;
    for (int64_t i = begin, value = 0; i < end; i++) {
        bool is_missing = job->times[i].seconds == WK_NO_TIME;
        has_missing |= is_missing;
        fits &= is_missing || wk_part_of_time(job->times[i], job->part, &value);
        if (as_floats)
            ((double *)out)[i] = is_missing ? NAN : (double)value;
        else
            ((int64_t *)out)[i] = value;
    }
    if (has_missing) job->has_missing = true;
    if (!fits) job->overflows = true;
}

bool wk_fail_time_range(void) {
    return wk_fail(WICK_ERROR_OVERFLOW, "a time is outside 1677-09-21 to 2262-04-11, which is "
                                        "what int64 nanoseconds hold");
}

static bool fill(parting *job, wick_dtype dtype, const int64_t *size, int ndim) {
    wick_release(job->result);
    return (job->result = wk_tensor_empty(dtype, size, ndim)) &&
           wk_parallel_for(wk_count(job->result), WK_GRAIN, take_parts, job) &&
           (!job->overflows || wk_fail_time_range());
}

wick_tensor *wk_tensor_of_times(const wk_time *times, const int64_t *size, int ndim,
                                wk_time_part part) {
    parting job = {times, part};
    bool ok = fill(&job, WICK_INT64, size, ndim) &&
              (!job.has_missing || fill(&job, WICK_FLOAT64, size, ndim));
    return wk_keep_if(job.result, ok);
}

/* A unit is so many months or nanoseconds. NumPy prints it without the last characters of a full
 * time. */
#define SECONDS(count) ((count) * (int64_t)WK_NANOS_A_SECOND)

static const struct unit {
    const char *name;
    int64_t months, nanos;
    int unprinted;
} units[] = {
    {""},
    {"Y", 12, .unprinted = 25},
    {"M", 1, .unprinted = 22},
    {"W", 0, SECONDS(7 * WK_SECONDS_A_DAY), WK_CLOCK_CHARS},
    {"D", 0, SECONDS(WK_SECONDS_A_DAY), WK_CLOCK_CHARS},
    {"h", 0, SECONDS(3600), 16},
    {"m", 0, SECONDS(60), 13},
    {"s", 0, SECONDS(1), WK_FRACTION_CHARS},
    {"ms", 0, 1000000, 6},
    {"us", 0, 1000, 3},
    {"ns", 0, 1, 0},
};

int wk_time_unit_named(wk_span name) {
    int unit = WK_COUNT(units) - 1;
    while (unit && !wk_span_is(name, units[unit].name)) unit--;
    return unit;
}

static bool time_of(int64_t count, const struct unit *unit, wk_time epoch, wk_time *time) {
    *time = (wk_time){WK_NO_TIME};
    if (count == WK_NO_TIME) return true;
    if (!unit->months) return wk_time_after(epoch, count, unit->nanos, time);
    if (llabs(count) > INT32_MAX) return false;
    int64_t months = count * unit->months, month = (months % 12 + 12) % 12;
    time->seconds =
        wk_days_since_1970(1970 + (months - month) / 12, (int)month + 1, 1) * WK_SECONDS_A_DAY;
    return true;
}

/* Rounded to microseconds, or 1/24 of a day would fall short of the hour. */
static bool time_of_real(double count, const struct unit *unit, wk_time epoch, wk_time *time) {
    *time = (wk_time){WK_NO_TIME};
    if (isnan(count)) return true;
    int64_t grain = unit->nanos > 1000 ? 1000 : 1;
    double whole = floor(count),
           rest = round((count - whole) * (double)unit->nanos / (double)grain);
    return fabs(count) < 0x1p63 && wk_time_after(epoch, (int64_t)whole, unit->nanos, time) &&
           wk_time_after(*time, (int64_t)rest, grain, time);
}

static struct unit unit_of(const wk_entry *entry) {
    if (!entry->ticks) return units[entry->array.time_unit];
    return (struct unit){.nanos = entry->variable->unit, .unprinted = -1};
}

/* A wk_time for each element, in row-major order. */
static wk_storage *read_times(const wick_archive *archive, const wk_entry *entry) {
    wick_tensor *stored =
        entry->ticks ? wick_retain(entry->ticks) : wk_load_entry(archive, entry, false);
    bool is_real = stored && wk_is_floating(wk_dtype(stored));
    wick_tensor *counts =
        stored ? wk_verified_copy(stored, is_real ? WICK_FLOAT64 : WICK_INT64) : NULL;
    int64_t length = counts ? wk_count(counts) : 0;
    wk_storage *times = counts ? wk_storage_new((size_t)length * sizeof(wk_time)) : NULL;
    struct unit unit = unit_of(entry);
    wk_time epoch = entry->ticks ? entry->variable->epoch : (wk_time){0};
    for (int64_t i = 0; times && i < length; i++) {
        wk_time *time = (wk_time *)times->data + i;
        if (is_real ? time_of_real(((const double *)wk_data(counts))[i], &unit, epoch, time)
                    : time_of(((const int64_t *)wk_data(counts))[i], &unit, epoch, time))
            continue;
        *time = (wk_time){WK_NO_TIME};
        if (entry->ticks) continue; /* as is the fill of a record that was never written */
        wk_storage_release(times);
        times = wk_fail_null(WICK_ERROR_OVERFLOW, "a time is too far from 1970");
    }
    wick_release(counts);
    wick_release(stored);
    return times;
}

static wick_tensor *rounded_times(const wk_time *times, const wk_stored_array *array) {
    wick_tensor *result = wk_tensor_empty(WICK_FLOAT64, array->size, array->ndim);
    for (int64_t i = 0, count = result ? wk_count(result) : 0; i < count; i++)
        ((double *)wk_data(result))[i] =
            times[i].seconds == WK_NO_TIME ? NAN : (double)wk_value_of_time(times[i]);
    return result;
}

wick_tensor *wk_load_times(const wick_archive *archive, const wk_entry *entry, wk_time_part part) {
    wk_storage *bytes = read_times(archive, entry);
    if (!bytes) return NULL;
    const wk_time *times = (const wk_time *)bytes->data;
    wick_tensor *result = wk_tensor_of_times(times, entry->array.size, entry->array.ndim, part);
    /* A model's years often start at 1. */
    if (!result && entry->ticks && wick_error_code() == WICK_ERROR_OVERFLOW)
        result = rounded_times(times, &entry->array);
    wk_storage_release(bytes);
    return result;
}

bool wk_add_time_word(wk_keys *keys, wk_time time, int unprinted) {
    if (time.seconds == WK_NO_TIME) return wk_add_word(keys, WK_NO_NAME, WK_WORD_MISSING, 0);
    char text[WK_TIME_ROOM];
    wk_print_time(text, time);
    if (unprinted < 0) unprinted = time.nanos ? 0 : WK_FRACTION_CHARS;
    return wk_add_word(keys, (wk_span){text, strlen(text) - (size_t)unprinted}, WK_WORD_TIME,
                       wk_value_of_time(time));
}

wk_keys *wk_add_times_as_keys(wick_archive *archive, const wk_entry *entry) {
    wk_storage *bytes = read_times(archive, entry);
    if (!bytes) return NULL;
    const wk_time *times = (const wk_time *)bytes->data;
    wk_keys *keys =
        wk_add_keys(archive, wk_span_of(entry->about.name),
                    wk_tensor_empty(WICK_INT32, entry->array.size, entry->array.ndim), true);
    wk_map seen = {0};
    bool ok = keys;
    for (size_t i = 0; ok && i < bytes->bytes / sizeof *times; i++) {
        wk_map_value *place = wk_map_add(&seen, &times[i], sizeof *times); /* from 1 */
        ok = place && (place->number || wk_add_time_word(keys, times[i], unit_of(entry).unprinted));
        if (ok && !place->number) place->number = keys->word_count;
        if (ok) ((int32_t *)wk_data(keys->about.tensor))[i] = (int32_t)place->number - 1;
    }
    free(seen.slots);
    wk_storage_release(bytes);
    return ok ? keys : NULL;
}
