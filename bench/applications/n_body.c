// The twin of examples/applications/n_body.c in OpenMP. Each coordinate has an array of its own, so that the inner loop
// is in vectors.
#include "../../examples/applications/n_body.h"
#include "../peers/peer.h"

static void leap(body *places, body *speeds, int count, float time_step, float *restrict apart) {
    float *x = apart, *y = x + count, *z = y + count, *mass = z + count;
    for (int i = 0; i < count; i++)
        x[i] = places[i].x, y[i] = places[i].y, z[i] = places[i].z, mass[i] = places[i].mass;
#pragma omp parallel for
    for (int i = 0; i < count; i++) {
        body own = places[i];
        float ax = 0, ay = 0, az = 0;
#pragma omp simd reduction(+ : ax, ay, az)
        for (int j = 0; j < count; j++) {
            float dx = x[j] - own.x, dy = y[j] - own.y, dz = z[j] - own.z;
            float inverse = 1 / sqrtf(dx * dx + dy * dy + dz * dz + SOFTENING),
                  pull = mass[j] * inverse * inverse * inverse;
            ax += pull * dx, ay += pull * dy, az += pull * dz;
        }
        body v = speeds[i] =
            (body){speeds[i].x + ax * time_step, speeds[i].y + ay * time_step, speeds[i].z + az * time_step, 0};
        places[i] = (body){own.x + v.x * time_step, own.y + v.y * time_step, own.z + v.z * time_step, own.mass};
    }
}

int main(int argc, char **argv) {
    ring bodies = read_ring(argc, argv);
    size_t bytes = bodies.count * sizeof(body);
    body *places = peer_allocate(bytes), *speeds = peer_allocate(bytes);
    float *apart = peer_allocate(bytes);
    for (int i = 0; i < bodies.count; i++) places[i] = place_at(bodies, i, 0), speeds[i] = first_speed(bodies, i);
    double start = seconds_now();
    for (int step = 0; step < bodies.steps; step++)
        leap(places, speeds, bodies.count, 1.0F / (float)bodies.steps, apart);
    return report_ring(bodies, places, seconds_now() - start);
}
