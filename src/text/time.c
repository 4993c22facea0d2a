#include "text/time.h"

#include "base/common.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

/* The calendar is Hinnant's: years start in March, and repeat in eras of 400. */
enum { DAYS_AN_ERA = 146097, DAYS_TO_1970 = 719468 };

typedef struct date {
    int64_t year;
    int month, day;
} date;

static int64_t floor_div(int64_t a, int64_t b) { return a / b - (a % b < 0); }

WK_INLINE int64_t days_since_1970(int64_t year, int month, int day) {
    year -= month <= 2;
    int64_t era = floor_div(year, 400);
    unsigned years = (unsigned)(year - era * 400), months = (unsigned)(month + 9) % 12;
    return era * DAYS_AN_ERA + years * 365 + years / 4 - years / 100 + (153 * months + 2) / 5 +
           day - 1 - DAYS_TO_1970;
}

int64_t wk_days_since_1970(int64_t year, int month, int day) {
    return days_since_1970(year, month, day);
}

static date date_of(int64_t days) {
    int64_t era = floor_div(days + DAYS_TO_1970, DAYS_AN_ERA);
    unsigned left = (unsigned)(days + DAYS_TO_1970 - era * DAYS_AN_ERA);
    unsigned years = (left - left / 1460 + left / 36524 - left / 146096) / 365;
    left -= years * 365 + years / 4 - years / 100;
    unsigned months = (5 * left + 2) / 153;
    return (date){era * 400 + years + (months >= 10), (int)(months + 2) % 12 + 1,
                  (int)(left - (153 * months + 2) / 5) + 1};
}

/* The other calendars repeat every four years, and count from a year 0 that may be a leap year. */
enum { JULIAN_DAYS_TO_1970 = 719530, FIRST_GREGORIAN_DAY = -141427 };

static int month_length(wk_calendar calendar, int64_t year, int month) {
    static const char days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool is_leap = calendar == WK_366_DAYS || (calendar != WK_365_DAYS && year % 4 == 0);
    return calendar == WK_360_DAYS ? 30 : days[month - 1] + (month == 2 && is_leap);
}

static int64_t days_in_four_years(wk_calendar calendar) {
    return calendar == WK_360_DAYS   ? 4 * 360
           : calendar == WK_365_DAYS ? 4 * 365
           : calendar == WK_366_DAYS ? 4 * 366
                                     : 4 * 365 + 1;
}

static int64_t days_to_1970(wk_calendar calendar) {
    return calendar <= WK_JULIAN ? JULIAN_DAYS_TO_1970 : 1970 * days_in_four_years(calendar) / 4;
}

static int64_t days_in(wk_calendar calendar, date d) {
    int64_t days = days_since_1970(d.year, d.month, d.day), cycle = floor_div(d.year, 4);
    if (calendar == WK_GREGORIAN || (calendar == WK_MIXED_CALENDAR && days >= FIRST_GREGORIAN_DAY))
        return days;
    days = cycle * days_in_four_years(calendar) - days_to_1970(calendar) + d.day - 1;
    for (int month = 0; month < (d.year - 4 * cycle) * 12 + d.month - 1; month++)
        days += month_length(calendar, month / 12, month % 12 + 1);
    return days;
}

static date date_in(wk_calendar calendar, int64_t days) {
    if (calendar == WK_GREGORIAN || (calendar == WK_MIXED_CALENDAR && days >= FIRST_GREGORIAN_DAY))
        return date_of(days);
    days += days_to_1970(calendar);
    int64_t cycle = floor_div(days, days_in_four_years(calendar));
    days -= cycle * days_in_four_years(calendar);
    int month = 0;
    for (int length; days >= (length = month_length(calendar, month / 12, month % 12 + 1)); month++)
        days -= length;
    return (date){4 * cycle + month / 12, month % 12 + 1, (int)days + 1};
}

