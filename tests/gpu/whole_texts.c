/* Usage: whole_texts FOLDER
 * Writes a program for each variant of the kernels' texts, with every declaration in it: each
 * expression and each reducer, whether or not a test has run it. */
#include "gpu/runtime.h"
#include "gpu/texts.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

static bool is_word_part(char c) { return isalnum((unsigned char)c) || c == '_'; }

/* A program gets the declarations that its body mentions, even in a comment. */
static char *mention_all(const wk_gpu_text *from) {
    char *body = NULL;
    size_t size;
    FILE *out = open_memstream(&body, &size);
    if (!out) return NULL;
    for (const char *at = from->text; *at; at++) {
        if (!is_word_part(*at)) continue;
        if (at == from->text || !is_word_part(at[-1])) (void)fprintf(out, "\n// %s", from->prefix);
        (void)fputc(*at, out);
    }
    (void)fputc('\n', out);
    if (fclose(out) == 0) return body;
    free(body);
    return NULL;
}

static bool write_program(const char *folder, const wk_gpu_text *from) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%swhole.cl", folder, from->prefix);
    char *body = mention_all(from);
    char *source = body ? wk_gpu_source(body) : NULL;
    FILE *file = source ? fopen(path, "w") : NULL;
    bool written = file && fputs(source, file) >= 0;
    if (file && fclose(file) != 0) written = false;
    if (!written) perror(path);
    free(source);
    free(body);
    return written;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    for (const wk_gpu_text *from = wk_gpu_texts; from->prefix; from++) {
        if (!write_program(argv[1], from)) return 1;
    }
    return 0;
}
