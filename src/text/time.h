/* Dates and times of day, to and from text. Nothing here sets an error. */
#pragma once

#include "text/scan.h"

#include <stdint.h>

enum { WK_SECONDS_A_DAY = 86400, WK_NANOS_A_SECOND = 1000000000 };

/* Those of the CF conventions. In the mixed one, days before 1582-10-15 are Julian. */
typedef enum wk_calendar {
    WK_GREGORIAN,
    WK_MIXED_CALENDAR,
    WK_JULIAN,
    WK_365_DAYS,
    WK_366_DAYS,
    WK_360_DAYS,
} wk_calendar;

typedef struct wk_time {
    int64_t seconds; /* since 1970 on the clock that it was written by; or WK_NO_TIME */
    int32_t nanos;
    int32_t offset : 24; /* the seconds that this clock is ahead of UTC */
    int32_t calendar : 8;
} wk_time;

#define WK_NO_TIME INT64_MIN

/* Since 1970, as written. */
static inline int64_t wk_hour_of(wk_time time) {
    return time.seconds / 3600 - (time.seconds % 3600 < 0);
}

/* The ways to read 3/4/2024. */
typedef enum wk_date_order {
    WK_NO_ORDER,
    WK_DAY_FIRST,
    WK_MONTH_FIRST,
    WK_EITHER_ORDER,  /* both give a date, and not the same one */
    WK_NEEDS_NO_ORDER /* as 2024-03-04 and 3/3/2024 */
} wk_date_order;

/* Reads ISO 8601, or a date with its year last, whose month may be in English. Gives which of the
 * `allowed` orders make it a time; where both do, the day is taken to be first. */
wk_date_order wk_read_time(wk_span span, wk_date_order allowed, wk_time *time);

/* Reads the date in such as "days since 1-1-1 0:0:0", and gives it in UTC. */
bool wk_read_epoch(wk_span span, wk_calendar calendar, wk_time *time);

/* A count of units, each of so many nanoseconds, from an epoch. False if it is too far off. */
bool wk_time_after(wk_time epoch, int64_t count, int64_t unit, wk_time *time);

/* In the Gregorian calendar. The month counts from 1. */
int64_t wk_days_since_1970(int64_t year, int month, int day);

typedef enum wk_time_part {
    WK_WHOLE_TIME,
    WK_YEAR,
    WK_MONTH,
    WK_DAY,
    WK_DAY_OF_YEAR,
    WK_HOUR,
    WK_WEEKDAY
} wk_time_part;

/* Takes an ending such as ".year" off a name. A name that is just "year" becomes empty. */
wk_time_part wk_take_time_part(wk_span *name);

/* The whole is in nanoseconds since 1970 in UTC, and false if int64 does not hold that. */
bool wk_part_of_time(wk_time time, wk_time_part part, int64_t *value);

enum { WK_TIME_ROOM = 64 };

/* As ISO 8601 with no offset, and with a terminator. */
void wk_print_time(char *out, wk_time time);
