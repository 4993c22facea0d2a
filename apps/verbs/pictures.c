/* Verbs that show a tensor to a person. */
#include <math.h>
#include <string.h>
#include <unistd.h>
#include <wick/ops.h>
#include <wick/tensor.h>

#include "command/placing.h"
#include "draw/picture.h"
#include "verbs/verbs.h"

enum { RGB = 3 };

#define PNG_PARAM OPTION("out", STRING, "write a PNG to this file, or - for stdout")

/* Leaves `count` alone if the flag is not given. */
static bool read_count(command *self, const char *name, int *count) {
    wick_value given = command_value(self, name);
    if (given.kind == WICK_VALUE_UNSET) return true;
    if (given.as.integer < 1 || given.as.integer > MAX_SIDE)
        return problem_set(&self->why, "--%s must be from 1 to %d, got %lld", name, MAX_SIDE,
                           (long long)given.as.integer);
    *count = (int)given.as.integer;
    return true;
}

static bool read_limit(command *self, const char *name, bool *is_given, double *limit) {
    wick_value given = command_value(self, name);
    *is_given = given.kind != WICK_VALUE_UNSET;
    if (!*is_given) return true;
    *limit = given.kind == WICK_VALUE_FLOAT ? given.as.real : (double)given.as.integer;
    return isfinite(*limit) || problem_set(&self->why, "--%s must be finite, got %g", name, *limit);
}

static bool check_path(command *self, const char *path) {
    if (strcmp(path, "-") == 0 && invocation_on_terminal(self->call, STDOUT_FILENO))
        return problem_set(&self->why, "stdout is a terminal; give --out a file's name, or a pipe");
    const char *ending = strrchr(path, '.');
    return !ending || strchr(ending, '/') || strcasecmp(ending, ".png") == 0 ||
           problem_set(&self->why, "--out writes a PNG, and '" WORD "' does not end in .png", path);
}

/* Reads the flags that hist and plot share, surveys the data, and starts a text picture. */
static bool begin_picture(command *self, picture *wanted) {
    *wanted = (picture){.tensor = command_value(self, "input").as.tensor,
                        .path = command_string(self, "out"),
                        .display = screen_of(self->call)};
    range *limits = &wanted->limits;
    if (!read_count(self, "width", &wanted->width) ||
        !read_count(self, "height", &wanted->height) ||
        !read_limit(self, "min", &wanted->has_min, &limits->low) ||
        !read_limit(self, "max", &wanted->has_max, &limits->high) ||
        (wanted->path && !check_path(self, wanted->path)))
        return false;
    if (wanted->has_min && wanted->has_max && limits->low > limits->high)
        return problem_set(&self->why, "--min %s is above --max %s", label_exact(limits->low).text,
                           label_exact(limits->high).text);
    if (wick_is_meta(wanted->tensor))
        return problem_set(&self->why, "a meta tensor has no values to draw");
    wanted->tensor = placing_fetch(self, wanted->tensor);
    if (!wanted->tensor || !scan_survey(self, wanted->tensor, &wanted->found)) return false;

    range data = wanted->found.finite;
    if (!wanted->has_min) limits->low = wanted->has_max ? fmin(data.low, limits->high) : data.low;
    if (!wanted->has_max) limits->high = fmax(data.high, limits->low);
    if (wanted->width) wanted->display.columns = wanted->width;
    if (!wanted->path)
        screen_put_summary(&wanted->display, &self->out, wanted->tensor, &wanted->found);
    return true;
}

static bool run_show(command *self) {
    screen display = screen_of(self->call);
    int width = display.columns, height = clamp(display.rows - 2, 1, 22);
    return read_count(self, "width", &width) && read_count(self, "height", &height) &&
           (text_put_preview(&self->out, command_value(self, "input").as.tensor, WICK_INT(width),
                             WICK_INT(height)) ||
            command_fail_as_library(self));
}

const verb verb_show = {
    .schema = {.name = "show",
               .summary = "Print a tensor's dtype, shape and a shortened grid of its values.",
               .details = "As many values from both ends of each dim as fit the terminal. This is "
                          "for people; scripts use `value`.",
               .example = "torch arange 6 | torch reshape 2,3 | torch show",
               .example_output = "float32 [2,3]\n  0.0  1.0  2.0\n  3.0  4.0  5.0"},
    PARAMS(OPERAND("input", TENSOR, "what to show"),
           OPTION("width", INT, "columns to fit; by default the terminal's"),
           OPTION("height", INT, "lines to fit; by default up to 22")),
    .run = run_show,
};

static bool run_hist(command *self) {
    picture wanted;
    int bin_count = 0;
    return read_count(self, "bins", &bin_count) && begin_picture(self, &wanted) &&
           draw_histogram(self, &wanted, bin_count, command_flag(self, "log"));
}

