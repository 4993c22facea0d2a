/* DLPack in both directions. tests/python checks the declarations, and real peers. */
#include "support.h"

#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <stdalign.h>
#include <stdio.h>
#include <unistd.h>

#include "io/dlpack/abi.h"

#define NEVER WICK_OPTS(wick_dlpack_opts, .copy = WICK_BOOL(false))
#define ALWAYS WICK_OPTS(wick_dlpack_opts, .copy = WICK_BOOL(true))
#define LIST(...) ((int64_t[]){__VA_ARGS__})

static char scratch[PATH_MAX];
static int deletions;

static void count_versioned(wk_dl_versioned *self) { deletions += self != NULL; }
static void count_legacy(wk_dl_legacy *self) { deletions += self != NULL; }

/* Of float32. Starts the count of deletions again. */
static wk_dl_versioned offer(void *data, int ndim, int64_t *shape, int64_t *strides) {
    deletions = 0;
    return (wk_dl_versioned){
        .version = {1, 0},
        .deleter = count_versioned,
        .dl_tensor = {data, {WK_DL_CPU, 0}, ndim, {WK_DL_FLOAT, 32, 1}, shape, strides}};
}

static wick_tensor *take(wk_dl_versioned *managed, const wick_dlpack_opts *opts) {
    return wick_from_dlpack((struct DLManagedTensorVersioned *)managed, opts);
}

static wk_dl_versioned *give(wick_tensor *tensor, const wick_dlpack_opts *opts) {
    return (wk_dl_versioned *)wick_to_dlpack(tensor, opts);
}

static float *floats_of(const wk_dl_versioned *managed) {
    assert_non_null(managed);
    return managed->dl_tensor.data;
}

static void an_import_views_the_memory_until_its_last_view_goes(void **state) {
    float values[] = {9, 1, 2, 3, 4, 5, 6};
    wk_dl_versioned managed = offer(values, 2, LIST(3, 2), LIST(1, 3));
    managed.dl_tensor.byte_offset = sizeof(float);
    managed.version.minor = 99;
    wick_tensor *tensor = take(&managed, NEVER), *view = wick_t(tensor, NULL);
    assert_ptr_equal(wick_data(tensor), values + 1);
    ASSERT_VALUES(tensor, 1, 4, 2, 5, 3, 6);
    wick_release(tensor);
    values[1] = 7;
    ASSERT_VALUES(OWN(wick_neg(view, NULL)), -7, -2, -3, -4, -5, -6);
    assert_int_equal(deletions, 0);
    wick_release(view);
    assert_int_equal(deletions, 1);
}

static void strides_a_shape_data_and_a_deleter_may_be_null(void **state) {
    static float values[] = {1, 2, 3, 4, 5, 6};
    static wk_dl_versioned rows, number, empty;
    rows = offer(values, 2, LIST(2, 3), NULL);
    number = offer(values + 4, 0, NULL, NULL);
    empty = offer(NULL, 2, LIST(0, 3), LIST(-3, INT64_MIN));
    rows.deleter = NULL;
    ASSERT_VALUES(OWN(wick_select(OWN(take(&rows, NEVER)), 1, WICK_INT(1), NULL)), 2, 5);
    ASSERT_VALUES(OWN(take(&number, NEVER)), 5);
    wick_tensor *nothing = OWN(take(&empty, NEVER));
    ASSERT_VALUES(OWN(wick_sum(nothing, WICK_OPTS(wick_sum_opts, .dim = WICK_INT(0)))), 0, 0, 0);
}

static void assert_copied(void **state, wk_dl_versioned managed, const char *why,
                          const double *expected, int count) {
    assert_failure(!take(&managed, NEVER), WICK_ERROR_UNSUPPORTED, why);
    assert_int_equal(deletions, 0);
    wick_tensor *copy = OWN(take(&managed, NULL));
    assert_int_equal(deletions, 1);
    assert_values(copy, expected, count);
}

