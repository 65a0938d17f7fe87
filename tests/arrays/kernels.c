#include <assert.h>
#include <heddle.h>

typedef float real;
typedef struct {
    float scale;
    int shift;
} line;

HD_KERNEL void saxpy(real a, const real *x, real *y) { y[hd_global_id(0)] += a * x[hd_global_id(0)]; }

HD_KERNEL static void describe(double *out, int8_t small, uint64_t large, bool flag, float _Complex z, line of,
                               const void *optional) {
    double values[] = {small, (double)large, flag, __imag__ z, of.scale, of.shift, optional != NULL};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) out[i] = values[i];
}

HD_KERNEL void number(int32_t *out) {
    out[hd_global_id(1) * hd_global_size(0) + hd_global_id(0)] = (int32_t)(10 * hd_global_id(1) + hd_global_id(0));
}

HD_KERNEL void add_up(const float *x, HD_SUM(float) total) { *total += x[hd_global_id(0)]; }

HD_KERNEL void reverse_in_groups(int64_t *x) {
    int64_t *held = hd_local_memory();
    held[hd_local_id(0)] = x[hd_global_id(0)];
    hd_barrier();
    x[hd_global_id(0)] = held[hd_local_size(0) - 1 - hd_local_id(0)];
}

HD_KERNEL void insist(int number) { assert(number > 0); }

HD_KERNEL void take_view(hd_view1_f32 view) { (void)view; }

HD_KERNEL void spin_until(int32_t *flag) { // NOLINT(readability-non-const-parameter): the host writes it
    while (!hd_atomic_load(flag));
}
