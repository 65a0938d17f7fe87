// What the kernels and the harness agree on.
#pragma once

#define ITEMS 256
#define TILE 16
#define SQUARE 32
#define SQUARE_ROWS 8
#define BINS 256
#define SOFTENING 0.01F

typedef struct __attribute__((aligned(16))) {
    float x, y, z, mass;
} body;
