#include "command/suggest.h"

#include <ctype.h>
#include <string.h>

enum { MAX_LENGTH = 48 };

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static int fold(char c) { return c == '-' ? '_' : tolower((unsigned char)c); }

/* Edits from a to b, where swapping two neighbours is one. */
static size_t edit_distance(const char *a, size_t rows, const char *b, size_t columns) {
    size_t edits[MAX_LENGTH + 1][MAX_LENGTH + 1];
    for (size_t j = 0; j <= columns; j++) edits[0][j] = j;
    for (size_t i = 1; i <= rows; i++) {
        edits[i][0] = i;
        for (size_t j = 1; j <= columns; j++) {
            size_t best = edits[i - 1][j - 1] + (fold(a[i - 1]) != fold(b[j - 1]));
            best = least(best, least(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = least(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[rows][columns];
}

suggestion suggestion_for(const char *word, size_t length) {
    return (suggestion){word, length, NULL, (length + 1) / 2 + 1};
}

void suggestion_offer(suggestion *self, const char *candidate) {
    size_t length = strlen(candidate);
    if (length > MAX_LENGTH || self->length > MAX_LENGTH) return;
    size_t distance = edit_distance(self->word, self->length, candidate, length);
    /* An abbreviation is near, however much it leaves out. */
    if (self->length >= 3 && strncmp(self->word, candidate, self->length) == 0)
        distance = least(distance, 2);
    if (distance < self->distance) {
        self->best = candidate;
        self->distance = distance;
    }
}
