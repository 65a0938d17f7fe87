// usage: views_heddle SIZE [WORK...]: with arrays of about 2^SIZE elements.
#include "harness.h"

#include "../clock.h"

#include <pthread.h>
#include <stdio.h>

enum { RUNS = 21, MOST_VARIANTS = 4, CHECKERS = 16 };

void measure(const char *work, const variant *variants, unsigned count) {
    double times[MOST_VARIANTS][RUNS];
    for (unsigned turn = 0; turn < RUNS * count; turn++) {
        unsigned v = (turn + turn / count) % count;
        peer_begin_timing();
        variants[v].queue_work(variants[v].job);
        times[v][turn / count] = peer_end_timing();
    }
    for (unsigned v = 0; v < count; v++)
        printf("%s%s\t%g\tGB/s\n", work, variants[v].name, variants[v].bytes / median(times[v], RUNS) * 1e-9);
}

HD_KERNEL static void set_input(void *out, size_t item_bytes) {
    size_t i = hd_global_id(0);
    if (item_bytes == sizeof(float))
        ((float *)out)[i] = (float)value_at(i);
    else
        ((double *)out)[i] = value_at(i);
}

void *new_input(size_t count, size_t item_bytes) {
    void *memory = peer_allocate(count * item_bytes);
    hd_launch(queue, hd_range(count), set_input, memory, item_bytes);
    return memory;
}

typedef struct {
    const variant *work;
    const void *found;
    size_t begin, end, item_bytes;
    int (*expected)(const void *job, size_t i);
} share;

static void *check_share(void *given) {
    const share *of = given;
    for (size_t i = of->begin; i < of->end; i++) {
        double found = of->item_bytes == sizeof(float) ? ((const float *)of->found)[i] : ((const double *)of->found)[i];
        if (found == of->expected(of->work->job, i)) continue;
        fprintf(stderr, "element %zu of '%s' is wrong\n", i, of->work->name);
        _Exit(1);
    }
    return NULL;
}

void check(const variant *work, void *out, size_t count, size_t item_bytes,
           int (*expected)(const void *job, size_t i)) {
    hd_fill(queue, (char *)out, 0, count * item_bytes);
    work->queue_work(work->job);
    void *found = hd_alloc(queue, HD_HOST, count * item_bytes);
    peer_copy(found, out, count * item_bytes);
    share shares[CHECKERS];
    pthread_t threads[CHECKERS];
    for (size_t k = 0; k < CHECKERS; k++) {
        shares[k] = (share){work, found, count * k / CHECKERS, count * (k + 1) / CHECKERS, item_bytes, expected};
        if (pthread_create(&threads[k], NULL, check_share, &shares[k]) != 0) abort();
    }
    for (size_t k = 0; k < CHECKERS; k++) pthread_join(threads[k], NULL);
    hd_free(queue, found);
}

int main(int argc, char **argv) {
    if (argc < 2) return 2;
    peer_start();
    unsigned size = (unsigned)strtoul(argv[1], NULL, 10);
    run_stencils(size, argv + 2);
    run_copies(size, argv + 2);
}
