// Gravity between all pairs of bodies, in tiles of local memory.
//   heddle-cc -O2 -ffast-math -fno-finite-math-only --target-cuda n_body.c -o n_body && ./n_body [BODIES/256 [STEPS]]
#include "n_body.h"

#include <heddle.h>

HD_KERNEL static void leap(body *next, const body *now, body *speeds, int count, float time_step) {
    HD_LOCAL body tile[TILE];
    size_t i = hd_global_id(0), item = hd_local_id(0);
    body own = now[i];
    float ax = 0, ay = 0, az = 0;
    for (int first = 0; first < count; first += TILE) {
        tile[item] = now[first + item];
        hd_barrier();
#pragma unroll 16
        for (int j = 0; j < TILE; j++) {
            float dx = tile[j].x - own.x, dy = tile[j].y - own.y, dz = tile[j].z - own.z;
            float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + SOFTENING),
                  pull = tile[j].mass * inverse * inverse * inverse;
            ax += pull * dx, ay += pull * dy, az += pull * dz;
        }
        hd_barrier();
    }
    body v = {speeds[i].x + ax * time_step, speeds[i].y + ay * time_step, speeds[i].z + az * time_step, 0};
    speeds[i] = v;
    next[i] = (body){own.x + v.x * time_step, own.y + v.y * time_step, own.z + v.z * time_step, own.mass};
}

int main(int argc, char **argv) {
    ring bodies = read_ring(argc, argv);
    size_t n = (size_t)bodies.count, bytes = n * sizeof(body);
    hd_queue *q;
    hd_check(hd_queue_create(&q, NULL));
    body *seen = hd_alloc(q, HD_HOST, 2 * bytes), *all = hd_alloc(q, HD_DEVICE, 3 * bytes);
    hd_check(seen && all ? HD_OK : HD_ERROR_MEMORY);
    body *speeds = all, *places[2] = {all + n, all + 2 * n};
    for (int i = 0; i < bodies.count; i++) seen[i] = first_speed(bodies, i), seen[n + i] = place_at(bodies, i, 0);
    hd_copy(q, all, seen, 2 * bytes);
    hd_shape groups = hd_groups(hd_range(n), hd_range(TILE));
    hd_launch(q, groups, leap, places[1], places[0], speeds, 0, 0); // which loads the kernel before the clock starts
    hd_check(hd_wait(q));

    double start = seconds_now();
    for (int step = 0; step < bodies.steps; step++) {
        hd_launch(q, groups, leap, places[1 - step % 2], places[step % 2], speeds, bodies.count,
                  1.0F / (float)bodies.steps);
        hd_check(hd_wait(q));
        show_progress((step + 1.0) / bodies.steps);
    }
    double seconds = seconds_now() - start;

    hd_copy(q, seen, places[bodies.steps % 2], bytes);
    hd_check(hd_wait(q));
    int status = report_ring(bodies, seen, seconds);
    hd_free(q, seen), hd_free(q, all);
    hd_queue_destroy(q);
    return status;
}
