// stresses threads ROUNDS | launches COUNT | allocations COUNT | once | calls: on the device in HEDDLE_DEVICE.
#include "kernels.h"
#include "work.h"

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { THREADS = 64, SHARED_QUEUES = 4, LAPS = 10, LAUNCHES_PER_WAIT = 1000, LIVE_BLOCKS = 64 };

static long count;
static hd_queue *shared_queues[SHARED_QUEUES];
static pthread_barrier_t start;

// Each thread takes turns between a queue that it shares and one that it makes, so that queues come and go meanwhile.
static void *work_in_turns(void *given) {
    int thread = *(int *)given;
    pthread_barrier_wait(&start);
    for (int round = 0; round < count; round++) {
        int salt = round % 1000 * THREADS + thread;
        hd_queue *own = NULL;
        if ((thread + round) % 2) hd_check(hd_queue_create(&own, NULL));
        hd_check(use_everything(own ? own : shared_queues[thread / 2 % SHARED_QUEUES], salt, own));
        hd_queue_destroy(own);
    }
    return NULL;
}

static int run_threads(void) {
    pthread_t threads[THREADS];
    int numbers[THREADS];
    for (int i = 0; i < SHARED_QUEUES; i++) hd_check(hd_queue_create(&shared_queues[i], NULL));
    pthread_barrier_init(&start, NULL, THREADS);
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i;
        if (pthread_create(&threads[i], NULL, work_in_turns, &numbers[i]) != 0) abort();
    }
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < SHARED_QUEUES; i++) hd_queue_destroy(shared_queues[i]);
    printf("%d threads agree\n", THREADS);
    return 0;
}

static void launch_many(hd_queue *queue, int *counter, long times) {
    for (long i = 1; i <= times; i++) {
        hd_launch(queue, hd_range(1), count_one, counter);
        if (i % LAUNCHES_PER_WAIT == 0) hd_check(hd_wait(queue));
    }
}

static void free_all(hd_queue *queue, void *blocks[LIVE_BLOCKS]) {
    for (int i = 0; i < LIVE_BLOCKS; i++) {
        hd_free(queue, blocks[i]);
        blocks[i] = NULL;
    }
}

// Every lap asks for the same sizes. How soon a freed block returns depends on the device's pace, so the first lap
// holds each until the next wait. After it, the pool has all that it can need.
static void allocate_many(hd_queue *queue, int *counter, long times) {
    static bool is_warm;
    void *live[LIVE_BLOCKS] = {0}, *held[LIVE_BLOCKS] = {0};
    unsigned seed = 1;
    for (long i = 1; i <= times; i++) {
        void **block = &live[rand_r(&seed) % LIVE_BLOCKS];
        if (is_warm)
            hd_free(queue, *block);
        else
            held[i % LIVE_BLOCKS] = *block;
        size_t most_bytes = (size_t)16 << rand_r(&seed) % 16, bytes = 1 + (size_t)rand_r(&seed) % most_bytes;
        *block = hd_alloc(queue, (hd_space)(HD_DEVICE + i % 3), bytes);
        hd_check(*block ? hd_launch(queue, hd_range(1), count_one, counter) : HD_ERROR_MEMORY);
        if (i % LIVE_BLOCKS) continue;
        free_all(queue, held);
        hd_check(hd_wait(queue));
    }
    free_all(queue, held);
    free_all(queue, live);
    is_warm = true;
}

typedef struct {
    long heap, resident; // KiB
} footprint;

static footprint measure(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (footprint){(long)(mallinfo2().uordblks >> 10), usage.ru_maxrss};
}

static int run_laps(void (*lap)(hd_queue *queue, int *counter, long times)) {
    hd_queue *queue;
    hd_check(hd_queue_create(&queue, NULL));
    int total = 0, *counter = hd_alloc(queue, HD_DEVICE, sizeof *counter);
    hd_copy(queue, counter, &total, sizeof total);
    footprint settled = {0};
    for (int i = 1; i <= LAPS; i++) {
        lap(queue, counter, count / LAPS);
        hd_copy(queue, &total, counter, sizeof total);
        hd_check(hd_wait(queue));
        if (i == 2) settled = measure();
    }
    footprint last = measure();
    printf("%d ran; the heap grew by %ld KiB and the resident peak by %ld KiB\n", total, last.heap - settled.heap,
           last.resident - settled.resident);
    hd_free(queue, counter);
    hd_queue_destroy(queue);
    return total != count;
}

static int run_once(void) {
    hd_queue *queue;
    hd_status status = hd_queue_create(&queue, NULL);
    if (status == HD_OK) status = use_everything(queue, 1, true);
    hd_queue_destroy(queue);
    printf("ended with %s\n", hd_status_name(status));
    return 0;
}

static int run_calls(void) {
    hd_queue *queue;
    if (hd_queue_create(&queue, NULL) != HD_OK) return 0;
    report_on_each_call(queue);
    hd_queue_destroy(queue);
    puts("carried on");
    return 0;
}

int main(int argc, char **argv) {
    count = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    const char *command = argc > 1 ? argv[1] : "";
    if (strcmp(command, "threads") == 0) return run_threads();
    if (strcmp(command, "launches") == 0) return run_laps(launch_many);
    if (strcmp(command, "allocations") == 0) return run_laps(allocate_many);
    if (strcmp(command, "calls") == 0) return run_calls();
    return strcmp(command, "once") == 0 ? run_once() : 2;
}
