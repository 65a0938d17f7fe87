// Finds the float at which a function errs most. The device compares each result with the double function's, which is
// tested against MPFR, and is good to 2^-29 ULP of a float.
#include "check.h"

#include <math.h>

typedef union {
    float value;
    uint32_t bits;
} encoding;

// The worst error's bits above its argument's, so that the greater number is the worse.
typedef uint64_t tally;

// Each item keeps its own tally over all rounds, so there are no atomics, and the host reads only the last few.
enum { ITEMS_ON_GPU = 1 << 22, ITEMS_ON_CPU = 1 << 15, LAST_TALLIES = 1 << 10 };

HD_KERNEL static void clear(tally *tallies) { tallies[hd_global_id(0)] = 0; }

HD_KERNEL static void fill(uint32_t first, uint32_t stride, float *floats, double *doubles) {
    size_t i = hd_global_id(0);
    float x = (encoding){.bits = first + (uint32_t)i * stride}.value;
    floats[i] = x, doubles[i] = x;
}

// As error_of does it.
static float error_against(float result, double reference, bool must_be_nearest) {
    float nearest = (float)reference;
    bool is_nearest = isnan(nearest) ? isnan(result) : (encoding){result}.bits == (encoding){nearest}.bits;
    double size = fabs(reference);
    if (size == 0 || !(size < 0x1p128)) return is_nearest ? 0 : INFINITY;
    if (isnan(result) || !signbit(result) != !signbit(reference) || (must_be_nearest && !is_nearest)) return INFINITY;
    union {
        double value;
        uint64_t bits;
    } scale = {fmax(size, 0x1p-126)};
    scale.bits = (2 * 1023 + 23 - (scale.bits >> 52)) << 52;
    // Cut off, not rounded, so that an error just under the bound stays under it.
    scale.value *= fabs(fmin(fabsf(result), 0x1p128) - size);
    scale.bits &= ~(uint64_t)0 << 29;
    return (float)scale.value;
}

static tally combined(tally a, tally b) { return a > b ? a : b; }

HD_KERNEL static void compare(const float *arguments, const float *results, const double *references,
                              bool must_be_nearest, tally *tallies) {
    size_t i = hd_global_id(0);
    float error = error_against(results[i], references[i], must_be_nearest);
    tallies[i] = combined(tallies[i], (tally)(encoding){error}.bits << 32 | (encoding){arguments[i]}.bits);
}

HD_KERNEL static void gather(tally *tallies, size_t count) {
    size_t i = hd_global_id(0);
    for (size_t k = i + LAST_TALLIES; k < count; k += LAST_TALLIES) tallies[i] = combined(tallies[i], tallies[k]);
}

typedef struct {
    size_t stride, count, items;
    float *floats, *results;
    double *doubles, *references;
    tally *tallies;
} workspace;

static tally tally_of(const function *f, const workspace *work) {
    hd_launch(queue, hd_range(work->items), clear, work->tallies);
    for (size_t done = 0; done < work->count; done += work->items) {
        hd_shape range = hd_range(work->count - done < work->items ? work->count - done : work->items);
        hd_launch(queue, range, fill, (uint32_t)(done * work->stride), (uint32_t)work->stride, work->floats,
                  work->doubles);
        hd_launch(queue, range, f->kernels[FLOAT], work->floats, work->results);
        hd_launch(queue, range, f->kernels[DOUBLE], work->doubles, work->references);
        hd_launch(queue, range, compare, work->floats, work->results, work->references, f->bound == ROUNDED,
                  work->tallies);
    }
    tally last[LAST_TALLIES], total = 0;
    hd_launch(queue, hd_range(LAST_TALLIES), gather, work->tallies, work->items);
    hd_copy(queue, last, work->tallies, sizeof last);
    hd_check(hd_wait(queue));
    for (size_t i = 0; i < LAST_TALLIES; i++) total = combined(total, last[i]);
    return total;
}

worst_case worst_of_floats(const function *f, size_t stride) {
    size_t items = hd_queue_device(queue)->is_gpu ? ITEMS_ON_GPU : ITEMS_ON_CPU, count = UINT32_MAX / stride + 1;
    if (items > count) items = count > LAST_TALLIES ? count : LAST_TALLIES;
    workspace work = {.stride = stride,
                      .count = count,
                      .items = items,
                      .floats = allocate_on_device(items * sizeof(float)),
                      .results = allocate_on_device(items * sizeof(float)),
                      .doubles = allocate_on_device(items * sizeof(double)),
                      .references = allocate_on_device(items * sizeof(double)),
                      .tallies = allocate_on_device(items * sizeof(tally))};
    tally worst = tally_of(f, &work);
    void *blocks[] = {work.floats, work.results, work.doubles, work.references, work.tallies};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) hd_free(queue, blocks[i]);
    double x = (encoding){.bits = (uint32_t)worst}.value;
    return (worst_case){(encoding){.bits = worst >> 32}.value, {{isnan(x) ? NAN : x}}};
}
