/* What wick/io.h promises to a C caller. The formats themselves are tested in tests/io. */
#include <wick/wick.h>

#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

typedef struct capture {
    char bytes[256];
    size_t total, largest_piece;
    int calls, calls_allowed; /* 0 allows any number */
} capture;

static bool collect(void *context, const void *bytes, size_t count) {
    capture *into = context;
    if (into->total + count < sizeof into->bytes) memcpy(into->bytes + into->total, bytes, count);
    into->total += count;
    if (count > into->largest_piece) into->largest_piece = count;
    return ++into->calls != into->calls_allowed;
}

static wick_tensor *parse(const char *text) { return wick_from_json(text, strlen(text), NULL); }

/* `count` ones, in no more memory than one. */
static wick_tensor *ones(int64_t count) {
    static float one = 1;
    return wick_wrap(&one, WICK_FLOAT32, WICK_INTS(count),
                     WICK_OPTS(wick_wrap_opts, .strides = WICK_INTS(0), .read_only = true));
}

static int folder;
static char folder_path[] = "/tmp/wick-io-XXXXXX";

static int make_folder(void **state) {
    (void)state;
    folder = mkdtemp(folder_path) ? open(folder_path, O_PATH) : -1;
    return folder < 0;
}

static int remove_folder(void **state) {
    (void)state;
    return close(folder) || rmdir(folder_path);
}

static void text_needs_no_terminator(void **state) {
    (void)state;
    wick_tensor *tensor = wick_from_json("1234", 2, NULL);
    capture out = {0};
    assert_int_equal(wick_to_text(WICK_TENSOR(tensor), collect, &out, NULL), WICK_OK);
    assert_string_equal(out.bytes, "12.0\n");
    wick_release(tensor);
}

static void text_is_streamed(void **state) {
    (void)state;
    wick_tensor *tensor = ones(1000000);
    capture out = {0};
    assert_int_equal(wick_to_text(WICK_TENSOR(tensor), collect, &out, NULL), WICK_OK);
    assert_int_equal(out.total, 4 * 1000000 + 2);
    assert_in_range(out.largest_piece, 1, 64 << 10);
    wick_release(tensor);
}

static void a_sink_that_refuses_stops_the_writer(void **state) {
    (void)state;
    wick_tensor *endless = ones(INT64_C(1) << 50);
    capture out = {.calls_allowed = 3};
    assert_int_equal(wick_to_text(WICK_TENSOR(endless), collect, &out, NULL), WICK_ERROR_IO);
    assert_int_equal(out.calls, 3);
    for (const char *const *name = (const char *const[]){"x.npy", "x.json.gz", NULL}; *name;
         name++) {
        out = (capture){.calls_allowed = 3};
        assert_int_equal(wick_save_stream(endless, *name, collect, &out, NULL), WICK_ERROR_IO);
        assert_int_equal(out.calls, 3);
    }
    wick_release(endless);
}

static bool stop_at_third_call(void *calls, int64_t done, int64_t total) {
    (void)done, (void)total;
    return ++*(int *)calls < 3;
}

static void a_cancelled_save_leaves_nothing(void **state) {
    (void)state;
    wick_tensor *endless = ones(INT64_C(1) << 50);
    int calls = 0;
    wick_set_progress(stop_at_third_call, &calls);
    wick_status status =
        wick_save(endless, "x.npy", WICK_OPTS(wick_save_opts, .directory = WICK_INT(folder)));
    wick_set_progress(NULL, NULL);
    assert_int_equal(status, WICK_ERROR_CANCELLED);
    assert_int_equal(faccessat(folder, "x.npy", F_OK, 0), -1);
    wick_release(endless);
}

static void a_wait_on_a_silent_pipe_can_be_cancelled(void **state) {
    (void)state;
    int ends[2];
    int calls = 0;
    assert_int_equal(pipe(ends), 0);
    wick_set_progress(stop_at_third_call, &calls);
    wick_tensor *tensor = wick_load_fd(ends[0], "stdin", NULL);
    wick_set_progress(NULL, NULL);
    assert_null(tensor);
    assert_int_equal(wick_error_code(), WICK_ERROR_CANCELLED);
    close(ends[0]);
    close(ends[1]);
}