static void what_cannot_be_viewed_is_copied(void **state) {
    static float values[] = {1, 2, 3, 4, 5, 6};
    assert_copied(state, offer(values + 2, 2, LIST(2, 3), LIST(3, -1)), "negative",
                  (double[]){3, 2, 1, 6, 5, 4}, 6);

    alignas(float) char bytes[1 + sizeof values];
    memcpy(bytes + 1, values, sizeof values);
    assert_copied(state, offer(bytes + 1, 2, LIST(3, 2), LIST(1, 3)), "aligned",
                  (double[]){1, 4, 2, 5, 3, 6}, 6);

    wk_dl_versioned mask = offer((uint8_t[]){0, 255, 2, 1}, 1, LIST(4), NULL);
    mask.dl_tensor.dtype = (wk_dl_dtype){WK_DL_BOOL, 8, 1};
    assert_copied(state, mask, "bool", (double[]){0, 1, 1, 1}, 4);

    wk_dl_versioned one_row = offer(values, 2, LIST(1, 3), LIST(-3, 1));
    wick_tensor *view = take(&one_row, NEVER), *copy = OWN(take(&one_row, ALWAYS));
    assert_ptr_equal(wick_data(view), values);
    assert_ptr_not_equal(wick_data(copy), values);
    wick_release(view);
}

static void an_import_is_never_deferred_on_unless_it_is_ours_alone(void **state) {
    (void)state;
    for (uint64_t flags = 0; flags <= WK_DL_IS_COPIED; flags++) {
        float values[] = {1, 2};
        wk_dl_versioned managed = offer(values, 1, LIST(2), NULL);
        managed.flags = flags;
        wick_scope *scope = wick_scope_new_fusing();
        wick_tensor *tensor = wick_own(scope, take(&managed, NEVER));
        wick_tensor *result = wick_own(scope, wick_neg(tensor, NULL));
        assert_int_equal(wick_residence_of(result),
                         flags == WK_DL_IS_COPIED ? WICK_PENDING : WICK_RESIDENT);
        wick_scope_free(scope);
    }
}

static void a_read_only_import_is_never_written(void **state) {
    static float values[] = {1, 2};
    static wk_dl_versioned managed;
    managed = offer(values, 1, LIST(2), NULL);
    managed.flags = WK_DL_READ_ONLY;
    wick_tensor *tensor = OWN(take(&managed, NEVER));
    assert_failure(!give(tensor, NEVER), WICK_ERROR_UNSUPPORTED, "read-only");
    wk_dl_versioned *copy = give(tensor, NULL);
    floats_of(copy)[0] = 9;
    copy->deleter(copy);
    OWN(wick_neg(tensor, WICK_OPTS(wick_neg_opts, .out = WICK_TENSOR(tensor))));
    ASSERT_VALUES(tensor, -1, -2);
    assert_true(values[0] == 1 && values[1] == 2);
}

static void assert_refused(wk_dl_versioned managed, wick_status code, const char *words) {
    assert_failure(!take(&managed, NULL), code, words);
    assert_int_equal(deletions, 0);
    wick_dlpack_free((struct DLManagedTensorVersioned *)&managed);
    assert_int_equal(deletions, 1);
    deletions = 0;
}

