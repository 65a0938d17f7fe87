#include "fixture.h"

#include <stdio.h>

enum { MOST_BLOCKS = 64 };

hd_queue *queue;
static void *blocks[MOST_BLOCKS];
static size_t block_count;

bool is_on(const char *backend) { return strcmp(hd_queue_device(queue)->backend, backend) == 0; }

bool runs_large_tests(void) { return getenv("TEST_LARGE"); }

void check_status(hd_status status, hd_status expected, const char *message_part, const char *file, int line) {
    if (status != expected) {
        print_error("got %s instead of %s: %s\n", hd_status_name(status), hd_status_name(expected), hd_last_error());
        _fail(file, line);
    }
    check_contains(hd_last_error(), message_part, file, line);
}

void *allocate_zeros(hd_space space, size_t bytes) {
    assert_true(block_count < MOST_BLOCKS);
    void *memory = blocks[block_count++] = hd_alloc(queue, space, bytes), *zeros = calloc(1, bytes);
    hd_status status = hd_copy(queue, memory, zeros, bytes);
    free(zeros);
    assert_ok(status);
    assert_ok(hd_wait(queue));
    return memory;
}

static int set_up(void **state) {
    (void)state;
    hd_check(hd_queue_create(&queue, NULL));
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    while (block_count) hd_free(queue, blocks[--block_count]);
    hd_status status = hd_wait(queue);
    if (status != HD_OK) print_error("the test left an error: %s\n", hd_last_error());
    hd_queue_destroy(queue);
    return status != HD_OK;
}

// A device that should be there and is not must fail the run, and not leave it to the CPU.
int main(int argc, char **argv) {
    if (has_checks()) hd_turn_checks_on_();
    if (getenv("HEDDLE_DEVICE")) return run_all_tests(argc, argv, set_up, tear_down);
    fputs("set HEDDLE_DEVICE to the device to test, such as cpu or cuda:0\n", stderr);
    return 2;
}
