// Fourier transforms by cuFFT. Its plans are kept, and its workspace comes from the queue's pool.
#include "array/libraries/nvidia.h"
#include "array/libraries/nvidia_api.h"

HD_FOR_CUFFT_FUNCTIONS(HD_DECLARE_FUNCTION)

static bool make_plan(fourier_plan *plan) {
    fourier_layout of = plan->of;
    if (cufftCreate(&plan->handle) != 0) return false;
    // Without extents, the transforms are packed one after another. With them, they are interleaved.
    long long *extents = of.stride > 1 ? of.lengths : NULL;
    if (cufftSetAutoAllocation(plan->handle, 0) == 0 &&
        cufftMakePlanMany64(plan->handle, (int)of.rank, of.lengths, extents, of.stride, 1, extents, of.stride, 1,
                            (int)of.type, of.batch, &plan->work_bytes) == 0)
        return true;
    cufftDestroy(plan->handle);
    return false;
}

static bool bind(void *handle, hd_queue *queue, char version[VERSION_BYTES]) {
    bool is_whole =
        hd_describe_nvidia(handle, "cufftGetProperty", "cuFFT", version) HD_FOR_CUFFT_FUNCTIONS(HD_FIND_FUNCTION);
    ENTERED_GPU *gpu = is_whole ? hd_enter_nvidia(queue) : NULL;
    fourier_plan trial = {.of = {NVIDIA_FFT_C2C, .rank = 1, .lengths = {16}, .stride = 1, .batch = 1}};
    return gpu && make_plan(&trial) && cufftDestroy(trial.handle) == 0;
}

const char *hd_cufft_for(hd_queue *queue) {
    static const library_file files[] = {
        {"libcufft.so.12", "nvidia/cu13/lib"}, {"libcufft.so.11", "nvidia/cufft/lib"}, {0}};
    static outside_library library = {"cufft", files, bind, .lock = PTHREAD_MUTEX_INITIALIZER};
    return hd_is_nvidia(queue) ? hd_load_library(&library, queue) : NULL;
}

static const fourier_plan *find_plan(nvidia_gpu *gpu, const fourier_layout *of) {
    int place = 0;
    while (place < KEPT_PLANS && memcmp(&gpu->plans[place].of, of, sizeof *of) != 0) place++;
    fourier_plan plan = place < KEPT_PLANS ? gpu->plans[place] : (fourier_plan){.of = *of};
    if (place == KEPT_PLANS) {
        if (!make_plan(&plan)) return NULL;
        if (gpu->plans[--place].of.rank) cufftDestroy(gpu->plans[place].handle);
    }
    memmove(gpu->plans + 1, gpu->plans, (size_t)place * sizeof plan);
    gpu->plans[0] = plan;
    return gpu->plans;
}

static outcome execute(const fourier_layout *of, const hd_array *out, const hd_array *x, int direction) {
    ENTERED_GPU *gpu = hd_enter_nvidia(x->queue);
    const fourier_plan *plan = gpu ? find_plan(gpu, of) : NULL;
    if (!plan) return DECLINED;
    HAS_TEMPORARIES;
    const hd_array *work =
        TEMPORARY(hd_empty_list((home){x->queue, HD_DEVICE}, HD_UINT8, (int64_t)plan->work_bytes + 1));
    if (!work) return FAILED;
    return cufftSetStream(plan->handle, gpu->stream) == 0 && cufftSetWorkArea(plan->handle, work->data) == 0 &&
                   cufftXtExec(plan->handle, x->data, out->data, direction) == 0
               ? DONE
               : DECLINED;
}

// cuFFT overwrites a spectrum, and its result is not defined unless that is real where it must be.
static hd_array *real_spectrum_copy(const hd_array *x, int64_t length) {
    hd_array *copy = hd_array_copy_to(x, x->queue, HD_DEVICE);
    return hd_result_if(copy, copy && hd_clear_imaginary_parts(copy, x->rank - 1, 0) &&
                                  (length % 2 || hd_clear_imaginary_parts(copy, x->rank - 1, length / 2)));
}

static bool rescale(const hd_array *x, double scale) {
    if (scale == 1) return true;
    HAS_TEMPORARIES;
    hd_dtype real = hd_real_dtype(x->dtype);
    layout parts = {.rank = 1, .shape = {x->size * (real == x->dtype ? 1 : 2)}, .strides = {1}};
    const hd_array *factor = TEMPORARY(hd_as_dtype(TEMPORARY(hd_array_constant(HD_FLOAT64, &scale)), real));
    return hd_array_update(HD_OP_MULTIPLY, TEMPORARY(hd_view_as(x, real, &parts)), factor) == HD_OK;
}

outcome hd_cufft_transform(hd_array **out, fourier_kind kind, const hd_array *x, int first, int count,
                           const int64_t *lengths, double scale) {
    static const int types[] = {NVIDIA_FFT_C2C, NVIDIA_FFT_C2C, NVIDIA_FFT_R2C, NVIDIA_FFT_C2R};
    if (!hd_cufft_for(x->queue)) return DECLINED;
    fourier_layout of = {types[kind] + (hd_real_dtype(x->dtype) == HD_FLOAT64 ? NVIDIA_FFT_DOUBLE : 0), .rank = count,
                         .stride = 1, .batch = 1};
    for (int d = 0; d < first; d++) of.batch *= x->shape[d];
    for (int d = 0; d < count; d++) of.lengths[d] = lengths[d];
    for (int d = first + count; d < x->rank; d++) of.stride *= x->shape[d];
    if (of.stride > 1 && of.batch > 1) return DECLINED; // it has no such layout, and Heddle's kernels need no copy
    of.batch *= of.stride;

    HAS_TEMPORARIES;
    const hd_array *result = TEMPORARY(hd_empty_spectrum(kind, x, first, lengths[0]));
    if (kind == FOURIER_TO_REAL) x = TEMPORARY(real_spectrum_copy(x, lengths[0]));
    if (!result || !x) return FAILED;
    outcome went = execute(
        &of, result, x, kind == FOURIER_FORWARD || kind == FOURIER_FROM_REAL ? NVIDIA_FFT_FORWARD : NVIDIA_FFT_INVERSE);
    if (went != DONE) return went;
    *out = rescale(result, scale) ? hd_array_retain(result) : NULL;
    return *out ? DONE : FAILED;
}
