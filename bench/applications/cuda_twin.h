#pragma once

#include <stdio.h>
#include <stdlib.h>

static void check(cudaError_t result) {
    if (result == cudaSuccess) return;
    fprintf(stderr, "%s\n", cudaGetErrorString(result));
    exit(1);
}

template <typename T> static T *on_device(const T *contents, size_t count) {
    T *memory;
    check(cudaMalloc(&memory, count * sizeof(T)));
    check(contents ? cudaMemcpy(memory, contents, count * sizeof(T), cudaMemcpyDefault)
                   : cudaMemset(memory, 0, count * sizeof(T)));
    return memory;
}

// Of several ways to run one thing, numbered from 0.
template <typename Run> static int fastest_of(int ways, Run run) {
    int best = 0;
    double least = 1e30;
    for (int turn = 0; turn < 2 * ways; turn++) {
        check(cudaDeviceSynchronize());
        double start = seconds_now();
        for (int i = 0; i < 3; i++) run(turn / 2);
        check(cudaDeviceSynchronize());
        double seconds = seconds_now() - start;
        if (seconds < least) least = seconds, best = turn / 2;
    }
    return best;
}