const verb verb_hist = {
    .schema = {.name = "hist",
               .summary = "Draw a histogram of a tensor's values.",
               .details = "Bins have round edges, and for integers hold whole numbers. NaN, "
                          "infinities and values outside --min and --max are counted apart.",
               .example =
                   "torch tensor '[1,2,2,2,3,3]' --dtype int64 | LC_ALL=C torch hist --width 30",
               .example_output = "int64 [6], min 1, max 3\n1  1 #########\n"
                                 "2  3 #########################\n3  2 #################"},
    PARAMS(OPERAND("input", TENSOR, "what to count"),
           OPTION("bins", INT, "at most this many; with --min and --max, this many equal ones"),
           OPTION("min", FLOAT, "where the first bin starts"),
           OPTION("max", FLOAT, "where the last bin ends"),
           OPTION("log", BOOL, "size the bars by the logarithm of the count"),
           OPTION("width", INT, "in characters, or a PNG's pixels"),
           OPTION("height", INT, "of a PNG, in pixels"), PNG_PARAM),
    .run = run_hist,
};

static wick_tensor *pick(command *self, wick_tensor *tensor, int dim, int index) {
    return command_own(self, wick_select(tensor, dim, WICK_INT(index), NULL));
}

/* The first dim of size 1, or -1. */
static int unit_dim(const wick_tensor *tensor) {
    for (int dim = 0; dim < wick_ndim(tensor); dim++)
        if (wick_shape(tensor)[dim] == 1) return dim;
    return -1;
}

/* The dim of an image's colours, or -1. */
static int channel_dim(const wick_tensor *tensor) {
    if (wick_ndim(tensor) != 3) return -1;
    return wick_shape(tensor)[2] == RGB ? 2 : wick_shape(tensor)[0] == RGB ? 0 : -1;
}

static bool refuse_shape(command *self, const wick_tensor *tensor) {
    char shape[SHAPE_TEXT_BYTES];
    wick_sym_format(wick_sym_shape(tensor), shape, sizeof shape);
    return problem_set(&self->why,
                       "cannot draw shape %s: it takes 1 or 2 dims, [H,W,3], [3,H,W] or [N,H,W]; "
                       "`torch select` picks a part",
                       shape);
}

/* A short last dim is more likely colours, with transparency, than a picture's width. */
static bool is_stack(const wick_tensor *tensor) {
    return wick_ndim(tensor) == 3 && wick_shape(tensor)[2] > RGB + 1;
}

/* The matrices of a stack in rows, about twice as many across as down. */
static wick_tensor *lay_side_by_side(command *self, wick_tensor *stack) {
    const int64_t *size = wick_shape(stack);
    int64_t down = (int64_t)sqrt((double)size[0] / 2), across = (size[0] + down - 1) / down;
    wick_tensor *all =
        command_own(self, wick_pad(stack, WICK_INTS(0, 0, 0, 0, 0, down * across - size[0]), NULL));
    all = command_own(self, wick_reshape(all, WICK_INTS(down, across, size[1], size[2]), NULL));
    all = command_own(self, wick_transpose(all, 1, 2, NULL));
    return command_own(self, wick_reshape(all, WICK_INTS(down * size[1], -1), NULL));
}

static bool run_plot(command *self) {
    picture wanted;
    if (!begin_picture(self, &wanted)) return false;
    wick_tensor *tensor = wanted.tensor;
    if (wick_numel(tensor) == 0)
        return !wanted.path || problem_set(&self->why, "an empty tensor has no values to draw");
    while (wick_ndim(tensor) > 2 && channel_dim(tensor) < 0) {
        if (unit_dim(tensor) >= 0)
            tensor = pick(self, tensor, unit_dim(tensor), 0);
        else if (is_stack(tensor))
            tensor = lay_side_by_side(self, tensor);
        else
            return refuse_shape(self, wanted.tensor);
        if (!tensor) return false;
    }
    if (wick_ndim(tensor) == 3) {
        wick_tensor *channels[RGB];
        for (int i = 0; i < RGB; i++) {
            channels[i] = pick(self, tensor, channel_dim(tensor), i);
            if (!channels[i]) return false;
        }
        return draw_image(self, &wanted, channels, RGB);
    }
    if (wick_ndim(tensor) == 2 && wick_dtype_of(tensor) == WICK_UINT8)
        return draw_image(self, &wanted, &tensor, 1);
    if (wick_ndim(tensor) < 2 || unit_dim(tensor) >= 0) return draw_line(self, &wanted);
    return draw_heat_map(self, &wanted, tensor);
}

const verb verb_plot = {
    .schema = {.name = "plot",
               .summary = "Draw a tensor as a line, a heat map or an image.",
               .details = "One dim gives a line, and two a heat map. A uint8 matrix, [H,W,3] and "
                          "[3,H,W] are images, and any other [N,H,W] is N of those side by side. "
                          "Every value counts, however large the tensor.",
               .example = "torch plot '[1,4,2,8]' --out line.png && head -c 4 line.png | tail -c 3",
               .example_output = "PNG"},
    PARAMS(OPERAND("input", TENSOR, "what to draw"),
           OPTION("min", FLOAT, "the low end of the scale"),
           OPTION("max", FLOAT, "the high end of the scale"),
           OPTION("width", INT, "in characters, or a PNG's pixels"),
           OPTION("height", INT, "in lines, or a PNG's pixels"), PNG_PARAM),
    .run = run_plot,
};