static void a_refused_import_stays_the_callers(void **state) {
    (void)state;
    float values[4] = {0};
    const wk_dl_versioned good = offer(values, 1, LIST(4), NULL);
    wk_dl_versioned bad;
#define WITH(field, ...) (bad = good, bad.field = __VA_ARGS__, bad)
    assert_refused(WITH(version.major, 2), WICK_ERROR_UNSUPPORTED, "DLPack 2.0");
    assert_refused(WITH(dl_tensor.device.device_type, 2), WICK_ERROR_UNSUPPORTED, "CUDA");
    assert_refused(WITH(dl_tensor.dtype.lanes, 4), WICK_ERROR_DTYPE, "4 lanes");
    assert_refused(WITH(dl_tensor.dtype.code, WK_DL_UINT), WICK_ERROR_DTYPE, "uint32");
    assert_refused(WITH(dl_tensor.dtype.code, WK_DL_COMPLEX), WICK_ERROR_DTYPE, "complex32");
    assert_refused(WITH(dl_tensor.dtype.code, 3), WICK_ERROR_DTYPE, "code 3");
    assert_refused(WITH(dl_tensor.dtype.code, 200), WICK_ERROR_DTYPE, "code 200");
    assert_refused(WITH(dl_tensor.dtype.bits, 128), WICK_ERROR_DTYPE, "float128");
    assert_refused(WITH(dl_tensor.ndim, -1), WICK_ERROR_ARGUMENT, "shape");
    assert_refused(WITH(dl_tensor.ndim, 17), WICK_ERROR_OVERFLOW, "17");
    assert_refused(WITH(dl_tensor.shape, NULL), WICK_ERROR_ARGUMENT, "shape");
    assert_refused(WITH(dl_tensor.shape, LIST(-4)), WICK_ERROR_SHAPE, "negative");
    assert_refused(WITH(dl_tensor.shape, LIST(INT64_MAX)), WICK_ERROR_OVERFLOW, "too large");
    assert_refused(WITH(dl_tensor.data, NULL), WICK_ERROR_ARGUMENT, "data");
    assert_refused(WITH(dl_tensor.byte_offset, UINT64_MAX), WICK_ERROR_OVERFLOW, "offset");
    assert_refused(WITH(dl_tensor.strides, LIST(INT64_MIN)), WICK_ERROR_OVERFLOW, "stride");
    assert_refused(WITH(dl_tensor.strides, LIST(-INT64_MAX / 9)), WICK_ERROR_OVERFLOW, "stride");
    assert_failure(!take(&bad, WICK_OPTS(wick_dlpack_opts, .copy = WICK_INT(1))),
                   WICK_ERROR_ARGUMENT, "bool");
    assert_failure(!take(NULL, NULL), WICK_ERROR_ARGUMENT, "NULL");
    wick_dlpack_free(NULL);
    wick_dlpack_free_legacy(NULL);
}

static void every_dtype_goes_out_and_back(void **state) {
    static const uint8_t codes[] = {0, 6, 1, 0, 0, 0, 0, 2, 4, 2, 2};
    for (wick_dtype dtype = WICK_BOOL8; dtype <= WICK_FLOAT64; dtype++) {
        wick_tensor *eye =
            wick_eye(WICK_INT(2), WICK_OPTS(wick_eye_opts, .dtype = WICK_DTYPE(dtype)));
        const void *address = wick_data(eye);
        wk_dl_versioned *managed = give(eye, NEVER);
        wick_release(eye);
        assert_true(managed->version.major == 1 && managed->flags == 0);
        assert_int_equal(managed->dl_tensor.dtype.code, codes[dtype]);
        assert_int_equal(managed->dl_tensor.dtype.bits, 8 * wick_dtype_size(dtype));
        wick_tensor *back = OWN(take(managed, NEVER));
        assert_ptr_equal(wick_data(back), address);
        assert_int_equal(wick_dtype_of(back), dtype);
        ASSERT_VALUES(back, 1, 0, 0, 1);
    }
}

static void the_legacy_form_goes_both_ways(void **state) {
    float values[] = {1, 2, 3};
    wk_dl_legacy theirs = {offer(values, 1, LIST(2), LIST(2)).dl_tensor, NULL, count_legacy};
    wick_tensor *tensor = wick_from_dlpack_legacy((struct DLManagedTensor *)&theirs, NEVER);
    ASSERT_VALUES(OWN(wick_neg(tensor, NULL)), -1, -3);
    struct DLManagedTensor *ours = wick_to_dlpack_legacy(tensor, NEVER);
    wick_release(tensor);
    const wk_dl_tensor *described = &((wk_dl_legacy *)ours)->dl_tensor;
    assert_true(described->data == values && described->strides[0] == 2 && deletions == 0);
    wick_dlpack_free_legacy(ours);
    assert_int_equal(deletions, 1);
}

