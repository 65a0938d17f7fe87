#include "work.h"

#include "kernels.h"

#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 4, ITEMS = ROWS * GROUP, OFFSET = 5 };

static hd_status judge(hd_queue *queue, const int *found, int expected, const char *what) {
    hd_status status = hd_wait(queue);
    if (status == HD_OK ? *found == expected : *hd_last_error() != '\0') return status;
    fprintf(stderr, "%s gave %d for %d, with %s\n", what, *found, expected, hd_status_name(status));
    exit(3);
}

static hd_status use_kernels(hd_queue *queue, table values, int salt) {
    int sum = 0;
    hd_constant_set(queue, &offset, &(int){OFFSET});
    hd_launch(queue, hd_range(ITEMS), count_down_from, values.data, salt + ITEMS);
    hd_launch(queue, hd_grid(hd_range(ROWS), hd_range(GROUP)), reverse_groups, values.data);
    hd_launch(queue, hd_range_of(values), sum_table, values, &sum);
    return judge(queue, &sum, ITEMS * (salt + OFFSET) + ITEMS * (ITEMS + 1) / 2, "the sum");
}

static hd_status use_algorithms(hd_queue *queue, int *values, int salt) {
    int second = 0;
    hd_sort(queue, values, ITEMS);
    hd_inclusive_scan(queue, values, values, ITEMS);
    hd_copy(queue, &second, values + 1, sizeof second);
    return judge(queue, &second, 2 * (salt + OFFSET) + 3, "the scan");
}

// The memory is freed while work still uses it.
static hd_status use_events(hd_queue *queue, hd_space space, int salt) {
    int result = 0, *counter = hd_alloc(queue, space, sizeof *counter);
    if (!counter) return HD_ERROR_MEMORY;
    hd_event *event;
    hd_copy(queue, counter, &salt, sizeof salt);
    hd_launch(queue, hd_range(1), count_one, counter);
    hd_event_record(queue, &event);
    hd_queue_wait_event(queue, event);
    hd_copy(queue, &result, counter, sizeof result);
    hd_launch(queue, hd_range(1), count_one, counter);
    hd_free(queue, counter);
    hd_status status = judge(queue, &result, salt + 1, "the counter");
    double seconds;
    status = status ?: hd_event_elapsed(event, event, &seconds);
    hd_event_destroy(event);
    return status;
}

// It is replayed on its own queue, and then on another.
static hd_status use_a_graph(hd_queue *queue, int salt) {
    int result = 0, *values = hd_alloc(queue, HD_DEVICE, 2 * sizeof *values);
    if (!values) return HD_ERROR_MEMORY;
    hd_graph *graph;
    hd_copy(queue, values, &salt, sizeof salt);
    hd_record_begin(queue);
    hd_launch(queue, hd_range(1), count_one, values);
    hd_copy(queue, values + 1, values, sizeof *values);
    hd_copy(queue, &result, values + 1, sizeof result);
    hd_record_end(queue, &graph);
    for (int i = 0; i < 3; i++) hd_graph_launch(queue, graph);
    hd_queue *other = NULL;
    hd_status status = judge(queue, &result, salt + 3, "the graph") ?: hd_queue_create(&other, NULL);
    if (status == HD_OK) hd_graph_launch(other, graph);
    hd_graph_destroy(graph);
    status = status ?: judge(other, &result, salt + 4, "the graph on another queue");
    hd_queue_destroy(other);
    hd_free(queue, values);
    return status;
}

static hd_status use_lent_memory(hd_queue *queue) {
    enum { PAGE = 4096 };
    int *lent = aligned_alloc(PAGE, PAGE);
    hd_status status = lent ? hd_register(queue, lent, PAGE) : HD_ERROR_MEMORY;
    if (status == HD_OK) {
        *lent = 0;
        hd_launch(queue, hd_range(1), count_one, lent);
        status = judge(queue, lent, 1, "the lent memory");
        status = hd_unregister(queue, lent) ?: status;
    }
    free(lent);
    return status;
}

static void report(hd_status status) {
    if (status != HD_OK) puts(hd_last_error());
}

void report_on_each_call(hd_queue *queue) {
    for (hd_space space = HD_DEVICE; space <= HD_SHARED; space++) report(use_events(queue, space, 1));
    report(use_a_graph(queue, 1));
    report(use_lent_memory(queue));
}

hd_status use_everything(hd_queue *queue, int salt, bool may_record) {
    table values;
    hd_status status = hd_view_create(&values, queue, HD_DEVICE, "values", ROWS, GROUP);
    if (status != HD_OK) return hd_wait(queue) ?: status;
    status = use_kernels(queue, values, salt) ?: use_algorithms(queue, values.data, salt);
    for (hd_space space = HD_DEVICE; space <= HD_SHARED; space++) status = use_events(queue, space, salt) ?: status;
    if (may_record) status = use_a_graph(queue, salt) ?: status;
    hd_status lending = use_lent_memory(queue);
    if (lending != HD_ERROR_UNSUPPORTED) status = lending ?: status;
    hd_view_destroy(queue, &values);
    hd_pool_trim(queue); // so that the driver frees memory while other threads work
    return hd_wait(queue) ?: status;
}
