// The problem of conjugate_gradients.c: Poisson's equation in a cube, as a sparse matrix. The solution is a product of
// three parabolas, for which the differences are exact.
#pragma once

#include "application.h"

#include <math.h>

enum { MOST_IN_ROW = 7, ITERATIONS_A_LOOK = 10 };
#define WANTED_RESIDUAL 1e-20 // squared, as a part of the first

// Compressed rows.
typedef struct {
    int *starts, *columns;
    double *values;
} matrix;

static inline int read_side(int argc, char **argv) { return read_number(argc, argv, 1, "the side", 64, 2, 640); }

static inline double parabola(int place, int side) {
    return 4.0 * (place + 1) * (side - place) / (side + 1) / (side + 1);
}

static inline double solution_at(int row, int side) {
    return parabola(row % side, side) * parabola(row / side % side, side) * parabola(row / side / side, side);
}

static inline void build_system(int side, matrix a, double *right) {
    int rows = side * side * side, count = 0;
    for (int row = 0; row < rows; row++) {
        const int steps[MOST_IN_ROW] = {-side * side, -side, -1, 0, 1, side, side * side};
        a.starts[row] = count;
        for (int i = 0; i < MOST_IN_ROW; i++) {
            if (steps[i] && row / abs(steps[i]) % side == (steps[i] < 0 ? 0 : side - 1)) continue; // a wall
            a.columns[count] = row + steps[i];
            a.values[count++] = steps[i] ? -1 : 6;
        }
        double x = parabola(row % side, side), y = parabola(row / side % side, side),
               z = parabola(row / side / side, side);
        right[row] = 8 * (x * y + y * z + z * x) / (side + 1) / (side + 1);
    }
    a.starts[rows] = count;
}

static inline int report_solution(int side, const double *x, int iterations, double seconds) {
    double error = 0;
    for (int row = 0; row < side * side * side; row++) error = worse(error, fabs(x[row] - solution_at(row, side)));
    printf("%.4g Grows/s in %d iterations\n", 1e-9 * side * side * side * iterations / seconds, iterations);
    return judge("the exact solution", error, 1e-8);
}
