#include "stencil.h"

#define STENCILS(name)                                                                                             \
    HD_KERNEL static void plane_##name(hd_view2_##name out, hd_const_view2_##name in) {                            \
        size_t r = hd_index_in(in, 0, 1), c = hd_index_in(in, 1, 1);                                               \
        hd_at(out, r, c) = hd_at(in, r - 1, c) + hd_at(in, r, c - 1) + hd_at(in, r, c + 1) + hd_at(in, r + 1, c) - \
                           4 * hd_at(in, r, c);                                                                    \
    }                                                                                                              \
    HD_KERNEL static void cube_##name(hd_view3_##name out, hd_const_view3_##name in) {                             \
        size_t p = hd_index_in(in, 0, 1), r = hd_index_in(in, 1, 1), c = hd_index_in(in, 2, 1);                    \
        hd_at(out, p, r, c) = hd_at(in, p - 1, r, c) + hd_at(in, p, r - 1, c) + hd_at(in, p, r, c - 1) +           \
                              hd_at(in, p, r, c + 1) + hd_at(in, p, r + 1, c) + hd_at(in, p + 1, r, c) -           \
                              6 * hd_at(in, p, r, c);                                                              \
    }
STENCILS(f32)
STENCILS(f64)

#define LAUNCH(kernel, type, ...)                                                               \
    do {                                                                                        \
        hd_##type out;                                                                          \
        hd_const_##type in;                                                                     \
        hd_check(hd_view_wrap(&out, queue, "out", (__typeof__(out.data))of->out, __VA_ARGS__)); \
        hd_check(hd_view_wrap(&in, queue, "in", (__typeof__(in.data))of->in, __VA_ARGS__));     \
        hd_launch(queue, hd_interior_of(out, 1), kernel, out, in);                              \
    } while (0)

#ifdef HD_CHECKED
#define queue_views queue_checked
#endif

void queue_views(const void *job) {
    const stencil *of = job;
    size_t n = of->side;
    bool is_float = of->item_bytes == sizeof(float);
    if (of->rank == 2 && is_float) LAUNCH(plane_f32, view2_f32, n, n);
    if (of->rank == 2 && !is_float) LAUNCH(plane_f64, view2_f64, n, n);
    if (of->rank == 3 && is_float) LAUNCH(cube_f32, view3_f32, n, n, n);
    if (of->rank == 3 && !is_float) LAUNCH(cube_f64, view3_f64, n, n, n);
}
