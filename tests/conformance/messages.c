// How printf's output and failed assertions reach the host.
#undef NDEBUG
#include "capture.h"
#include "fixture.h"

#include <assert.h>
#include <pthread.h>
#include <stdio.h>

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++) count++;
    return count;
}

typedef struct {
    hd_status status;
    const char *out, *err;
} outcome;

static outcome wait_and_end_capture(hd_queue *on) {
    hd_status status = hd_wait(on);
    captured seen = end_capture();
    return (outcome){status, seen.out, seen.err};
}

#define OUTCOME_OF(...) (begin_capture(), hd_launch(queue, __VA_ARGS__), wait_and_end_capture(queue))

// Each test has a fresh queue, which reads this at its first kernel with messages.
#define WITH_BUFFER(size, ...) (setenv("HEDDLE_PRINTF_SIZE", size, true), forget_size(OUTCOME_OF(__VA_ARGS__)))

static outcome forget_size(outcome seen) {
    unsetenv("HEDDLE_PRINTF_SIZE");
    return seen;
}

HD_KERNEL void count_aloud(int calls, int *results) {
    for (int call = 0; call < calls; call++) {
        int result = printf("item %zu call %d %s\n", hd_global_id(0), call, call % 2 ? "is odd" : "is an even one");
        if (results) results[hd_global_id(0) * (size_t)calls + (size_t)call] = result;
    }
}

// Each line is whole, and follows the item's last. Gives their number, or 0 if one names no item.
static size_t check_lines(const char *text, int *calls, size_t items) {
    size_t lines = 0;
    for (char line[64]; *text; text += strlen(line), lines++) {
        size_t item = strtoul(text + strcspn(text, " "), NULL, 10);
        if (item >= items) return 0;
        int call = calls[item]++;
        snprintf(line, sizeof line, "item %zu call %d %s\n", item, call, call % 2 ? "is odd" : "is an even one");
        assert_int_equal(strncmp(text, line, strlen(line)), 0);
    }
    return lines;
}

TEST(each_call_is_whole_and_each_items_calls_are_in_order) {
    enum { ITEMS = 701, CALLS = 3 };
    for (int round = 0; round < 2; round++) {
        size_t items = round ? 5 : ITEMS; // the first round's records are still in the buffer
        outcome seen = OUTCOME_OF(hd_range(items), count_aloud, CALLS, NULL);
        assert_ok(seen.status);
        assert_string_equal(seen.err, "");
        assert_int_equal(check_lines(seen.out, (int[ITEMS]){0}, items), items * CALLS);
    }
}

TEST(output_past_the_buffer_is_counted) {
    enum { ITEMS = 300, CALLS = 4 };
    int *results = allocate_zeros(HD_SHARED, sizeof *results * ITEMS * CALLS), calls[ITEMS] = {0};
    outcome seen = WITH_BUFFER(" 16 KiB", hd_range(ITEMS), count_aloud, CALLS, results);
    assert_ok(seen.status);
    size_t lines = check_lines(seen.out, calls, ITEMS);
    assert_in_range(lines, (16 << 10) / 96, (16 << 10) / 88); // the two sizes of record
    char report[80];
    snprintf(report, sizeof report, " %zu calls of printf did not fit in the buffer of 16 KiB",
             (size_t)ITEMS * CALLS - lines);
    assert_contains(seen.err, report);
    for (int i = 0; i < ITEMS * CALLS; i++) assert_int_equal(results[i], i % CALLS < calls[i / CALLS] ? 0 : -1);

    seen = OUTCOME_OF(hd_range(1), count_aloud, 1, NULL);
    assert_string_equal(seen.out, "item 0 call 0 is an even one\n");
    assert_string_equal(seen.err, "");
}

TEST(a_bad_buffer_size_is_refused) {
    assert_fails(WITH_BUFFER("lots", hd_range(1), count_aloud, 1, NULL).status, HD_ERROR_ARGUMENT,
                 "HEDDLE_PRINTF_SIZE is \"lots\"");
    assert_fails(WITH_BUFFER("1025", hd_range(1), count_aloud, 1, NULL).status, HD_ERROR_ARGUMENT, "up to 1G");
    outcome seen = WITH_BUFFER("off", hd_range(1), count_aloud, 1, NULL);
    assert_string_equal(seen.out, "");
    assert_contains(seen.err, " 1 call of printf did not fit");
}

enum { BELOW_LINE = __LINE__ + 3 };
HD_KERNEL void stay_below(size_t limit, size_t first_loud, int *progress) {
    if (hd_global_id(0) >= first_loud) printf("before %zu\n", hd_global_id(0));
    assert(hd_global_id(0) < limit);
    if (progress) progress[hd_global_id(0)]++;
}

static const char *failure_below(const char *items) {
    static char text[512];
    snprintf(text, sizeof text,
             "%s:%d: assertion 'hd_global_id(0) < limit' failed in kernel 'stay_below' on %s, at item %s", __FILE__,
             BELOW_LINE, hd_queue_device_id(queue), items);
    return text;
}

