// Matrix products, and the LU of many small matrices, by cuBLAS.
#include "array/libraries/nvidia.h"
#include "array/libraries/nvidia_api.h"

HD_FOR_CUBLAS_FUNCTIONS(HD_DECLARE_FUNCTION)
HD_FOR_CUBLAS_ROUTINES(HD_DECLARE_ROUTINE)

static bool prepare(nvidia_gpu *gpu) {
    if (gpu && !gpu->cublas && cublasCreate_v2(&gpu->cublas) != 0) gpu->cublas = NULL;
    return gpu && gpu->cublas && cublasSetStream_v2(gpu->cublas, gpu->stream) == 0;
}

static bool bind(void *handle, hd_queue *queue, char version[VERSION_BYTES]) {
    const char *prefix = "cublas";
    bool is_whole =
        hd_describe_nvidia(handle, "cublasGetProperty", "cuBLAS", version) HD_FOR_CUBLAS_FUNCTIONS(HD_FIND_FUNCTION);
    for (int precision = 0; precision < PRECISIONS; precision++)
        is_whole = is_whole HD_FOR_CUBLAS_ROUTINES(HD_FIND_ROUTINE);
    ENTERED_GPU *gpu = is_whole ? hd_enter_nvidia(queue) : NULL;
    return prepare(gpu);
}

const char *hd_cublas_for(hd_queue *queue) {
    static const library_file files[] = {
        {"libcublas.so.13", "nvidia/cu13/lib"}, {"libcublas.so.12", "nvidia/cublas/lib"}, {0}};
    static outside_library library = {"cublas", files, bind, .lock = PTHREAD_MUTEX_INITIALIZER};
    return hd_is_nvidia(queue) ? hd_load_library(&library, queue) : NULL;
}

static int form_of(blas_matrix x) { return x.is_transposed ? NVIDIA_TRANSPOSED : NVIDIA_PLAIN; }

bool hd_cublas_multiply(hd_queue *queue, const blas_product *job) {
    ENTERED_GPU *gpu = hd_enter_nvidia(queue);
    if (!prepare(gpu)) return false;
    _Alignas(16) any_element one = hd_convert_value(&(double){1}, HD_FLOAT64, job->dtype), zero = {0};
    blas_matrix a = job->left, b = job->right;
    int precision = hd_precision_of(job->dtype), m = (int)job->rows, n = (int)job->columns, k = (int)job->depth;
    if (job->count == 1)
        return gemm_v2[precision](gpu->cublas, form_of(a), form_of(b), m, n, k, &one, a.data, (int)a.leading, b.data,
                                  (int)b.leading, &zero, job->out, m) == 0;
    return a.batch_stride >= 0 && b.batch_stride >= 0 &&
           gemmStridedBatched[precision](gpu->cublas, form_of(a), form_of(b), m, n, k, &one, a.data, (int)a.leading,
                                         a.batch_stride, b.data, (int)b.leading, b.batch_stride, &zero, job->out, m,
                                         job->rows * job->columns, (int)job->count) == 0;
}

bool hd_cublas_factor_each(nvidia_gpu *gpu, const factor_job *job, void *matrices) {
    int n = (int)job->rows;
    return prepare(gpu) && getrfBatched[hd_precision_of(job->a->dtype)](gpu->cublas, n, matrices, n, job->values->data,
                                                                        job->failures->data, (int)job->count) == 0;
}

bool hd_cublas_solve_each(nvidia_gpu *gpu, const factor_job *job, void *matrices, void *sides) {
    int n = (int)job->rows, bad_argument = 0;
    return getrsBatched[hd_precision_of(job->a->dtype)](gpu->cublas, NVIDIA_PLAIN, n, (int)job->width, matrices, n,
                                                        job->values->data, sides, n, &bad_argument,
                                                        (int)job->count) == 0 &&
           !bad_argument;
}
