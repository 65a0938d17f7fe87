#include "array/libraries/nvidia.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static int (*push_context)(void *context), (*pop_context)(void **context);

static void find_driver(void) {
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (driver && hd_find_function(driver, &pop_context, "cuCtxPopCurrent_v2"))
        hd_find_function(driver, &push_context, "cuCtxPushCurrent_v2");
}

static nvidia_gpu *find_gpu(const hd_device_info *device) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static nvidia_gpu *all;
    pthread_mutex_lock(&lock);
    if (!all) find_driver();
    nvidia_gpu *gpu = all;
    while (gpu && gpu->device != device) gpu = gpu->next;
    if (!gpu && push_context) {
        gpu = malloc(sizeof *gpu);
        if (gpu) *gpu = (nvidia_gpu){all, device, .lock = PTHREAD_MUTEX_INITIALIZER}, all = gpu;
    }
    pthread_mutex_unlock(&lock);
    return gpu;
}

nvidia_gpu *hd_enter_nvidia(hd_queue *queue) {
    hd_native native;
    nvidia_gpu *gpu = hd_queue_native(queue, &native) == HD_OK ? find_gpu(hd_queue_device(queue)) : NULL;
    if (!gpu || push_context(native.context) != 0) return NULL;
    pthread_mutex_lock(&gpu->lock);
    gpu->stream = native.stream;
    return gpu;
}

void hd_leave_nvidia(nvidia_gpu **gpu) {
    if (!*gpu) return;
    pthread_mutex_unlock(&(*gpu)->lock);
    pop_context(&(void *){NULL});
}

bool hd_describe_nvidia(void *handle, const char *function, const char *name, char version[VERSION_BYTES]) {
    int (*get_property)(int which, int *value), parts[3];
    if (!hd_find_function(handle, &get_property, "%s", function)) return false;
    for (int i = 0; i < 3; i++)
        if (get_property(i, &parts[i]) != 0) return false;
    snprintf(version, VERSION_BYTES, "%s %d.%d.%d", name, parts[0], parts[1], parts[2]);
    return true;
}
