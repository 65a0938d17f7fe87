// On the CPU, no result is there before its wait.
#include "../conformance/fixture.h"
#include "unchecked.h"

#include <math.h>
#include <pthread.h>

HD_KERNEL static void add_one(int *number, HD_SUM(int) seen) { *seen += ++*number; }

TEST(waits_are_needed_for_kernels_copies_and_reductions) {
    if (!is_on("cpu")) skip();
    int *number = allocate_zeros(HD_SHARED, sizeof *number), seen = 0, copied = 0;
    for (int round = 1; round <= 200; round++) {
        hd_launch(queue, hd_range(1), add_one, number, &seen);
        hd_copy(queue, &copied, number, sizeof copied);
        hd_free(queue, hd_alloc(queue, HD_DEVICE, 100));
        assert_true(*number == round - 1 && seen == round - 1 && copied == round - 1);
        assert_ok(hd_wait(queue));
        assert_true(*number == round && seen == round && copied == round);
    }
}

TEST(waits_of_one_queue_run_only_what_its_events_need) {
    if (!is_on("cpu")) skip();
    hd_queue *other;
    hd_event *first;
    int *number = allocate_zeros(HD_SHARED, sizeof *number), seen[3] = {0};
    assert_ok(hd_queue_create(&other, NULL));
    hd_launch(other, hd_range(1), add_one, number, &seen[0]);
    assert_ok(hd_event_record(other, &first));
    hd_launch(other, hd_range(1), add_one, number, &seen[2]);
    assert_ok(hd_wait(queue));
    assert_int_equal(*number, 0);
    assert_null(hd_event_native(first));
    hd_queue_wait_event(queue, first);
    hd_event_destroy(first);
    hd_launch(queue, hd_range(1), add_one, number, &seen[1]);
    assert_ok(hd_wait(queue));
    assert_true(seen[0] == 1 && seen[1] == 2 && seen[2] == 0);
    hd_queue_destroy(other);
    assert_int_equal(seen[2], 3);
}

TEST(fresh_memory_is_poisoned) {
    if (!is_on("cpu")) skip();
    for (hd_space space = HD_DEVICE; space <= HD_SHARED; space++) {
        double *fresh = hd_alloc(queue, space, 5000 * sizeof *fresh), ends[2];
        hd_copy(queue, &ends[0], fresh, sizeof *ends);
        hd_copy(queue, &ends[1], fresh + 4999, sizeof *ends);
        hd_free(queue, fresh);
        assert_ok(hd_wait(queue));
        assert_true(isnan(ends[0]) && isnan(ends[1]));
    }
}

TEST(an_unchecked_launch_on_plain_memory_keeps_its_order) {
    if (!is_on("cpu")) skip();
    int32_t number = 0, copied = 0;
    hd_view1_i32 view;
    assert_ok(hd_view_wrap(&view, queue, "number", &number, 1));
    assert_ok(launch_unchecked(queue, set_unchecked, view, 5));
    hd_copy(queue, &copied, &number, sizeof number);
    assert_ok(hd_wait(queue));
    assert_int_equal(copied, 5);
}

static void *count_to_many(void *number) {
    hd_queue *own;
    int seen = 0;
    hd_check(hd_queue_create(&own, NULL));
    for (int i = 0; i < 300; i++)
        hd_launch(i % 3 ? own : queue, hd_range(1), add_one, (int *)number + (i % 3 != 0), &seen),
            hd_wait(i % 3 ? own : queue);
    hd_queue_destroy(own);
    return NULL;
}

TEST(threads_share_held_work) {
    if (!is_on("cpu")) skip();
    enum { THREADS = 3 };
    int (*numbers)[2] = allocate_zeros(HD_SHARED, THREADS * sizeof *numbers);
    pthread_t threads[THREADS];
    for (int t = 0; t < THREADS; t++) assert_int_equal(pthread_create(&threads[t], NULL, count_to_many, numbers[t]), 0);
    for (int t = 0; t < THREADS; t++) pthread_join(threads[t], NULL);
    for (int t = 0; t < THREADS; t++) assert_true(numbers[t][0] == 100 && numbers[t][1] == 200);
}
