// What cuBLAS, cuSOLVER and cuFFT share: a GPU's context, their handles, and the turn to use them.
#pragma once

#include "array/libraries/loader.h"

enum { KEPT_PLANS = 16 };

typedef struct {
    long long type, rank, lengths[CUFFT_MOST_AXES], stride, batch;
} fourier_layout;

typedef struct {
    fourier_layout of; // with a rank of 0 if there is no plan
    int handle;
    size_t work_bytes;
} fourier_plan;

// It lasts as long as the process does.
typedef struct nvidia_gpu {
    struct nvidia_gpu *next;
    const hd_device_info *device;
    pthread_mutex_t lock;

    void *stream; // of the queue whose turn it is

    void *cublas, *cusolver, *eigh_options, *svd_options;
    fourier_plan plans[KEPT_PLANS]; // the last used first
} nvidia_gpu;

static inline bool hd_is_nvidia(hd_queue *queue) { return strcmp(hd_queue_device(queue)->backend, "cuda") == 0; }

// Takes the GPU's lock, and makes its context the thread's. NULL, with no error, if that cannot be done.
nvidia_gpu *hd_enter_nvidia(hd_queue *queue);
void hd_leave_nvidia(nvidia_gpu **gpu);
#define ENTERED_GPU __attribute__((cleanup(hd_leave_nvidia))) nvidia_gpu

// Spells the version, from a function such as cublasGetProperty.
bool hd_describe_nvidia(void *handle, const char *function, const char *name, char version[VERSION_BYTES]);

// These have the GPU's cuBLAS work on its stream, and take an array of each matrix's address. cublas.c
bool hd_cublas_factor_each(nvidia_gpu *gpu, const factor_job *job, void *matrices);
bool hd_cublas_solve_each(nvidia_gpu *gpu, const factor_job *job, void *matrices, void *sides);
