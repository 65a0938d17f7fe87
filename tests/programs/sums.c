// Prints the bits of several reductions, for any number of launches. With LINKED, part of an item is in another file.
// usage: sums ITEMS [LAUNCHES]
#include <heddle.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef LINKED
void add_term(float *sum, size_t i);
#else
static void add_term(float *sum, size_t i) { *sum += 1 / (float)(i + 1); }
#endif

typedef struct {
    int value;
    int64_t index;
} peak;

typedef struct {
    unsigned any, all;
} bits;

static const bits no_bits = {0, ~0U};
static void merge_bits(bits *into, const bits *from) { into->any |= from->any, into->all &= from->all; }

HD_KERNEL static void summarise(HD_SUM(float) sum, HD_ARGMAX(peak) top, HD_SUM_ARRAY(int, 40) counts,
                                HD_REDUCE(bits, no_bits, merge_bits) seen) {
    size_t i = hd_global_id(0);
    add_term(sum, i);
    hd_keep_max(top, (int)(i % 1000), (int64_t)i);
    counts[i % 40]++;
    merge_bits(seen, &(bits){(unsigned)i % 16, (unsigned)i | 8});
}

int main(int argc, char **argv) {
    hd_queue *queue;
    hd_check(hd_queue_create(&queue, NULL));
    struct {
        float sum;
        peak top;
        int counts[40];
        bits seen;
    } *found = hd_alloc(queue, HD_SHARED, sizeof *found);
    size_t items = strtoul(argv[1], NULL, 10);
    for (long launches = argc > 2 ? strtol(argv[2], NULL, 10) : 1; launches > 0; launches--)
        hd_launch(queue, hd_range(items), summarise, &found->sum, &found->top, found->counts, &found->seen);
    hd_check(hd_wait(queue));
    printf("about %.3f, %d at %d, %d and %d, %u and %u; %a\n", (double)found->sum, found->top.value,
           (int)found->top.index, found->counts[0], found->counts[39], found->seen.any, found->seen.all,
           (double)found->sum);
    hd_free(queue, found);
    hd_queue_destroy(queue);
}