static void an_export_makes_the_tensor_writable(void **state) {
    wick_tensor *leaf = FLOATS(1, 2);
    wick_set_requires_grad(leaf, true);
    wk_dl_versioned *managed = give(leaf, NEVER), *again = give(leaf, NEVER);
    wick_tensor *loss = OWN(wick_sum(OWN(wick_square(leaf, NULL)), NULL));
    floats_of(managed)[0] = 5;
    ASSERT_VALUES(leaf, 5, 2);
    assert_ptr_equal(floats_of(again), floats_of(managed));
    assert_int_equal(wick_backward(loss, NULL), WICK_OK);
    ASSERT_VALUES(OWN(wick_grad(leaf)), 2, 4);
    managed->deleter(managed);
    again->deleter(again);
}

/* Writes over the export's first element, and checks that the tensor keeps its own. */
static void assert_exported_as_copy(wick_tensor *tensor, const char *why, float first) {
    assert_failure(!give(tensor, NEVER), WICK_ERROR_UNSUPPORTED, why);
    wk_dl_versioned *managed = give(tensor, NULL);
    assert_true(floats_of(managed)[0] == first && managed->flags == WK_DL_IS_COPIED);
    assert_int_equal(managed->dl_tensor.strides[wick_ndim(tensor) - 1], 1);
    floats_of(managed)[0] = -99;
    assert_true(*(const float *)wick_data(tensor) == first);
    managed->deleter(managed);
}

static void what_others_hold_is_exported_as_a_copy(void **state) {
    wick_tensor *base = FLOATS(1, 2, 3);
    wick_tensor *tail = OWN(wick_narrow(base, 0, WICK_INT(1), WICK_INT(2), NULL));
    assert_exported_as_copy(base, "shares", 1);
    assert_exported_as_copy(tail, "shares", 2);
    assert_exported_as_copy(OWN(wick_retain(FLOATS(4, 5))), "shares", 4);

    wick_tensor *one = wick_ones(WICK_INT(1), NULL);
    wick_tensor *expanded = OWN(wick_expand(one, WICK_INT(5), NULL));
    wick_release(one);
    assert_exported_as_copy(expanded, "overlaps", 1);

    wick_tensor *leaf = FLOATS(0, 0);
    wick_set_requires_grad(leaf, true);
    wick_tensor *saved = OWN(wick_exp(leaf, NULL));
    assert_exported_as_copy(leaf, "shares", 0);
    assert_exported_as_copy(saved, "shares", 1);
}

static void a_mapped_tensor_is_exported_as_a_copy(void **state) {
    char path[PATH_MAX + 8];
    snprintf(path, sizeof path, "%s.npy", scratch);
    assert_int_equal(wick_save(OWN(wick_ones(WICK_INT(1 << 21), NULL)), path, NULL), WICK_OK);
    wick_tensor *mapped = OWN(wick_load(path, NULL));
    assert_exported_as_copy(mapped, "mapped", 1);
    assert_int_equal(truncate(path, 1 << 24), 0);
    assert_failure(!give(mapped, NULL), WICK_ERROR_IO, "file changed");
    assert_int_equal(unlink(path), 0);
}

static void an_export_is_never_moved_out(void **state) {
    wick_set_cache_folder(scratch);
    wick_tensor *moved = OWN(wick_ones(WICK_INT(1 << 16), NULL));
    wick_tensor *kept = OWN(wick_ones(WICK_INT(1 << 16), NULL));
    wk_dl_versioned *managed = give(kept, NEVER);
    assert_int_equal(wick_memory_move_out(), WICK_OK);
    wick_set_cache_folder(NULL);
    assert_int_equal(rmdir(scratch), 0);
    assert_int_equal(wick_residence_of(kept), WICK_RESIDENT);
    floats_of(managed)[0] = 2;
    managed->deleter(managed);
    assert_exported_as_copy(moved, "moved out", 1);
}

