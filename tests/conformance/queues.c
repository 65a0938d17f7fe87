// Errors, events, and several queues and threads.
#include "fixture.h"
#include "kernels.h"

#include <pthread.h>
#include <time.h>

static hd_queue *second_queue(const char *selector) {
    hd_queue *second;
    assert_ok(hd_queue_create(&second, selector));
    return second;
}

TEST(a_device_id_selects_that_device) {
    hd_queue *second = second_queue(hd_queue_device_id(queue));
    assert_string_equal(hd_queue_device_id(second), hd_queue_device_id(queue));
    hd_queue_destroy(second);
}

TEST(after_an_error_work_is_skipped_until_the_wait) {
    uint32_t *value = allocate_zeros(HD_SHARED, 4), other = 100;
    assert_ok(hd_launch(queue, hd_range(1), increment, value));
    assert_fails(hd_launch(queue, hd_range((size_t)-1), increment, value), HD_ERROR_ARGUMENT, "negative size");
    assert_fails(hd_launch(queue, hd_range(1), increment, value), HD_ERROR_ARGUMENT, "kernel 'increment'");
    assert_fails(hd_copy(queue, value, &other, 4), HD_ERROR_ARGUMENT, "kernel 'increment'");
    hd_free(queue, &other);
    assert_fails(hd_queue_status(queue), HD_ERROR_ARGUMENT, "negative size");
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "negative size");
    assert_int_equal(*value, 1);

    assert_ok(hd_queue_status(queue));
    hd_launch(queue, hd_range(1), increment, value);
    assert_ok(hd_wait(queue));
    assert_int_equal(*value, 2);
}

TEST(a_range_whose_product_overflows_is_refused) {
    hd_launch(queue, hd_range((size_t)1 << 32, (size_t)1 << 32), increment, NULL);
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "4294967296 x 4294967296 x 1");
}

TEST(null_handles_are_errors) {
    hd_event *event;
    assert_fails(hd_wait(NULL), HD_ERROR_ARGUMENT, "hd_wait was given a NULL queue");
    assert_fails(hd_launch(NULL, hd_range(1), increment, NULL), HD_ERROR_ARGUMENT, "hd_launch was given a NULL queue");
    assert_fails(hd_copy(NULL, &event, &queue, 1), HD_ERROR_ARGUMENT, "NULL queue");
    assert_fails(hd_event_record(NULL, &event), HD_ERROR_ARGUMENT, "NULL queue");
    assert_fails(hd_queue_create(NULL, NULL), HD_ERROR_ARGUMENT, "nowhere to go");
    assert_fails(hd_event_wait(NULL), HD_ERROR_ARGUMENT, "NULL event");
    assert_null(hd_alloc(NULL, HD_DEVICE, 1));
    hd_queue_destroy(NULL);
    hd_event_destroy(NULL);
}

static double host_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

TEST(events_time_the_work_between_them) {
    uint32_t *value = allocate_zeros(HD_HOST, 4);
    hd_event *events[3];
    double before = host_seconds(), first, second, whole;
    for (uint32_t i = 0; i < 3; i++) {
        hd_launch(queue, hd_range(1), fill_slowly, value, i);
        assert_ok(hd_event_record(queue, &events[i]));
    }
    assert_ok(hd_event_elapsed(events[0], events[2], &whole));
    double on_host = host_seconds() - before;
    assert_int_equal(*value, 2);
    assert_ok(hd_event_elapsed(events[0], events[1], &first));
    assert_ok(hd_event_elapsed(events[1], events[2], &second));
    assert_true(first > 0 && second > 0 && whole > first && whole > second && whole < on_host);
    // A million dependent instructions cannot take less, so the unit is the second.
    assert_true(whole > 50e-6);
    for (int i = 0; i < 3; i++) hd_event_destroy(events[i]);
}

