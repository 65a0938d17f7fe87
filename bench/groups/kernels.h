// The work-group kernels, written once for Heddle, CUDA and OpenCL C. Whoever includes this defines the words in
// capitals that differ among them.
#include "sizes.h"

KERNEL void reduce(GLOBAL const float *in, GLOBAL float *sums, unsigned n) {
    LOCAL float partial[ITEMS];
    unsigned t = LOCAL_ID(0), i = GLOBAL_ID(0);
    partial[t] = i < n ? in[i] : 0;
    BARRIER();
    for (unsigned step = LOCAL_SIZE(0) / 2; step > 0; step /= 2) {
        if (t < step) partial[t] += partial[t + step];
        BARRIER();
    }
    if (t == 0) sums[GROUP_ID(0)] = partial[0];
}

KERNEL void product(GLOBAL const float *a, GLOBAL const float *b, GLOBAL float *c, unsigned n) {
    LOCAL float a_tile[TILE][TILE];
    LOCAL float b_tile[TILE][TILE];
    int x = LOCAL_ID(0), y = LOCAL_ID(1), column = GLOBAL_ID(0), row = GLOBAL_ID(1), side = n;
    float sum = 0;
    for (int start = 0; start < side; start += TILE) {
        a_tile[y][x] = a[row * side + start + x];
        b_tile[y][x] = b[(start + y) * side + column];
        BARRIER();
        for (int k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
        BARRIER();
    }
    c[row * side + column] = sum;
}

KERNEL void transpose(GLOBAL const float *in, GLOBAL float *out, unsigned n) {
    LOCAL float tile[SQUARE][SQUARE + 1];
    int x = LOCAL_ID(0), y = LOCAL_ID(1), left = GROUP_ID(0) * SQUARE, top = GROUP_ID(1) * SQUARE, side = n;
    for (int j = 0; j < SQUARE; j += SQUARE_ROWS) tile[y + j][x] = in[(top + y + j) * side + left + x];
    BARRIER();
    for (int j = 0; j < SQUARE; j += SQUARE_ROWS) out[(left + y + j) * side + top + x] = tile[x][y + j];
}

KERNEL void histogram(GLOBAL const unsigned char *in, GLOBAL unsigned *counts, unsigned n) {
    LOCAL unsigned bins[BINS];
    for (unsigned bin = LOCAL_ID(0); bin < BINS; bin += LOCAL_SIZE(0)) bins[bin] = 0;
    BARRIER();
    for (unsigned i = GLOBAL_ID(0); i < n; i += GLOBAL_SIZE(0)) ATOMIC_ADD(&bins[in[i]], 1U);
    BARRIER();
    for (unsigned bin = LOCAL_ID(0); bin < BINS; bin += LOCAL_SIZE(0)) ATOMIC_ADD(&counts[bin], bins[bin]);
}

// Hillis and Steele's, within each group.
KERNEL void scan(GLOBAL const unsigned *in, GLOBAL unsigned *out, unsigned n) {
    LOCAL unsigned sums[ITEMS];
    unsigned t = LOCAL_ID(0), i = GLOBAL_ID(0), own = i < n ? in[i] : 0;
    sums[t] = own;
    BARRIER();
    for (unsigned distance = 1; distance < LOCAL_SIZE(0); distance *= 2) {
        unsigned before = t >= distance ? sums[t - distance] : 0;
        BARRIER();
        sums[t] += before;
        BARRIER();
    }
    if (i < n) out[i] = sums[t] - own;
}

KERNEL void n_body(GLOBAL const body *bodies, GLOBAL body *pulls, unsigned n) {
    LOCAL body tile[ITEMS];
    unsigned t = LOCAL_ID(0), i = GLOBAL_ID(0);
    body own = bodies[i], pull = {0, 0, 0, 0};
    for (unsigned start = 0; start < n; start += ITEMS) {
        tile[t] = bodies[start + t];
        BARRIER();
        for (int j = 0; j < ITEMS; j++) {
            float x = tile[j].x - own.x, y = tile[j].y - own.y, z = tile[j].z - own.z;
            float square = x * x + y * y + z * z + SOFTENING;
            float strength = tile[j].mass / (square * SQRT(square));
            pull.x += x * strength;
            pull.y += y * strength;
            pull.z += z * strength;
        }
        BARRIER();
    }
    pulls[i] = pull;
}

#ifdef GROUP_SUM
KERNEL void group_sum(GLOBAL const float *in, GLOBAL float *sums, unsigned n) {
    unsigned i = GLOBAL_ID(0);
    float sum = GROUP_SUM(i < n ? in[i] : 0);
    if (LOCAL_ID(0) == 0) sums[GROUP_ID(0)] = sum;
}

KERNEL void group_scan(GLOBAL const unsigned *in, GLOBAL unsigned *out, unsigned n) {
    unsigned i = GLOBAL_ID(0), sum = GROUP_EXCLUSIVE_SUM(i < n ? in[i] : 0);
    if (i < n) out[i] = sum;
}
#endif
