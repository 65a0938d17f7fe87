// Conjugate gradients on a sparse matrix. The scalars stay on the device, so ten iterations are one graph.
//   heddle-cc -O2 --target-cuda conjugate_gradients.c -o conjugate_gradients && ./conjugate_gradients [SIDE]
#include "conjugate_gradients.h"

#include <heddle.h>

// A small system may be solved exactly, and then both are 0.
static double ratio(double above, double below) { return below == 0 ? 0 : above / below; }

HD_KERNEL static void begin(double *x, double *p, const double *r, HD_SUM(double) r_r) {
    size_t i = hd_global_id(0);
    x[i] = 0, p[i] = r[i];
    *r_r += r[i] * r[i];
}

HD_KERNEL static void multiply(double *ap, matrix a, const double *p, HD_SUM(double) p_ap) {
    size_t i = hd_global_id(0);
    double sum = 0;
#if !HD_ARCH_CPU
#pragma unroll 4 // rows are short
#endif
    for (int k = a.starts[i]; k < a.starts[i + 1]; k++) sum += a.values[k] * p[a.columns[k]];
    ap[i] = sum;
    *p_ap += p[i] * sum;
}

HD_KERNEL static void correct(double *r, const double *ap, const double *r_r, const double *p_ap,
                              HD_SUM(double) next_r_r) {
    size_t i = hd_global_id(0);
    double left = r[i] - ratio(*r_r, *p_ap) * ap[i];
    r[i] = left;
    *next_r_r += left * left;
}

HD_KERNEL static void advance(double *x, double *p, const double *r, const double *r_r, const double *p_ap,
                              const double *next_r_r) {
    size_t i = hd_global_id(0);
    double alpha = ratio(*r_r, *p_ap), beta = ratio(*next_r_r, *r_r), direction = p[i];
    x[i] += alpha * direction;
    p[i] = r[i] + beta * direction;
}

static hd_queue *q;

static void *allocate(hd_space space, size_t bytes) {
    void *memory = hd_alloc(q, space, bytes);
    if (memory) return memory;
    fprintf(stderr, "%s\n", hd_last_error());
    exit(1);
}

static void *move_to_device(void *on_host, size_t bytes) {
    void *copy = allocate(HD_DEVICE, bytes);
    hd_copy(q, copy, on_host, bytes);
    hd_free(q, on_host);
    return copy;
}

int main(int argc, char **argv) {
    int side = read_side(argc, argv), iterations = 0;
    size_t rows = (size_t)side * side * side, entries = MOST_IN_ROW * rows, bytes = rows * sizeof(double);
    hd_check(hd_queue_create(&q, NULL));
    matrix a = {allocate(HD_HOST, (rows + 1) * sizeof(int)), allocate(HD_HOST, entries * sizeof(int)),
                allocate(HD_HOST, entries * sizeof(double))};
    double *r = allocate(HD_HOST, bytes);
    build_system(side, a, r);
    a = (matrix){move_to_device(a.starts, (rows + 1) * sizeof(int)), move_to_device(a.columns, entries * sizeof(int)),
                 move_to_device(a.values, entries * sizeof(double))};
    r = move_to_device(r, bytes);
    double *x = allocate(HD_DEVICE, bytes), *p = allocate(HD_DEVICE, bytes), *ap = allocate(HD_DEVICE, bytes);
    double *r_r = allocate(HD_DEVICE, 3 * sizeof(double)), *p_ap = r_r + 2, *seen = allocate(HD_HOST, bytes), first;
    hd_launch(q, hd_range(rows), begin, x, p, r, r_r);
    hd_copy(q, &first, r_r, sizeof first);

    hd_graph *graph;
    hd_check(hd_record_begin(q));
    for (int i = 0; i < ITERATIONS_A_LOOK; i++) {
        double *now = r_r + i % 2, *next = r_r + (i + 1) % 2;
        hd_launch(q, hd_range(rows), multiply, ap, a, p, p_ap);
        hd_launch(q, hd_range(rows), correct, r, ap, now, p_ap, next);
        hd_launch(q, hd_range(rows), advance, x, p, r, now, p_ap, next);
    }
    hd_copy(q, seen, r_r, sizeof *seen);
    hd_check(hd_record_end(q, &graph));
    hd_check(hd_wait(q));

    double start = seconds_now();
    for (*seen = first; *seen > WANTED_RESIDUAL * first; iterations += ITERATIONS_A_LOOK) {
        show_progress(log(*seen / first) / log(WANTED_RESIDUAL));
        hd_graph_launch(q, graph);
        hd_check(hd_wait(q));
    }
    double seconds = seconds_now() - start;

    hd_copy(q, seen, x, bytes);
    hd_check(hd_wait(q));
    int status = report_solution(side, seen, iterations, seconds);
    hd_graph_destroy(graph);
    void *blocks[] = {a.starts, a.columns, a.values, r, x, p, ap, r_r, seen};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) hd_free(q, blocks[i]);
    hd_queue_destroy(q);
    return status;
}
