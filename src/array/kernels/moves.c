// Choosing, gathering and scattering, which need only an element's size.
#include "array/kernels/map.h"

typedef struct {
    int64_t listed, indexed, offsets;
} places;

static places step_along(places at, move_axis along, size_t index) {
    int64_t i = (int64_t)index;
    return (places){at.listed + i * along.listed, at.indexed + i * along.indexed, at.offsets + i * along.offsets};
}

// The range's last dimension counts through the axes from the third on.
static inline __attribute__((always_inline)) places places_of_item(const move_job *job) {
    places at = {0, 0, 0};
    size_t number = hd_global_id(2);
    _Pragma("unroll") for (int a = 2; a < MOST_MOVE_AXES; a++) {
        if (a >= job->axis_count) continue;
        size_t extent = (size_t)job->axes[a].extent, rest = a + 1 < job->axis_count ? number / extent : 0;
        at = step_along(at, job->axes[a], number - rest * extent);
        number = rest;
    }
    at = step_along(step_along(at, job->axes[1], hd_global_id(1)), job->axes[0], hd_global_id(0));
    at.indexed += job->offsets[at.offsets];
    return at;
}

#define DEFINE_WHERE(name, word, load_a, load_b)                    \
    HD_KERNEL static void name(map_job job) {                       \
        load_a(word, a, 0);                                         \
        load_b(word, b, 1);                                         \
        LOAD_ALONG(uint8_t, condition, 2);                          \
        IN_ROW(word, job.out)[hd_global_id(0)] = condition ? a : b; \
    }

#define DEFINE_MOVES(word, bits)                                                   \
    DEFINE_WHERE(hd_array_where_##bits, word, LOAD_ALONG, LOAD_ALONG)              \
    DEFINE_WHERE(hd_array_where_first_##bits, word, LOAD_UNIFORM, LOAD_ALONG)      \
    DEFINE_WHERE(hd_array_where_second_##bits, word, LOAD_ALONG, LOAD_UNIFORM)     \
    DEFINE_WHERE(hd_array_where_both_##bits, word, LOAD_UNIFORM, LOAD_UNIFORM)     \
    HD_KERNEL static void hd_array_gather_##bits(move_job job) {                   \
        places at = places_of_item(&job);                                          \
        ((word *)job.listed)[at.listed] = ((const word *)job.indexed)[at.indexed]; \
    }                                                                              \
    HD_KERNEL static void hd_array_scatter_##bits(move_job job) {                  \
        places at = places_of_item(&job);                                          \
        ((word *)job.indexed)[at.indexed] = ((const word *)job.listed)[at.listed]; \
    }
DEFINE_MOVES(uint8_t, 8)
DEFINE_MOVES(uint16_t, 16)
DEFINE_MOVES(uint32_t, 32)
DEFINE_MOVES(uint64_t, 64)
DEFINE_MOVES(any_element, 128)

#define MOVES(bits)                                                                                     \
    [(bits) / 8] = {{{hd_array_where_##bits, hd_array_where_first_##bits, hd_array_where_second_##bits, \
                      hd_array_where_both_##bits}},                                                     \
                    hd_array_gather_##bits,                                                             \
                    hd_array_scatter_##bits}
const move_table hd_moves[] = {MOVES(8), MOVES(16), MOVES(32), MOVES(64), MOVES(128)};

HD_KERNEL void hd_array_offsets(int64_t *offsets, const int64_t *indices, int64_t extent, int64_t stride,
                                HD_MIN(int64_t) least, HD_MAX(int64_t) greatest) {
    int64_t index = indices[hd_global_id(0)];
    offsets[hd_global_id(0)] = (int64_t)((uint64_t)(index < 0 ? index + extent : index) * (uint64_t)stride);
    *least = index < *least ? index : *least;
    *greatest = index > *greatest ? index : *greatest;
}