WK_INLINE bool exists(date d) {
    static const char days[] = {31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return d.year >= 0 && d.month >= 1 && d.month <= 12 && d.day >= 1 &&
           d.day <= days[d.month - 1] &&
           (d.month != 2 || d.day < 29 || d.year % (d.year % 100 ? 4 : 400) == 0);
}

WK_INLINE bool take(wk_scanner *text, char c) {
    bool found = text->at < text->end && *text->at == c;
    text->at += found;
    return found;
}

static bool take_word(wk_scanner *text, const char *word) {
    size_t length = strlen(word);
    bool found = (size_t)(text->end - text->at) >= length && !strncasecmp(text->at, word, length);
    text->at += found ? length : 0;
    return found;
}

/* -1 if there are too few digits. */
WK_INLINE int take_number(wk_scanner *text, int least, int most) {
    int value = 0, count = 0;
    for (; count < most && text->at < text->end && wk_is_digit(*text->at); count++)
        value = 10 * value + (*text->at++ - '0');
    return count < least ? -1 : value;
}

/* Z, UTC, +01, -0330 or +05:30, if there is one. */
static bool take_offset(wk_scanner *text, wk_time *time) {
    take(text, ' ');
    int sign = take(text, '+') ? 1 : -take(text, '-');
    if (!sign) return text->at == text->end || take_word(text, "Z") || take_word(text, "UTC");
    int hours = take_number(text, 2, 2);
    int minutes = take(text, ':') || text->at < text->end ? take_number(text, 2, 2) : 0;
    time->offset = sign * (hours * 60 + minutes) * 60;
    return hours >= 0 && hours < 24 && minutes >= 0 && minutes < 60;
}

static bool take_clock(wk_scanner *text, wk_time *time) {
    bool is_marked = take(text, 'T');
    if (!is_marked && !take(text, ' ')) return false;
    int hour = take_number(text, 1, 2), minute = is_marked ? 0 : -1, second = 0;
    if (take(text, ':')) minute = take_number(text, 2, 2);
    if (take(text, ':')) {
        second = take_number(text, 2, 2);
        if (take(text, '.') || take(text, ',')) {
            const char *first = text->at;
            if ((time->nanos = take_number(text, 1, 9)) < 0) return false;
            for (ptrdiff_t digits = text->at - first; digits < 9; digits++) time->nanos *= 10;
        }
    }
    if (text->at < text->end) {
        take(text, ' ');
        bool is_late = take_word(text, "PM");
        if (is_late || take_word(text, "AM"))
            hour = hour < 1 || hour > 12 ? -1 : hour % 12 + 12 * is_late;
        if (!take_offset(text, time)) return false;
    }
    time->seconds = (hour * 60 + minute) * 60 + second;
    return hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && second >= 0 && second < 60 &&
           text->at == text->end;
}

/* 2024-03-04, with all its digits checked at once. */
WK_INLINE bool take_full_date(wk_scanner *text, date *day) {
    const char *at = text->at;
    if (text->end - at < (ptrdiff_t)strlen("2024-03-04") || at[4] != '-' || at[7] != '-')
        return false;
    unsigned char d[] = {at[0] ^ '0', at[1] ^ '0', at[2] ^ '0', at[3] ^ '0',
                         at[5] ^ '0', at[6] ^ '0', at[8] ^ '0', at[9] ^ '0'};
    if (d[0] > 9 || d[1] > 9 || d[2] > 9 || d[3] > 9 || d[4] > 9 || d[5] > 9 || d[6] > 9 ||
        d[7] > 9)
        return false;
    *day = (date){d[0] * 1000 + d[1] * 100 + d[2] * 10 + d[3], d[4] * 10 + d[5], d[6] * 10 + d[7]};
    text->at += strlen("2024-03-04");
    return true;
}

/* Jan or January, in any case. 0 if there is none. */
static int take_month_name(wk_scanner *text) {
    static const char *const names[] = {"January",   "February", "March",    "April",
                                        "May",       "June",     "July",     "August",
                                        "September", "October",  "November", "December"};
    size_t length = 0;
    while (text->at + length < text->end && (unsigned)((text->at[length] | 0x20) - 'a') < 26)
        length++;
    for (int month = 0; length >= strlen("Jan") && month < 12; month++) {
        if (strncasecmp(text->at, names[month], length) != 0) continue;
        text->at += length;
        return month + 1;
    }
    return 0;
}

/* 4 Mar 2024, 04-Mar-2024 or March 4, 2024. */
static bool take_worded_date(wk_scanner *text, date *day) {
    text->at = text->start;
    day->month = take_month_name(text);
    if (day->month && !take(text, ' ')) return false;
    day->day = take_number(text, 1, 2);
    if (day->month)
        take(text, ',');
    else if (day->day > 0 && (take(text, ' ') || take(text, '-')))
        day->month = take_month_name(text);
    if (!take(text, ' ') && !take(text, '-')) return false;
    day->year = take_number(text, 4, 4);
    return day->month;
}

/* The day may not exist. */
static wk_date_order take_any_date(wk_scanner *text, wk_date_order allowed, date *day) {
    int first = take_number(text, 1, 4);
    ptrdiff_t digits = text->at - text->start;
    if (first < 0 || digits == 3 || text->at == text->end) return WK_NO_ORDER;
    char mark = *text->at++;
    if (mark != '-' && mark != '/' && mark != '.') return WK_NO_ORDER;
    *day = (date){first, take_number(text, 1, 2), 1};
    if (!take(text, mark)) {
        bool is_month = digits == 4 && mark == '-' && text->at == text->end &&
                        (size_t)(text->end - text->start) == strlen("2024-03");
        return is_month ? WK_NEEDS_NO_ORDER : WK_NO_ORDER;
    }
    if (digits == 4) {
        day->day = take_number(text, 1, 2);
        return WK_NEEDS_NO_ORDER;
    }
    *day = (date){take_number(text, 4, 4), day->month, first};
    date swapped = {day->year, day->day, day->month};
    if (day->day == day->month) return WK_NEEDS_NO_ORDER;
    wk_date_order order =
        allowed & (exists(*day) * WK_DAY_FIRST | exists(swapped) * WK_MONTH_FIRST);
    if (order == WK_MONTH_FIRST) *day = swapped;
    return order;
}

wk_date_order wk_read_time(wk_span span, wk_date_order allowed, wk_time *time) {
    wk_scanner text = {span.data, span.data, span.data + span.length};
    date day;
    wk_date_order order =
        take_full_date(&text, &day) ? WK_NEEDS_NO_ORDER : take_any_date(&text, allowed, &day);
    if (!order && take_worded_date(&text, &day)) order = WK_NEEDS_NO_ORDER;
    *time = (wk_time){0};
    if (!order || !exists(day) || (text.at < text.end && !take_clock(&text, time)))
        return WK_NO_ORDER;
    time->seconds += days_since_1970(day.year, day.month, day.day) * WK_SECONDS_A_DAY;
    return order;
}

/* Any number of digits, of which nine count. */
static int32_t take_fraction(wk_scanner *text) {
    int32_t nanos = 0;
    for (int32_t worth = WK_NANOS_A_SECOND; text->at < text->end && wk_is_digit(*text->at);)
        nanos += (*text->at++ - '0') * (worth /= 10);
    return nanos;
}

bool wk_read_epoch(wk_span span, wk_calendar calendar, wk_time *time) {
    wk_scanner text = {span.data, span.data, span.data + span.length};
    wk_peek(&text);
    date day = {take_number(&text, 1, 4), 1, 1};
    if (take(&text, '-')) day.month = take_number(&text, 1, 2);
    if (take(&text, '-')) day.day = take_number(&text, 1, 2);
    if (day.year < 0 || day.month < 1 || day.month > 12 || day.day < 1) return false;
    *time = (wk_time){days_in(calendar, day), .calendar = calendar};
    if (date_in(calendar, time->seconds).day != day.day) return false;
    int clock[3] = {0}, zone[2] = {0};
    if (take(&text, 'T') || wk_is_digit(wk_peek(&text)))
        for (int i = 0; i < 3 && (i == 0 || take(&text, ':')); i++)
            clock[i] = take_number(&text, 1, 2);
    if (take(&text, '.')) time->nanos = take_fraction(&text);
    int sign = wk_accept(&text, '-') ? -1 : wk_accept(&text, '+') || wk_is_digit(wk_peek(&text));
    if (sign)
        zone[0] = take_number(&text, 1, 2), take(&text, ':'), zone[1] = take_number(&text, 0, 2);
    if (!sign && !take_word(&text, "Z") && !take_word(&text, "UTC")) take_word(&text, "GMT");
    time->seconds = time->seconds * WK_SECONDS_A_DAY + (clock[0] * 60 + clock[1]) * 60 + clock[2] -
                    sign * (zone[0] * 60 + zone[1]) * 60;
    return (clock[0] | clock[1] | clock[2] | zone[0]) >= 0 && wk_at_end(&text);
}

bool wk_time_after(wk_time epoch, int64_t count, int64_t unit, wk_time *time) {
    const int64_t farthest = INT64_C(1) << 60;
    int64_t parts = unit < WK_NANOS_A_SECOND ? WK_NANOS_A_SECOND / unit : 1;
    int64_t seconds = floor_div(count, parts),
            nanos = epoch.nanos + (count % parts + parts) % parts * unit;
    if (__builtin_mul_overflow(seconds, wk_max(unit / WK_NANOS_A_SECOND, 1), &seconds) ||
        seconds > farthest || seconds < -farthest)
        return false;
    *time = epoch;
    time->seconds += seconds + nanos / WK_NANOS_A_SECOND;
    time->nanos = (int32_t)(nanos % WK_NANOS_A_SECOND);
    return true;
}

wk_time_part wk_take_time_part(wk_span *name) {
    static const char *const names[] = {"", "year", "month", "day", "dayofyear", "hour", "weekday"};
    size_t stem = name->length;
    while (stem && name->data[stem - 1] != '.') stem--;
    for (wk_time_part part = WK_YEAR; part <= WK_WEEKDAY; part++) {
        if (!wk_span_is((wk_span){name->data + stem, name->length - stem}, names[part])) continue;
        name->length = stem - (stem > 0);
        return part;
    }
    return WK_WHOLE_TIME;
}

bool wk_part_of_time(wk_time time, wk_time_part part, int64_t *value) {
    enum { THURSDAY = 3 };
    int64_t days = floor_div(time.seconds, WK_SECONDS_A_DAY);
    wk_calendar calendar = (wk_calendar)time.calendar;
    switch (part) {
    case WK_YEAR: *value = date_in(calendar, days).year; break;
    case WK_MONTH: *value = date_in(calendar, days).month; break;
    case WK_DAY: *value = date_in(calendar, days).day; break;
    case WK_DAY_OF_YEAR:
        *value = days + 1 - days_in(calendar, (date){date_in(calendar, days).year, 1, 1});
        break;
    case WK_HOUR: *value = wk_hour_of(time) - 24 * days; break;
    case WK_WEEKDAY: *value = (days % 7 + 7 + THURSDAY) % 7; break;
    case WK_WHOLE_TIME: {
        bool borrows = time.seconds < 0; /* so that the product is no further from 0 than the sum */
        return !__builtin_mul_overflow(time.seconds - time.offset + borrows, WK_NANOS_A_SECOND,
                                       value) &&
               !__builtin_add_overflow(*value, time.nanos - borrows * WK_NANOS_A_SECOND, value);
    }
    }
    return true;
}

void wk_print_time(char *out, wk_time time) {
    date day = date_in((wk_calendar)time.calendar, floor_div(time.seconds, WK_SECONDS_A_DAY));
    int second = (int)(time.seconds % WK_SECONDS_A_DAY + WK_SECONDS_A_DAY) % WK_SECONDS_A_DAY;
    (void)snprintf(out, WK_TIME_ROOM, "%04" PRId64 "-%02d-%02dT%02d:%02d:%02d.%09d", day.year,
                   day.month, day.day, second / 3600, second / 60 % 60, second % 60, time.nanos);
}
