// Built twice, with different values of FACTOR.
#include <heddle.h>

// The stand-in driver finds kernels by name.
#define JOIN(a, b) a##b
#define NAMED(factor) JOIN(multiply_by_, factor)

HD_KERNEL static void NAMED(FACTOR)(int *values, int seed) { values[hd_global_id(0)] = FACTOR * seed; }

__attribute__((visibility("default"))) hd_status plugin_run(hd_queue *queue, int *values, size_t count, int seed) {
    return hd_launch(queue, hd_range(count), NAMED(FACTOR), values, seed);
}