static void check_hand_over(const char *selector) {
    hd_queue *second = second_queue(selector);
    uint32_t *value = allocate_zeros(HD_HOST, 4);
    for (uint32_t round = 0; round < 10; round++) {
        hd_event *filled;
        hd_launch(queue, hd_range(1), fill_slowly, value, 10 * round);
        assert_ok(hd_event_record(queue, &filled));
        hd_queue_wait_event(second, filled);
        hd_event_destroy(filled);
        hd_launch(second, hd_range(1), increment, value);
        assert_ok(hd_wait(second));
        assert_int_equal(*value, 10 * round + 1);
    }
    hd_queue_destroy(second);
}

TEST(a_queue_waits_for_anothers_event) { check_hand_over(hd_queue_device_id(queue)); }

TEST(the_cpu_waits_for_any_devices_event) { check_hand_over("cpu"); }

TEST(an_event_outlives_its_queue) {
    hd_queue *cpu = second_queue("cpu"), *second = second_queue(hd_queue_device_id(queue));
    hd_event *on_cpu, *on_device;
    assert_ok(hd_event_record(cpu, &on_cpu));
    assert_ok(hd_event_record(second, &on_device));
    hd_queue_destroy(cpu);
    hd_queue_destroy(second);
    assert_ok(hd_queue_wait_event(queue, on_cpu));
    assert_ok(hd_event_wait(on_device));
    double seconds;
    if (!is_on("cpu"))
        assert_fails(hd_event_elapsed(on_cpu, on_device, &seconds), HD_ERROR_ARGUMENT, "different clocks");
    hd_event_destroy(on_cpu);
    hd_event_destroy(on_device);
}

TEST(an_error_stops_the_queues_that_depend_on_it) {
    hd_queue *second = second_queue(hd_queue_device_id(queue));
    uint32_t *value = allocate_zeros(HD_HOST, 4);
    hd_event *event;
    hd_copy(queue, value, NULL, 4);
    hd_event_record(queue, &event);
    hd_queue_wait_event(second, event);
    hd_launch(second, hd_range(1), increment, value);
    assert_fails(hd_wait(second), HD_ERROR_ARGUMENT, "check the result of hd_event_record");
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "source is NULL");
    assert_int_equal(*value, 0);
    hd_queue_destroy(second);
}

enum { THREADS = 8, ROUNDS = 40, VALUES = 50000 };

// Gives NULL if all went well. cmocka's assertions are for the main thread alone.
static void *work_on_both_queues(void *shared_values) {
    hd_queue *own;
    bool is_right = hd_queue_create(&own, hd_queue_device_id(queue)) == HD_OK;
    for (uint32_t round = 0; round < ROUNDS && is_right; round++) {
        hd_launch(queue, hd_range(VALUES), increment, shared_values);
        uint32_t *values = hd_alloc(own, round % 2 ? HD_DEVICE : HD_HOST, VALUES * sizeof *values), last = 0;
        hd_launch(own, hd_range(VALUES), fill, values, round);
        hd_launch(own, hd_range(VALUES), increment, values);
        hd_copy(own, &last, values + VALUES - 1, sizeof last);
        hd_free(own, values);
        is_right = hd_wait(own) == HD_OK && last == round + 1 && hd_wait(queue) == HD_OK && !*hd_last_error();
    }
    hd_queue_destroy(own);
    return is_right ? NULL : shared_values;
}

TEST(threads_share_queues_and_the_pool) {
    uint32_t *values = allocate_zeros(HD_SHARED, VALUES * sizeof *values);
    assert_null(hd_alloc(queue, HD_DEVICE, SIZE_MAX)); // this thread's error, which the others must not see
    pthread_t threads[THREADS];
    void *failures[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work_on_both_queues, values), 0);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], &failures[i]);
    for (int i = 0; i < THREADS; i++) assert_null(failures[i]);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < VALUES; i++) assert_int_equal(values[i], THREADS * ROUNDS);
}