TEST(a_failed_assertion_reaches_the_wait_with_the_printf_before_it) {
    enum { ITEMS = 778 };
    int *progress = allocate_zeros(HD_SHARED, ITEMS * sizeof *progress);
    outcome seen = OUTCOME_OF(hd_range(ITEMS), stay_below, ITEMS - 1, ITEMS - 1, progress);
    assert_int_equal(seen.status, HD_ERROR_ASSERTION);
    assert_string_equal(hd_last_error(), failure_below("777"));
    assert_string_equal(seen.out, "before 777\n");
    assert_int_equal(count_of(seen.err, failure_below("777\n")), 1);
    for (int i = 0; i < ITEMS; i++) assert_int_equal(progress[i], i < ITEMS - 1);

    seen = OUTCOME_OF(hd_range(ITEMS), stay_below, ITEMS, ITEMS, progress);
    assert_ok(seen.status);
    assert_string_equal(seen.err, "");
    assert_int_equal(progress[ITEMS - 1], 1);
    assert_fails(OUTCOME_OF(hd_range(3), stay_below, 2, 3, NULL).status, HD_ERROR_ASSERTION, failure_below("2"));
}

TEST(work_after_a_failed_assertion_runs) {
    int *progress = allocate_zeros(HD_DEVICE, 8), copied[2] = {0};
    begin_capture();
    hd_status refused = HD_OK;
    for (int i = 0; i < 3; i++) refused |= hd_launch(queue, hd_range(2), stay_below, 1, 2, progress);
    refused |= hd_copy(queue, copied, progress, sizeof copied) | hd_queue_status(queue);
    outcome seen = wait_and_end_capture(queue);
    assert_ok(refused);
    assert_fails(seen.status, HD_ERROR_ASSERTION, failure_below("1 and 2 more"));
    assert_int_equal(count_of(seen.err, "assertion"), 1);
    assert_int_equal(copied[0], 3);
}

TEST(neither_a_full_buffer_nor_many_failures_hide_an_assertion) {
    size_t items = is_on("hip") && !runs_large_tests() ? 20000 : 1000001; // the emulator is slow
    outcome seen = WITH_BUFFER("1k", hd_range(items), stay_below, 1, items - 100, NULL);
    char rest[32];
    snprintf(rest, sizeof rest, " and %zu more", items - 2);
    assert_fails(seen.status, HD_ERROR_ASSERTION, failure_below(""));
    assert_contains(hd_last_error(), rest);
    assert_contains(seen.err, "did not fit");
}

TEST(an_assertion_joins_another_error) {
    begin_capture();
    hd_launch(queue, hd_range(2), stay_below, 1, 1, NULL);
    hd_launch(queue, hd_range((size_t)-1), stay_below, 1, 1, NULL);
    outcome seen = wait_and_end_capture(queue);
    assert_fails(seen.status, HD_ERROR_ARGUMENT, "negative size");
    assert_contains(hd_last_error(), failure_below("1"));
    assert_string_equal(seen.out, "before 1\n");
}

TEST(a_queue_that_is_destroyed_shows_its_own_messages) {
    hd_queue *second;
    assert_ok(hd_queue_create(&second, hd_queue_device_id(queue)));
    begin_capture();
    hd_launch(second, hd_range(2), stay_below, 1, 1, NULL);
    hd_launch(queue, hd_range(2), stay_below, 2, 2, NULL);
    hd_status status = hd_wait(queue);
    hd_queue_destroy(second);
    captured seen = end_capture();
    assert_ok(status);
    assert_string_equal(seen.out, "before 1\n");
    assert_int_equal(count_of(seen.err, failure_below("1\n")), 1);
}

TEST(messages_pass_through_a_native_stream) {
    if (is_on("cpu")) skip();
    hd_native native;
    hd_queue *guest;
    assert_ok(hd_queue_native(queue, &native));
    assert_ok(hd_queue_from_native(&guest, hd_queue_device_id(queue), native.stream));
    begin_capture();
    hd_launch(guest, hd_range(2), stay_below, 1, 1, NULL);
    outcome seen = wait_and_end_capture(guest);
    hd_queue_destroy(guest);
    assert_fails(seen.status, HD_ERROR_ASSERTION, failure_below("1"));
    assert_string_equal(seen.out, "before 1\n");
}

__attribute__((noinline)) static size_t checked(size_t index, size_t refused) {
    assert(index != refused && "in a helper");
    return index;
}

HD_KERNEL void avoid(size_t x, size_t y, size_t z, size_t *sum) {
    if (hd_global_id(1) == y && hd_global_id(2) == z)
        *sum = checked(hd_global_id(0) + 9, x) + checked(hd_global_id(0), x);
}

