// The twin of examples/applications/n_body.c in CUDA, with the fastest of several unrollings.
#include "../../examples/applications/n_body.h"

#include "cuda_twin.h"

#include <vector>

template <int UNROLLED>
__global__ void __launch_bounds__(TILE)
    leap(body *__restrict__ next, const body *__restrict__ now, body *__restrict__ speeds, int count, float time_step) {
    __shared__ body tile[TILE];
    int i = blockIdx.x * TILE + threadIdx.x;
    body own = now[i];
    float ax = 0, ay = 0, az = 0;
    for (int first = 0; first < count; first += TILE) {
        tile[threadIdx.x] = now[first + threadIdx.x];
        __syncthreads();
#pragma unroll UNROLLED
        for (int j = 0; j < TILE; j++) {
            float dx = tile[j].x - own.x, dy = tile[j].y - own.y, dz = tile[j].z - own.z;
            float inverse = rsqrtf(SOFTENING + dx * dx + dy * dy + dz * dz),
                  pull = tile[j].mass * inverse * inverse * inverse;
            ax += pull * dx, ay += pull * dy, az += pull * dz;
        }
        __syncthreads();
    }
    body v = {speeds[i].x + ax * time_step, speeds[i].y + ay * time_step, speeds[i].z + az * time_step, 0};
    speeds[i] = v;
    next[i] = {own.x + v.x * time_step, own.y + v.y * time_step, own.z + v.z * time_step, own.mass};
}

int main(int argc, char **argv) {
    ring bodies = read_ring(argc, argv);
    int n = bodies.count;
    std::vector<body> seen(n), first_speeds(n);
    for (int i = 0; i < n; i++) seen[i] = place_at(bodies, i, 0), first_speeds[i] = first_speed(bodies, i);
    body *places[2] = {on_device(seen.data(), n), on_device<body>(nullptr, n)},
         *speeds = on_device(first_speeds.data(), n);

    decltype(&leap<8>) kernels[] = {leap<8>, leap<32>, leap<128>};
    auto best =
        kernels[fastest_of(3, [&](int way) { kernels[way]<<<n / TILE, TILE>>>(places[1], places[0], speeds, n, 0); })];
    double start = seconds_now();
    for (int step = 0; step < bodies.steps; step++)
        best<<<n / TILE, TILE>>>(places[1 - step % 2], places[step % 2], speeds, n, 1.0F / bodies.steps);
    check(cudaDeviceSynchronize());
    double seconds = seconds_now() - start;
    check(cudaMemcpy(seen.data(), places[bodies.steps % 2], n * sizeof(body), cudaMemcpyDefault));
    return report_ring(bodies, seen.data(), seconds);
}
