// Cuts a transform into stages that fit a group's local memory, and launches them.
#include "array/fourier/portable.h"

enum {
    MOST_FACTORS_OF_LENGTH = 63,
    CPU_LONGEST_LINE = 2048,    // whose two buffers fill the local memory
    GPU_LOCAL_BYTES = 72 << 10, // so that a multiprocessor has several groups
    GPU_USUAL_ELEMENTS = 1024,  // of a group
    GPU_ADJACENT_BYTES = 64     // the least that is worth loading from one place
};

hd_array *hd_roots(const hd_array *like, int64_t count, int64_t step, int64_t period) {
    hd_array *roots = hd_empty_list(hd_home_of(like), like->dtype, count);
    return hd_result_if(roots, roots && hd_went_well(like->queue, hd_launch(like->queue, hd_range((size_t)count),
                                                                            hd_fourier_kernels(like)->roots,
                                                                            roots->data, step, period)));
}

bool hd_has_small_factors(int64_t length) {
    for (int factor = 2; factor <= LARGEST_RADIX && length > 1; factor++)
        while (length % factor == 0) length /= factor;
    return length == 1;
}

typedef struct {
    bool is_cpu;
    size_t element_bytes, most_elements, most_items;
} group_limits;

static size_t gpu_local_bytes(size_t elements, size_t element_bytes) {
    return 2 * (size_t)hd_with_gaps((uint32_t)elements) * element_bytes;
}

static bool find_limits(const hd_array *x, group_limits *out) {
    *out = (group_limits){hd_is_on_cpu(x), hd_dtype_bytes(hd_complex_dtype(x->dtype)), .most_elements = 4096,
                          .most_items = 1};
    if (out->is_cpu) return true;
    size_t bytes = 0;
    void (*kernel)(fourier_stage) = hd_fourier_kernels(x)->stage;
    if (!hd_went_well(x->queue, hd_kernel_query(x->queue, kernel, HD_QUERY_MAX_GROUP_SIZE, &out->most_items)) ||
        !hd_went_well(x->queue, hd_kernel_query(x->queue, kernel, HD_QUERY_MAX_WITH_LOCAL, &bytes)))
        return false;
    while (gpu_local_bytes(out->most_elements, out->element_bytes) > hd_min(bytes, GPU_LOCAL_BYTES))
        out->most_elements /= 2;
    return true;
}

static size_t cpu_lanes(const group_limits *limits) { return 2 * (size_t)CPU_VECTOR_BYTES / limits->element_bytes; }

static int64_t longest_line(const group_limits *limits, bool is_along_memory) {
    if (limits->is_cpu) return CPU_LONGEST_LINE;
    size_t lanes = is_along_memory ? 1 : GPU_ADJACENT_BYTES / limits->element_bytes;
    return (int64_t)hd_max(limits->most_elements / lanes, LARGEST_RADIX);
}

// Deals the prime factors out, from the greatest on, each to the shortest stage. Gives the longest.
static int64_t deal_factors(int64_t length, int count, int64_t *lengths) {
    int64_t primes[MOST_FACTORS_OF_LENGTH], longest = 1;
    int prime_count = 0;
    for (int factor = 2; length > 1; factor++)
        for (; length % factor == 0; length /= factor) primes[prime_count++] = factor;
    for (int s = 0; s < count; s++) lengths[s] = 1;
    while (prime_count) {
        int64_t *shortest = lengths;
        for (int s = 1; s < count; s++) shortest = lengths[s] < *shortest ? &lengths[s] : shortest;
        *shortest *= primes[--prime_count];
        longest = *shortest > longest ? *shortest : longest;
    }
    return longest;
}

static int plan_stages(const group_limits *limits, int64_t length, int64_t inner, int64_t lines, int64_t *lengths) {
    // A second stage gives lines to the lanes that would be idle.
    int count = limits->is_cpu && length > 256 && 2 * (size_t)lines <= cpu_lanes(limits) ? 2 : 1;
    while (deal_factors(length, count, lengths) > longest_line(limits, count == 1 && inner == 1)) count++;
    return count;
}

static uint32_t next_radix(uint32_t length) {
    if (length % 8 == 0 && length % 32 != 16) return 8;
    if (length % 4 == 0) return 4;
    uint32_t radix = 2;
    while (length % radix) radix++;
    return radix;
}