TEST(an_assertion_in_a_helper_names_the_kernel_and_each_dimension) {
    size_t *sum = allocate_zeros(HD_DEVICE, sizeof *sum);
    assert_fails(OUTCOME_OF(hd_range(1, 3), avoid, 0, 2, 0, sum).status, HD_ERROR_ASSERTION,
                 "'index != refused && \"in a helper\"' failed in kernel 'avoid'");
    assert_contains(hd_last_error(), "at item (0, 2)");
    assert_fails(OUTCOME_OF(hd_range(2, 3, 5), avoid, 10, 0, 4, sum).status, HD_ERROR_ASSERTION, "at item (1, 0, 4)");
}

#define REFUSE(n) assert(item != n)
#define REFUSE_FIVE(tens) REFUSE(tens##0), REFUSE(tens##1), REFUSE(tens##2), REFUSE(tens##3), REFUSE(tens##4)

// NOLINTNEXTLINE(readability-function-cognitive-complexity): each assert counts
HD_KERNEL void fail_in_twenty_ways(void) {
    size_t item = hd_global_id(0);
    REFUSE_FIVE(1), REFUSE_FIVE(2), REFUSE_FIVE(3), REFUSE_FIVE(4);
}

TEST(each_assertion_is_reported_up_to_the_limit) {
    outcome seen = OUTCOME_OF(hd_range(21), fail_in_twenty_ways);
    assert_int_equal(count_of(hd_last_error(), "assertion 'item != "), 6);
    assert_contains(seen.err, "'item != 20'");
    assert_contains(seen.err, "at item 20\n");

    seen = OUTCOME_OF(hd_range(50), fail_in_twenty_ways);
    assert_int_equal(seen.status, HD_ERROR_ASSERTION);
    assert_int_equal(count_of(seen.err, "assertion 'item != "), 16);
    assert_contains(seen.err, "items that failed yet other assertions: 4\n");
}

enum { THREADS = 4, ROUNDS = 10 };

// Two threads share the test's queue, and the others have their own.
static void *launch_and_wait(void *own_queue) {
    hd_queue *on = own_queue ? own_queue : queue;
    for (int round = 0; round < ROUNDS; round++) {
        hd_launch(on, hd_range(3), count_aloud, 1, NULL);
        if (hd_wait(on) != HD_OK) return on;
    }
    return NULL;
}

TEST(threads_print_each_line_once) {
    pthread_t threads[THREADS];
    hd_queue *own[THREADS] = {0};
    void *failed[THREADS];
    for (int t = 2; t < THREADS; t++) assert_ok(hd_queue_create(&own[t], hd_queue_device_id(queue)));
    begin_capture();
    for (int t = 0; t < THREADS; t++) pthread_create(&threads[t], NULL, launch_and_wait, own[t]);
    for (int t = 0; t < THREADS; t++) pthread_join(threads[t], &failed[t]);
    captured seen = end_capture();
    for (int t = 0; t < THREADS; t++) hd_queue_destroy(own[t]), assert_null(failed[t]);
    assert_int_equal(count_of(seen.out, "item 2 call 0 is an even one\n"), THREADS * ROUNDS);
    assert_int_equal(strlen(seen.out), strlen("item 2 call 0 is an even one\n") * 3 * THREADS * ROUNDS);
}

HD_KERNEL void add_if_sound(const uint8_t *steps, uint32_t *sums, size_t first) {
    size_t i = hd_global_id(0);
    if (i < first) return;
    assert(steps[i] != 0);
    assert(sums[i] != 0);
    sums[i] += steps[i];
}

HD_KERNEL void copy_if_sound(const uint8_t *steps, uint32_t *sums, size_t first) {
    size_t i = hd_global_id(0);
    assert(steps[i] != 0 || i < first);
    sums[i] = steps[i];
}

// Items run in packs, and a pack with a failure runs again one by one.
TEST(merges_the_neighbours_of_a_failed_item_once) {
    enum { MOST = 70000 };
    uint8_t *all_steps = allocate_zeros(HD_SHARED, MOST + 16);
    uint32_t *all_sums = allocate_zeros(HD_SHARED, (MOST + 16) * sizeof *all_sums);
    for (int round = 0; round < 12; round++) {
        size_t items = round < 4 ? MOST - random_below(64) : 1 + random_below(300), first = random_below(20),
               failed = 0;
        uint8_t *steps = all_steps + PICK(0, 0, 1, 4);
        uint32_t *sums = all_sums + PICK(0, 0, 1, 4);
        for (size_t i = 0; i <= items; i++) steps[i] = (uint8_t)random_bits(), sums[i] = 1000;
        hd_status status =
            OUTCOME_OF(hd_range(items), round % 2 ? copy_if_sound : add_if_sound, steps, sums, first).status;
        for (size_t i = 0; i < items; i++) {
            bool fails = i >= first && !steps[i];
            failed += fails;
            assert_int_equal(sums[i], round % 2 && !fails ? steps[i] : 1000 + (i >= first) * steps[i]);
        }
        assert_int_equal(sums[items], 1000);
        assert_int_equal(status, failed ? HD_ERROR_ASSERTION : HD_OK);
        char rest[32];
        snprintf(rest, sizeof rest, " and %zu more", failed - 1);
        if (failed > 1) assert_contains(hd_last_error(), rest);
    }
}