static wick_tensor *pending_negation(wick_tensor *input) {
    wick_scope *scope = wick_scope_new_fusing();
    wick_tensor *result = wick_neg(input, NULL);
    wick_scope_free(scope);
    assert_int_equal(wick_residence_of(result), WICK_PENDING);
    return result;
}

static void pending_work_is_not_disturbed(void **state) {
    wick_tensor *input = FLOATS(1, 2, 3), *whole = OWN(pending_negation(input));
    wick_tensor *part = OWN(wick_narrow(whole, 0, WICK_INT(1), WICK_INT(2), NULL));
    assert_exported_as_copy(input, "shares", 1);
    assert_exported_as_copy(part, "pending", -2);
    ASSERT_VALUES(whole, -1, -2, -3);
}

static void a_pending_result_is_computed_and_not_copied(void **state) {
    wick_tensor *result = OWN(pending_negation(FLOATS(1, 2)));
    wk_dl_versioned *managed = give(result, NEVER);
    floats_of(managed)[1] = 7;
    managed->deleter(managed);
    ASSERT_VALUES(result, -1, 7);
}

static void *delete_it(void *managed) {
    wick_dlpack_free(managed);
    return NULL;
}

static void exports_of_no_elements_and_no_values(void **state) {
    wk_dl_versioned *empty = give(OWN(wick_zeros(WICK_INTS(2, 0), NULL)), NEVER);
    assert_true(!floats_of(empty) && empty->dl_tensor.shape[0] == 2);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, delete_it, empty), 0);
    pthread_join(thread, NULL);

    wk_dl_versioned *number = give(OWN(wick_sum(FLOATS(1, 2), NULL)), ALWAYS);
    assert_true(floats_of(number)[0] == 3 && number->dl_tensor.ndim == 0);
    assert_int_equal(number->flags, WK_DL_IS_COPIED);
    number->deleter(number);

    wick_tensor *meta = OWN(wick_meta(WICK_INTS(2), WICK_FLOAT32, NULL));
    assert_failure(!give(meta, NULL), WICK_ERROR_ARGUMENT, "meta");
    assert_failure(!wick_to_dlpack_legacy(NULL, NULL), WICK_ERROR_ARGUMENT, "NULL");
}

int main(int argc, char **argv) {
    /* Beside the program, since the temporary folder may be in RAM. */
    snprintf(scratch, sizeof scratch, "%s/dlpack-%d", argc ? dirname(argv[0]) : ".", getpid());
    const struct CMUnitTest tests[] = {
        SCOPED_TEST(an_import_views_the_memory_until_its_last_view_goes),
        SCOPED_TEST(strides_a_shape_data_and_a_deleter_may_be_null),
        SCOPED_TEST(what_cannot_be_viewed_is_copied),
        SCOPED_TEST(an_import_is_never_deferred_on_unless_it_is_ours_alone),
        SCOPED_TEST(a_read_only_import_is_never_written),
        SCOPED_TEST(a_refused_import_stays_the_callers),
        SCOPED_TEST(every_dtype_goes_out_and_back),
        SCOPED_TEST(the_legacy_form_goes_both_ways),
        SCOPED_TEST(an_export_makes_the_tensor_writable),
        SCOPED_TEST(what_others_hold_is_exported_as_a_copy),
        SCOPED_TEST(a_mapped_tensor_is_exported_as_a_copy),
        SCOPED_TEST(an_export_is_never_moved_out),
        SCOPED_TEST(pending_work_is_not_disturbed),
        SCOPED_TEST(a_pending_result_is_computed_and_not_copied),
        SCOPED_TEST(exports_of_no_elements_and_no_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