// A line is short enough for its passes to fit.
static uint64_t list_radices(uint32_t length) {
    return length == 1 ? 0 : list_radices(length / next_radix(length)) << 8 | next_radix(length);
}

static hd_shape plan_groups(const group_limits *limits, fourier_stage *job) {
    if (limits->is_cpu)
        return hd_with_local(hd_grid(hd_range(hd_divide_up((uint64_t)job->lines, cpu_lanes(limits))), hd_range(1)),
                             4 * (size_t)CPU_VECTOR_BYTES * job->length);
    size_t lanes = 1, items = 1, least_lanes = job->span == 1 ? 1 : GPU_ADJACENT_BYTES / limits->element_bytes;
    while ((lanes < least_lanes || lanes * job->length < GPU_USUAL_ELEMENTS) && 2 * lanes <= limits->most_items &&
           2 * lanes * job->length <= limits->most_elements)
        lanes *= 2, job->lane_bits++;
    while ((items < lanes || 8 * items < lanes * job->length) && 2 * items <= limits->most_items) items *= 2;
    return hd_with_local(hd_grid(hd_range(hd_divide_up((uint64_t)job->lines, lanes)), hd_range(items)),
                         gpu_local_bytes(lanes * job->length, limits->element_bytes));
}

// `period` is the length that this stage and the later ones have together.
static bool launch_stage(const group_limits *limits, const hd_array *out, fourier_stage job, int64_t period) {
    HAS_TEMPORARIES;
    const hd_array *roots = TEMPORARY(hd_roots(out, job.length, 1, job.length));
    if (!roots) return false;
    if (period > job.length) {
        job.fine_bits = (uint32_t)(64 - __builtin_clzll((uint64_t)period)) / 2;
        int64_t step = (int64_t)1 << job.fine_bits;
        const hd_array *fine = TEMPORARY(hd_roots(out, step, 1, period));
        const hd_array *coarse = TEMPORARY(hd_roots(out, (period - 1) / step + 1, step, period));
        if (!fine || !coarse) return false;
        job.fine = fine->data;
        job.coarse = coarse->data;
    }
    job.out = out->data;
    job.roots = roots->data;
    job.lines = out->size / job.length;
    job.span = job.stride * (period / job.length);
    job.radices = list_radices(job.length);
    job.by_length = hd_divisor(job.length);
    hd_shape groups = plan_groups(limits, &job);
    return hd_went_well(out->queue, hd_launch(out->queue, groups, hd_fourier_kernels(out)->stage, job));
}

hd_array *hd_transform_in_stages(const hd_array *x, int axis, unsigned how, double scale) {
    group_limits limits;
    if (!x || !find_limits(x, &limits)) return NULL;
    int64_t period = x->shape[axis], inner = 1, lengths[MOST_FACTORS_OF_LENGTH];
    for (int d = axis + 1; d < x->rank; d++) inner *= x->shape[d];
    int count = plan_stages(&limits, period, inner, x->size / period, lengths);

    hd_dtype dtype = hd_complex_dtype(x->dtype);
    // The inverse is the conjugate of the conjugate's transform.
    bool is_inverse = how & INVERSE;
    fourier_stage job = {.in = x->data,
                         .stride = inner,
                         .scales =
                             hd_convert_value((double[]){scale, is_inverse ? -scale : scale}, HD_COMPLEX128, dtype),
                         .conjugates_input = is_inverse,
                         .has_real_input = x->dtype != dtype};
    HAS_TEMPORARIES;
    const hd_array *out = how & MAY_OVERWRITE ? x : NULL, *buffers[] = {NULL, out};
    for (int s = 0; s < count && (!s || period > 1); s++) {
        // The last stage stores just where it loads.
        if (!out || period > lengths[s]) {
            if (!buffers[s % 2]) buffers[s % 2] = TEMPORARY(hd_empty_as(hd_home_of(x), dtype, x->rank, x->shape, NULL));
            out = buffers[s % 2];
        }
        job.length = (uint32_t)lengths[s];
        if (!out || !launch_stage(&limits, out, job, period)) return NULL;
        job.in = out->data;
        job.conjugates_input = job.has_real_input = false;
        job.stride *= lengths[s];
        period /= lengths[s];
    }
    return hd_array_retain(out);
}
