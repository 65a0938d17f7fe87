// Arrays of random numbers.
#include "array/core.h"

hd_array *hd_array_draw_(hd_queue *queue, distribution of, hd_dtype dtype, int64_t count, uint64_t seed,
                         uint64_t stream, uint64_t greatest) {
    static void (*const kernels[][2])(draw_job) = {
        [DRAW_UNIFORM] = {hd_array_draw_uniform_32, hd_array_draw_uniform_64},
        [DRAW_NORMAL] = {hd_array_draw_normal_32, hd_array_draw_normal_64},
        [DRAW_INTEGERS] = {hd_array_draw_integers}};
    HAS_TEMPORARIES;
    size_t each = of == DRAW_INTEGERS ? 1 : DRAW_BYTES / hd_dtype_bytes(dtype),
           items = hd_divide_up((uint64_t)count, each);
    const hd_array *whole = TEMPORARY(hd_empty_list((home){queue, HD_DEVICE}, dtype, (int64_t)(items * each)));
    if (!whole) return NULL;
    draw_job job = {whole->data, seed, stream, greatest};
    return hd_went_well(queue, hd_launch(queue, hd_range(items), kernels[of][dtype == HD_FLOAT64], job))
               ? hd_head(whole, 0, count)
               : NULL;
}
