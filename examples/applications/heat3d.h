// The problem of heat3d.c: a box of cells whose walls are at 0, and which starts as one hump of sines. Each step scales
// that hump by a known factor.
#pragma once

#include "application.h"

#include <math.h>

#define RATE 0.125 // diffusivity * time step / spacing^2
#define PI 3.14159265358979323846

typedef struct {
    int cells[3], steps; // along z, y and x
} heat_problem;

static inline heat_problem read_heat_problem(int argc, char **argv) {
    int side = read_number(argc, argv, 1, "the side", 128, 8, 4096);
    int steps = read_number(argc, argv, 2, "the number of steps", 200, 1, 100000000);
    heat_problem problem = {{read_number(argc, argv, 3, "the depth", side, 8, 1 << 20), side, side}, steps};
    return problem;
}

// Along one dimension. The walls are at 0 and at cells + 1.
static inline double hump(int place, int cells) { return sin(PI * place / (cells + 1)); }

static inline double height_at_end(heat_problem problem) {
    double factor = 1;
    for (int d = 0; d < 3; d++) factor -= 4 * RATE * pow(sin(PI / 2 / (problem.cells[d] + 1)), 2);
    return pow(factor, problem.steps);
}

// Only rounding is allowed for.
static inline double allowed_error(heat_problem problem) { return 1e-15 * (problem.steps + 10); }

static inline int report_heat(heat_problem problem, double seconds, double error) {
    printf("%.4g Gcells/s\n", 1e-9 * problem.cells[0] * problem.cells[1] * problem.cells[2] * problem.steps / seconds);
    return judge("the exact solution", error, allowed_error(problem));
}
