// The twin of examples/applications/conjugate_gradients.c in CUDA: the same three fused kernels, in a graph. Blocks add
// their sums with atomics, which is fastest, though the bits vary.
#include "../../examples/applications/conjugate_gradients.h"

#include "cuda_twin.h"

#include <cub/block/block_reduce.cuh>
#include <vector>

enum { BLOCK = 256 };

#define FOR_EACH_ROW(i) for (int i = blockIdx.x * BLOCK + threadIdx.x; i < rows; i += gridDim.x * BLOCK)

__device__ static void add_to(double *total, double part) {
    __shared__ cub::BlockReduce<double, BLOCK>::TempStorage room;
    part = cub::BlockReduce<double, BLOCK>(room).Sum(part);
    if (threadIdx.x == 0) atomicAdd(total, part);
}

// Each iteration has two scalars of its own: r.r, and p.Ap.
__global__ void multiply(int rows, double *__restrict__ ap, const int *__restrict__ starts,
                         const int *__restrict__ columns, const double *__restrict__ values,
                         const double *__restrict__ p, double *scalars) {
    double part = 0;
    FOR_EACH_ROW(i) {
        double sum = 0;
        for (int k = starts[i], end = starts[i + 1]; k < end; k++) sum += values[k] * p[columns[k]];
        ap[i] = sum;
        part += p[i] * sum;
    }
    add_to(scalars + 1, part);
}

__global__ void correct(int rows, double *__restrict__ r, const double *__restrict__ ap, double *scalars) {
    double alpha = scalars[0] / scalars[1], part = 0;
    FOR_EACH_ROW(i) {
        double left = r[i] -= alpha * ap[i];
        part += left * left;
    }
    add_to(scalars + 2, part);
}

__global__ void advance(int rows, double *__restrict__ x, double *__restrict__ p, const double *__restrict__ r,
                        const double *scalars) {
    double alpha = scalars[0] / scalars[1], beta = scalars[2] / scalars[0];
    FOR_EACH_ROW(i) {
        x[i] += alpha * p[i];
        p[i] = r[i] + beta * p[i];
    }
}

int main(int argc, char **argv) {
    int side = read_side(argc, argv), rows = side * side * side, iterations = 0, units;
    std::vector<int> starts(rows + 1), columns((size_t)MOST_IN_ROW * rows);
    std::vector<double> values(columns.size()), right(rows);
    build_system(side, {starts.data(), columns.data(), values.data()}, right.data());
    matrix a = {on_device(starts.data(), starts.size()), on_device(columns.data(), columns.size()),
                on_device(values.data(), values.size())};
    double *x = on_device<double>(nullptr, rows), *ap = on_device<double>(nullptr, rows),
           *r = on_device(right.data(), rows);
    double *p = on_device(right.data(), rows), *scalars = on_device<double>(nullptr, 2 * ITERATIONS_A_LOOK + 1), *seen,
           first = 0;
    for (double each : right) first += each * each;
    check(cudaMallocHost(&seen, sizeof *seen));
    check(cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0));

    // Each kernel gets its best grid, in trials on vectors of their own.
    const int grids[] = {8 * units, 32 * units, 128 * units, (rows + BLOCK - 1) / BLOCK};
    double *spare = on_device<double>(nullptr, 2 * (size_t)rows);
    int for_multiply = grids[fastest_of(
        4, [&](int way) { multiply<<<grids[way], BLOCK>>>(rows, ap, a.starts, a.columns, a.values, p, scalars); })];
    int for_correct = grids[fastest_of(4, [&](int way) { correct<<<grids[way], BLOCK>>>(rows, spare, ap, scalars); })];
    int for_advance =
        grids[fastest_of(4, [&](int way) { advance<<<grids[way], BLOCK>>>(rows, spare, spare + rows, r, scalars); })];
    double *last = scalars + 2 * ITERATIONS_A_LOOK;
    check(cudaMemcpy(last, &first, sizeof first, cudaMemcpyDefault));

    cudaStream_t stream;
    cudaGraph_t nodes;
    cudaGraphExec_t graph;
    check(cudaStreamCreate(&stream));
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    check(cudaMemcpyAsync(scalars, last, sizeof *last, cudaMemcpyDefault, stream));
    check(cudaMemsetAsync(scalars + 1, 0, 2 * ITERATIONS_A_LOOK * sizeof *scalars, stream));
    for (double *own = scalars; own < last; own += 2) {
        multiply<<<for_multiply, BLOCK, 0, stream>>>(rows, ap, a.starts, a.columns, a.values, p, own);
        correct<<<for_correct, BLOCK, 0, stream>>>(rows, r, ap, own);
        advance<<<for_advance, BLOCK, 0, stream>>>(rows, x, p, r, own);
    }
    check(cudaMemcpyAsync(seen, last, sizeof *seen, cudaMemcpyDefault, stream));
    check(cudaStreamEndCapture(stream, &nodes));
    check(cudaGraphInstantiateWithFlags(&graph, nodes, 0));
    check(cudaDeviceSynchronize());

    double start = seconds_now();
    for (*seen = first; *seen > WANTED_RESIDUAL * first; iterations += ITERATIONS_A_LOOK) {
        check(cudaGraphLaunch(graph, stream));
        check(cudaStreamSynchronize(stream));
    }
    double seconds = seconds_now() - start;
    check(cudaMemcpy(right.data(), x, rows * sizeof *x, cudaMemcpyDefault));
    return report_solution(side, right.data(), iterations, seconds);
}
