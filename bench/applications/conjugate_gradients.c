// The twin of examples/applications/conjugate_gradients.c in OpenMP.
#include "../../examples/applications/conjugate_gradients.h"
#include "../peers/peer.h"

static double iterate(int rows, matrix a, double *restrict x, double *restrict r, double *restrict p,
                      double *restrict ap, double r_r) {
    double p_ap = 0, next_r_r = 0;
#pragma omp parallel for reduction(+ : p_ap)
    for (int i = 0; i < rows; i++) {
        double sum = 0;
        for (int k = a.starts[i]; k < a.starts[i + 1]; k++) sum += a.values[k] * p[a.columns[k]];
        ap[i] = sum;
        p_ap += p[i] * sum;
    }
    double alpha = r_r / p_ap;
#pragma omp parallel for simd reduction(+ : next_r_r)
    for (int i = 0; i < rows; i++) {
        r[i] -= alpha * ap[i];
        next_r_r += r[i] * r[i];
    }
    double beta = next_r_r / r_r;
#pragma omp parallel for simd
    for (int i = 0; i < rows; i++) {
        x[i] += alpha * p[i];
        p[i] = r[i] + beta * p[i];
    }
    return next_r_r;
}

int main(int argc, char **argv) {
    int side = read_side(argc, argv), rows = side * side * side, iterations = 0;
    size_t entries = (size_t)MOST_IN_ROW * rows, bytes = rows * sizeof(double);
    matrix a = {peer_allocate((rows + 1) * sizeof(int)), peer_allocate(entries * sizeof(int)),
                peer_allocate(entries * sizeof(double))};
    double *x = peer_allocate(bytes), *r = peer_allocate(bytes), *p = peer_allocate(bytes), *ap = peer_allocate(bytes),
           first = 0;
    build_system(side, a, r);
    for (int i = 0; i < rows; i++) x[i] = 0, p[i] = r[i], first += r[i] * r[i];

    double start = seconds_now();
    for (double r_r = first; r_r > WANTED_RESIDUAL * first; iterations += ITERATIONS_A_LOOK)
        for (int i = 0; i < ITERATIONS_A_LOOK; i++) r_r = iterate(rows, a, x, r, p, ap, r_r);
    return report_solution(side, x, iterations, seconds_now() - start);
}
