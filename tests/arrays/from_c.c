// What <heddle/array.h> promises to C beyond what the Python package shows.
#include "../testing.h"

#include <heddle.h>
#include <heddle/array.h>
#include <string.h>

static hd_queue *queue;

static void count_call(void *calls) { ++*(int *)calls; }

static hd_array *wrap(void *data, hd_dtype dtype, int rank, const int64_t *shape, int *releases) {
    return hd_array_wrap(&(hd_array){data, queue, dtype, .rank = rank, .shape = shape}, releases ? count_call : NULL,
                         releases);
}

static size_t live_bytes(void) {
    hd_usage usage;
    hd_check(hd_memory_usage(queue, HD_DEVICE, &usage));
    return usage.live_bytes;
}

TEST(works_on_the_callers_memory_and_gives_all_back) {
    float numbers[] = {1, 2, 3, 4, 5, 6};
    double sums[3];
    int releases = 0;
    hd_array *x = wrap(numbers, HD_FLOAT32, 2, (int64_t[]){2, 3}, &releases);
    hd_array *half = hd_array_constant(HD_FLOAT64, &(double){0.5}), *halves = hd_array_binary(HD_OP_MULTIPLY, x, half);
    hd_array *columns = hd_array_reduce(HD_STAT_SUM, halves, 1, &(int64_t){0}, false);
    hd_check(hd_array_read(columns, sums));
    assert_true(columns->dtype == HD_FLOAT64 && sums[0] == 2.5 && sums[2] == 4.5);

    hd_array *row = hd_array_get(x, 1, &(hd_index){HD_INDEX_AT, .start = -1});
    hd_array_release(x);
    hd_check(hd_array_update(HD_OP_ADD, row, half));
    assert_true(numbers[2] == 3 && numbers[3] == 4.5F && releases == 0);
    hd_array *all[] = {row, half, halves, columns, NULL};
    for (size_t i = 0; i < COUNT_OF(all); i++) hd_array_release(all[i]);
    assert_int_equal(releases, 1);
    assert_int_equal(live_bytes(), 0);
}

TEST(a_chain_of_calls_keeps_the_first_error) {
    int32_t numbers[6] = {0};
    hd_array *x = wrap(numbers, HD_INT32, 2, (int64_t[]){2, 3}, NULL);
    assert_null(hd_array_sort(hd_array_unary(HD_OP_ABS, hd_array_matmul(x, x)), 0, false));
    assert_int_equal(hd_array_status(), HD_ERROR_ARGUMENT);
    assert_contains(hd_last_error(), "(2, 3) and (2, 3)");
    assert_null(hd_array_sort(x, 2, false));
    assert_int_equal(hd_array_set(x, 0, NULL, NULL), HD_ERROR_AXIS);
    assert_int_equal(hd_wait(queue), HD_OK);
    hd_array_release(x);
}

static void refused(const hd_array *result, const char *reason) {
    assert_null(result);
    assert_contains(hd_last_error(), reason);
}

TEST(refuses_what_python_cannot_pass) {
    int32_t numbers[3] = {0};
    int releases = 0;
    const int64_t two = 2;
    hd_array *x = wrap(numbers, HD_INT32, 1, &two, NULL), *one = hd_array_constant(HD_INT8, &(int8_t){1});
    refused(hd_array_unary(HD_OP_ADD, x), "not an hd_operation");
    refused(hd_array_binary(HD_OP_ADD, one, one), "on no queue");
    refused(hd_array_accumulate(HD_STAT_MIN, x, 0), "HD_STAT_SUM or HD_STAT_PROD");
    refused(hd_array_empty(NULL, HD_DEVICE, HD_BOOL, 0, NULL), "queue is NULL");
    refused(hd_array_empty(queue, HD_PLAIN, HD_BOOL, 0, NULL), "use HD_DEVICE");
    refused(hd_array_empty(queue, HD_DEVICE, HD_BOOL, -1, NULL), "dimensions");
    refused(wrap((char *)numbers + 1, HD_INT32, 1, &two, &releases), "not aligned");
    assert_int_equal(releases, 0);
    hd_array_release(x), hd_array_release(one);
}

TEST(a_constant_is_converted_as_an_array_is) {
    int16_t numbers[2] = {0};
    hd_array *x = wrap(numbers, HD_INT16, 1, &(int64_t){2}, NULL),
             *value = hd_array_constant(HD_FLOAT64, &(double){-2.75});
    hd_check(hd_array_set(x, 0, NULL, value));
    assert_true(numbers[0] == -2 && numbers[1] == -2);
    hd_array_release(x), hd_array_release(value);
}

static int64_t last_of(const hd_array *x) {
    int64_t numbers[1000];
    hd_check(hd_array_read(x, numbers));
    return numbers[COUNT_OF(numbers) - 1];
}

TEST(only_results_take_memory_that_queued_work_may_still_use) {
    hd_array *one = hd_array_constant(HD_INT64, &(int64_t){1}), *x = hd_array_ramp(queue, HD_DEVICE, one, one, 1000);
    hd_array *dropped = hd_array_binary(HD_OP_ADD, x, x), *kept = hd_array_binary(HD_OP_ADD, dropped, one);
    void *memory = dropped->data;
    hd_array_release(dropped);
    hd_array *empty = hd_array_empty(queue, HD_DEVICE, HD_INT64, 1, x->shape),
             *next = hd_array_unary(HD_OP_NEGATIVE, x);
    bool has_finished = strcmp(hd_queue_device(queue)->backend, "cpu") == 0;
    assert_ptr_equal(has_finished ? empty->data : next->data, memory);
    assert_int_equal(last_of(kept), 2001);
    assert_int_equal(last_of(next), -1000);
    hd_array *all[] = {one, x, kept, empty, next};
    for (size_t i = 0; i < COUNT_OF(all); i++) hd_array_release(all[i]);
    assert_int_equal(live_bytes(), 0);
}

TEST(results_of_many_sizes_keep_their_values) {
    hd_array *one = hd_array_constant(HD_INT64, &(int64_t){1}),
             *total = hd_array_ramp(queue, HD_DEVICE, one, one, 1000);
    int64_t expected = 1000;
    for (int round = 0; round < 80; round++) {
        int64_t count = 1 + (int64_t)random_below((uint64_t)2 << round % 14);
        hd_array *x = hd_array_ramp(queue, HD_DEVICE, one, one, count),
                 *sum = hd_array_reduce(HD_STAT_SUM, x, 0, NULL, false);
        hd_check(hd_array_update(HD_OP_ADD, total, sum));
        hd_array_release(x), hd_array_release(sum);
        expected += count * (count + 1) / 2;
        if (round == 70) hd_pool_trim(queue);
    }
    assert_int_equal(last_of(total), expected);
    hd_array_release(one), hd_array_release(total);
}

int main(int argc, char **argv) {
    hd_check(hd_queue_create(&queue, NULL));
    int failures = run_all_tests(argc, argv, NULL, NULL);
    hd_queue_destroy(queue);
    return failures;
}
