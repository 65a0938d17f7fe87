// The twin of examples/applications/heat3d.c in CUDA, for one GPU. Each thread walks along z, and keeps its column in
// registers. The block and the walk's length are the fastest of several.
#include "../../examples/applications/heat3d.h"

#include "cuda_twin.h"

#include <vector>

template <int WALK>
__global__ void flow(double *__restrict__ next, const double *__restrict__ now, int depth, int side) {
    int x = 1 + blockIdx.x * blockDim.x + threadIdx.x, y = 1 + blockIdx.y * blockDim.y + threadIdx.y,
        first = 1 + blockIdx.z * WALK;
    if (x > side || y > side) return;
    size_t row = side + 2, plane = row * row, i = first * plane + y * row + x;
    double below = now[i - plane], here = now[i];
#pragma unroll
    for (int z = 0; z < WALK; z++, i += plane) {
        if (first + z > depth) return;
        double above = now[i + plane];
        next[i] =
            (1 - 6 * RATE) * here + RATE * (now[i - 1] + now[i + 1] + now[i - row] + now[i + row] + below + above);
        below = here, here = above;
    }
}

int main(int argc, char **argv) {
    heat_problem box = read_heat_problem(argc, argv);
    int depth = box.cells[0], side = box.cells[1];
    size_t row = side + 2;
    std::vector<double> first((depth + 2) * row * row), last(first.size()), sines(row);
    for (int i = 1; i <= side; i++) sines[i] = hump(i, side);
    for (int z = 1; z <= depth; z++)
        for (size_t y = 0; y < row; y++) {
            double height = hump(z, depth) * sines[y];
            for (size_t x = 0; x < row; x++) first[(z * row + y) * row + x] = height * sines[x];
        }
    double *fields[2] = {on_device(first.data(), first.size()), on_device<double>(nullptr, first.size())};

    auto step = [&](int way, int from) {
        const dim3 blocks[] = {{32, 8}, {64, 4}, {128, 2}, {256, 1}}, block = blocks[way % 4];
        const int walks[] = {1, 4, 16}, walk = walks[way / 4];
        auto kernel = walk == 1 ? flow<1> : walk == 4 ? flow<4> : flow<16>;
        dim3 grid((side + block.x - 1) / block.x, (side + block.y - 1) / block.y, (depth + walk - 1) / walk);
        kernel<<<grid, block>>>(fields[1 - from], fields[from], depth, side);
    };
    int best = fastest_of(12, [&](int way) { step(way, 0); });
    double start = seconds_now();
    for (int done = 0; done < box.steps; done++) step(best, done % 2);
    check(cudaDeviceSynchronize());
    double seconds = seconds_now() - start, height = height_at_end(box), error = 0;

    check(cudaMemcpy(last.data(), fields[box.steps % 2], last.size() * sizeof(double), cudaMemcpyDefault));
    for (size_t i = 0; i < last.size(); i++) error = worse(error, fabs(last[i] - height * first[i]));
    return report_heat(box, seconds, error);
}