static void saving_for_another_process(void **state) {
    (void)state;
    wick_tensor *tensor = parse("[1,2]");
    mode_t own_umask = umask(077);
    assert_int_equal(wick_save(tensor, "x.data",
                               WICK_OPTS(wick_save_opts, .format = "json",
                                         .directory = WICK_INT(folder), .umask = WICK_INT(002))),
                     WICK_OK);
    umask(own_umask);

    int fd = openat(folder, "x.data", O_RDONLY);
    struct stat status;
    char content[64] = {0};
    assert_int_equal(fstat(fd, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0664);
    assert_int_equal(read(fd, content, sizeof content - 1), status.st_size);
    assert_string_equal(content, "{\"dtype\":\"float32\",\"shape\":[2],\"data\":[1.0,2.0]}\n");
    close(fd);
    unlinkat(folder, "x.data", 0);
    wick_release(tensor);
}

static void bad_arguments_fail_and_a_chain_keeps_its_first_error(void **state) {
    (void)state;
    capture out = {0};
    assert_int_equal(wick_save(parse("[1,"), "x.npy", NULL), WICK_ERROR_FORMAT);
    assert_int_equal(wick_to_text(WICK_TENSOR(parse("[[1],2]")), collect, &out, NULL),
                     WICK_ERROR_SHAPE);
    wick_error_clear();
    assert_null(wick_load(NULL, NULL));
    assert_int_equal(wick_error_code(), WICK_ERROR_ARGUMENT);
    assert_null(wick_load_fd(-1, NULL, NULL));
    assert_int_equal(wick_error_code(), WICK_ERROR_IO);
    assert_null(wick_load_bytes(NULL, 0, NULL, NULL));
    assert_null(wick_from_json("1", 1, WICK_OPTS(wick_load_opts, .dtype = (wick_dtype)99)));

    wick_tensor *tensor = parse("1");
    assert_int_equal(wick_to_text(WICK_INT(1), collect, &out, NULL), WICK_ERROR_ARGUMENT);
    assert_int_equal(wick_to_text(WICK_TENSOR(tensor), NULL, NULL, NULL), WICK_ERROR_ARGUMENT);
    assert_int_equal(wick_to_text(WICK_TENSOR(tensor), collect, &out,
                                  WICK_OPTS(wick_text_opts, .form = (wick_text_form)9)),
                     WICK_ERROR_ARGUMENT);
    assert_int_equal(wick_save_stream(tensor, NULL, collect, &out,
                                      WICK_OPTS(wick_save_opts, .umask = WICK_INT(-1))),
                     WICK_ERROR_ARGUMENT);
    assert_int_equal(out.calls, 0);
    wick_release(tensor);
}

enum { BIG = 2 << 20, EARLIER_HANDLER_RAN = 42 };

/* Loads a file that is big enough to be mapped, then cuts it and reads its last element. */
static wick_status read_a_cut_file(void) {
    wick_tensor *saved = ones(BIG);
    wick_save(saved, "big.npy", WICK_OPTS(wick_save_opts, .directory = WICK_INT(folder)));
    wick_tensor *loaded = wick_load_fd(openat(folder, "big.npy", O_RDONLY), NULL, NULL);
    close(openat(folder, "big.npy", O_WRONLY | O_TRUNC));
    unlinkat(folder, "big.npy", 0);
    (void)((const volatile float *)wick_data(loaded))[BIG - 1];
    return wick_to_text(WICK_TENSOR(loaded), collect, &(capture){0}, NULL);
}

static void earlier_handler(int number) {
    (void)number;
    _exit(EARLIER_HANDLER_RAN);
}

/* In a child, since a handler is for life. Gives its exit status, or minus its fatal signal. */
static int fate(void (*handler)(int), bool guarded, bool own_fault) {
    pid_t child = fork();
    if (child == 0) {
        (void)signal(SIGBUS, handler);
        for (int i = 0; guarded && i < 2; i++) wick_guard_mapped_files();
        _exit(own_fault ? (int)read_a_cut_file() : raise(SIGBUS));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

static void the_guard_takes_only_its_own_faults_and_only_when_asked(void **state) {
    (void)state;
    assert_int_equal(fate(earlier_handler, false, true), EARLIER_HANDLER_RAN);
    assert_int_equal(fate(earlier_handler, true, true), WICK_ERROR_IO);
    assert_int_equal(fate(earlier_handler, true, false), EARLIER_HANDLER_RAN);
    assert_int_equal(fate(SIG_IGN, true, false), 0);
    assert_int_equal(fate(SIG_DFL, true, false), -SIGBUS);
}

int main(void) {
    wick_set_threads(1); /* for the sake of fork */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_needs_no_terminator),
        cmocka_unit_test(text_is_streamed),
        cmocka_unit_test(a_sink_that_refuses_stops_the_writer),
        cmocka_unit_test(a_cancelled_save_leaves_nothing),
        cmocka_unit_test(a_wait_on_a_silent_pipe_can_be_cancelled),
        cmocka_unit_test(saving_for_another_process),
        cmocka_unit_test(bad_arguments_fail_and_a_chain_keeps_its_first_error),
        cmocka_unit_test(the_guard_takes_only_its_own_faults_and_only_when_asked),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
