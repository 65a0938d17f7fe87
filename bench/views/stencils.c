// Five- and seven-point stencils on raw pointers, and the comparison with views.
#include "../choice.h"
#include "stencil.h"

#define STENCILS(T)                                                                                               \
    HD_KERNEL static void plane_##T(__typeof__(T) *out, const T *in, size_t width) {                              \
        size_t i = (hd_global_id(1) + 1) * width + hd_global_id(0) + 1;                                           \
        out[i] = in[i - width] + in[i - 1] + in[i + 1] + in[i + width] - 4 * in[i];                               \
    }                                                                                                             \
    HD_KERNEL static void cube_##T(__typeof__(T) *out, const T *in, size_t width, size_t area) {                  \
        size_t i = (hd_global_id(2) + 1) * area + (hd_global_id(1) + 1) * width + hd_global_id(0) + 1;            \
        out[i] = in[i - area] + in[i - width] + in[i - 1] + in[i + 1] + in[i + width] + in[i + area] - 6 * in[i]; \
    }
STENCILS(float)
STENCILS(double)

void queue_raw(const void *job) {
    const stencil *of = job;
    size_t n = of->side;
    hd_shape inside = hd_range(n - 2, n - 2, of->rank == 3 ? n - 2 : 1);
    bool is_float = of->item_bytes == sizeof(float);
    if (of->rank == 2 && is_float) hd_launch(queue, inside, plane_float, of->out, of->in, n);
    if (of->rank == 2 && !is_float) hd_launch(queue, inside, plane_double, of->out, of->in, n);
    if (of->rank == 3 && is_float) hd_launch(queue, inside, cube_float, of->out, of->in, n, n * n);
    if (of->rank == 3 && !is_float) hd_launch(queue, inside, cube_double, of->out, of->in, n, n * n);
}

// The side is a power of two.
static int expected(const void *job, size_t i) {
    const stencil *of = job;
    int sum = 0;
    for (size_t d = 0, step = 1; d < of->rank; d++, step *= of->side) {
        size_t index = i & (of->side - 1) * step;
        if (!index || index == (of->side - 1) * step) return 0;
        sum += value_at(i - step) + value_at(i + step) - 2 * value_at(i);
    }
    return sum;
}

static void run(const char *work, unsigned rank, size_t item_bytes, unsigned size) {
    size_t count = (size_t)1 << size / rank * rank;
    stencil job = {rank, (size_t)1 << size / rank, item_bytes, peer_allocate(count * item_bytes),
                   new_input(count, item_bytes)};
    double bytes = 2.0 * (double)(count * item_bytes);
    const variant variants[] = {
        {"_raw", queue_raw, &job, bytes}, {"", queue_views, &job, bytes}, {"_checked", queue_checked, &job, bytes}};
    for (unsigned v = 0; v < 3; v++) check(&variants[v], job.out, count, item_bytes, expected);
    measure(work, variants, 3);
    peer_release(job.out);
    peer_release(job.in);
}

void run_stencils(unsigned size, char **chosen) {
    if (is_chosen(chosen, "plane_float")) run("plane_float", 2, sizeof(float), size);
    if (is_chosen(chosen, "plane_double")) run("plane_double", 2, sizeof(double), size);
    if (is_chosen(chosen, "cube_float")) run("cube_float", 3, sizeof(float), size);
    if (is_chosen(chosen, "cube_double")) run("cube_double", 3, sizeof(double), size);
}
