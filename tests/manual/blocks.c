// Runs the manual's blocks of C, which extract.sh has made into headers, and checks what they give.
#include <assert.h>
#include <heddle.h>
#include <heddle/array.h>
#include <heddle/mpi.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "README_1.h"
#include "algorithms_1.h"
#include "constants_1.h"
#include "graphs_1.h"
#include "groups_1.h"
#include "messages_1.h"
#include "random_1.h"
#include "reductions_1.h"
#include "reductions_2.h"
#include "reductions_3.h"
#include "views_1.h"

static float soften(float x) { return x / 2; }
static float sharpen(float x) { return x * 2; }
#include "kernels_1.h"

static hd_queue *q;
static const size_t n = 300;

// 0, 1, 2 and so on.
static float *ramp(void) {
    float *x = hd_alloc(q, HD_SHARED, n * sizeof *x);
    for (size_t i = 0; i < n; i++) x[i] = (float)i;
    return x;
}

static void expect(bool holds, const char *condition) {
    if (holds) return;
    printf("not so: %s\n", condition);
    exit(1);
}

#define THEN(condition) (hd_check(hd_wait(q)), expect(condition, #condition))

static void launches(void) {
    float *x = ramp(), *y = ramp();
#include "README_1_rest.h"
    THEN(y[2] == 8);
#include "constants_1_rest.h"
    THEN(x[3] == 6);
    hd_launch(q, hd_range(n), apply, 0, x);
    THEN(x[3] == 3);
    hd_launch(q, hd_range(n), jiggle, x, 1, 0);
    THEN(x[0] != 0 && fabsf(x[0]) < 0.1F);

    float *in = ramp(), *sums = ramp();
#include "groups_1_rest.h"
    THEN(sums[0] == 255 * 128);
    int *index = hd_alloc(q, HD_SHARED, sizeof *index);
    *index = 7;
    hd_launch(q, hd_range(1), gather, x, in, index, 8);
    THEN(x[0] == 7);
    hd_check(run_steps(q, in, sums, n, 2));
    THEN(sums[1] == 0.99F * 0.99F);
}

static void reductions(void) {
    float *x = ramp(), largest;
    double mean;
    hd_check(mean_and_largest(q, x, n, &mean, &largest));
    THEN(mean == 149.5 && largest == 299);
    peak best;
    bounds all;
    hd_launch(q, hd_range(n), find_peak, x, &best);
    hd_launch(q, hd_range(n), find_bounds, x, &all);
    THEN(best.index == 299 && all.low == 0 && all.high == 299);
}

static void algorithms(void) {
    struct {
        uint32_t live[3], live_bins[3], cells[3], bins[3];
        bool is_alive[3];
        size_t count;
    } *all = hd_alloc(q, HD_SHARED, sizeof *all);
    *all = (__typeof__(*all)){.cells = {10, 11, 12}, .bins = {5, 4, 3}, .is_alive = {true, false, true}};
    hd_check(regroup(q, all->live, all->live_bins, &all->count, all->cells, all->bins, all->is_alive, 3));
    THEN(all->count == 2 && all->live[0] == 12 && all->live[1] == 10);
}

static void events_and_regions(void) {
    hd_queue *other_queue;
    hd_check(hd_queue_create(&other_queue, NULL));
    void (*kernel)(float *) = amplify;
    float *data = ramp();
#include "runtime_1.h"
#include "tracing_1.h"
#include "tracing_1_rest.h"
    THEN(seconds >= 0 && data[1] == 2);
    hd_queue_destroy(other_queue);
}

static void views(void) {
    const size_t rows = 5, columns = 7;
#include "views_1_rest.h"
    hd_check(hd_view_create(&g, q, HD_SHARED, "again", rows, columns));
    hd_launch(q, hd_range_of(g), fill, g);
#include "views_2.h"
    THEN(hd_at(inside, 2, 4) == 1 && &hd_at(inside, 0, 0) == &hd_at(g, 1, 1) &&
         &hd_at(left_edge, 4) == &hd_at(g, 4, 0));
}

static void arrays(void) {
    const int64_t rows = 2, columns = 4;
    float *data = ramp(), results[4];
#include "arrays_1.h"
    THEN(results[0] == 2);
}

typedef HD_VIEW(double, 1) line;

HD_KERNEL static void flow(line next, line now) { hd_at(next, hd_global_id(0)) = hd_at(now, hd_global_id(0)); }

// One rank is its own neighbour on both sides.
static void halos(void) {
    MPI_Comm grid; // NOLINT(clang-diagnostic-shadow): two pages use the name
    MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){1}, (int[]){true}, false, &grid);
    line now, next;
    hd_check(hd_view_create(&now, q, HD_SHARED, "now", 5));
    hd_check(hd_view_create(&next, q, HD_SHARED, "next", 5));
    for (int i = 0; i < 5; i++) hd_at(now, i) = i;
    hd_shape inside = hd_range(0), rim = hd_range(5);
#include "clusters_1.h"
    THEN(hd_at(next, 0) == 3 && hd_at(next, 4) == 1);
}

#if HD_ARCH_NVIDIA_GPU
#include "assembly_2.h"
#endif

HD_KERNEL static void sum_lanes(int *out) {
    int value = 1, sum;
#include "assembly_1.h"
#if HD_ARCH_NVIDIA_GPU
    sum *= active_lanes() != 0;
#endif
    *out = sum;
}

static void assembly(void) {
    int *sum = hd_alloc(q, HD_SHARED, sizeof *sum);
    hd_launch(q, hd_grid(hd_range(1), hd_range(1)), sum_lanes, sum);
    THEN(*sum == 1);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    hd_check(hd_queue_create(&q, NULL));
    launches(), reductions(), algorithms(), events_and_regions(), views(), arrays(), halos(), assembly();
    hd_queue_destroy(q);
    MPI_Finalize();
    puts("all hold");
}
