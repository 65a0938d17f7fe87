// The problem of n_body.c: equal bodies on a ring of radius 1, which turns just fast enough to bear its own softened
// gravity.
#pragma once

#include "application.h"

#include <math.h>

enum { TILE = 256 };
#define SOFTENING 0.01F // squared
#define TURN 6.28318530717958647692

typedef struct __attribute__((aligned(16))) {
    float x, y, z, mass;
} body;

typedef struct {
    int count, steps; // in one unit of time
    double turn_rate;
} ring;

static inline ring read_ring(int argc, char **argv) {
    ring made = {TILE * read_number(argc, argv, 1, "the number of bodies, in 256s", 32, 1, 1 << 16),
                 read_number(argc, argv, 2, "the number of steps", 20, 20, 10000), 0};
    double pull = 0;
    for (int i = 1; i < made.count; i++) {
        double inward = 1 - cos(TURN * i / made.count);
        pull += inward / pow(2 * inward + SOFTENING, 1.5) / made.count;
    }
    made.turn_rate = sqrt(pull);
    return made;
}

// The ring is tilted, so that all three coordinates matter.
static inline body on_ring(double angle, double radius, double mass) {
    body made = {(float)(radius * cos(angle)), (float)(radius * 0.8 * sin(angle)), (float)(radius * 0.6 * sin(angle)),
                 (float)mass};
    return made;
}

static inline body place_at(ring of, int i, double time) {
    return on_ring(TURN * i / of.count + of.turn_rate * time, 1, 1.0 / of.count);
}

// Half a step before the start, as the leapfrog method wants it.
static inline body first_speed(ring of, int i) {
    return on_ring(TURN * i / of.count - of.turn_rate / of.steps / 2 + TURN / 4, of.turn_rate, 0);
}

static inline int report_ring(ring of, const body *places, double seconds) {
    double error = 0;
    for (int i = 0; i < of.count; i++) {
        body exact = place_at(of, i, 1);
        error =
            worse(error, fabsf(places[i].x - exact.x) + fabsf(places[i].y - exact.y) + fabsf(places[i].z - exact.z));
    }
    printf("%.4g Gpairs/s\n", 1e-9 * of.count * of.count * of.steps / seconds);
    return judge("the exact orbit", error, 1e-3);
}
