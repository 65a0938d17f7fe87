// Random numbers. An item has one block of the stream: four words.
#include "array/kernels/tables.h"

#include <heddle/random.h>

#define DEFINE_DRAW(name, type, draw)                                                                      \
    HD_KERNEL void hd_array_draw_##name(draw_job job) {                                                    \
        enum { EACH = DRAW_BYTES / sizeof(type) };                                                         \
        hd_random generator = hd_random_at(job.seed, job.stream, 4 * hd_global_id(0));                     \
        _Pragma("unroll") for (size_t k = 0; k < EACH; k++)((type *)job.out)[hd_global_id(0) * EACH + k] = \
            draw(&generator);                                                                              \
    }
DEFINE_DRAW(uniform_32, float, hd_random_uniformf)
DEFINE_DRAW(uniform_64, double, hd_random_uniform)
DEFINE_DRAW(normal_32, float, hd_random_normalf)
DEFINE_DRAW(normal_64, double, hd_random_normal)

// The block as a fraction, times the number of values. With 128 bits the bias is below 2^-64, so none is rejected.
HD_KERNEL void hd_array_draw_integers(draw_job job) {
    hd_random generator = hd_random_at(job.seed, job.stream, 4 * hd_global_id(0));
    unsigned __int128 scaled = 0;
    _Pragma("unroll") for (int half = 0; half < 2; half++) {
        uint64_t low = hd_random_bits(&generator), bits = (uint64_t)hd_random_bits(&generator) << 32 | low;
        scaled = (scaled >> 64) + (unsigned __int128)bits * job.greatest + bits;
    }
    ((uint64_t *)job.out)[hd_global_id(0)] = (uint64_t)(scaled >> 64);
}
