// Loads AMD code objects as ROCm would, and interprets those for gfx942. It is not thread-safe.
//
// It knows nothing of time, caches, wait counts or hazards: each instruction finishes before the next begins.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct code_object code_object;
typedef struct kernel kernel;

// Why the last of these calls failed.
const char *emulator_complaint(void);

// `image` must outlive the result, which is NULL if the image is malformed.
code_object *code_object_load(const void *image);
void code_object_free(code_object *object);

unsigned code_object_version(const code_object *object);

// `device` is such as "gfx942:sramecc+:xnack-".
bool code_object_fits(const code_object *object, const char *device);

// NULL if there is none, if its descriptor and its metadata disagree, or if it holds an unknown instruction.
const kernel *kernel_find(code_object *object, const char *name);

uint64_t kernel_most_threads(const kernel *of);
uint64_t kernel_local_bytes(const kernel *of);

typedef struct {
    uint64_t start, bytes;
    char *contents;
    bool is_writable;
} region;

typedef struct {
    uint32_t groups[3], group[3];
    uint32_t extra_local_bytes;
    int gpu;
    region (*find_region)(int gpu, uint64_t address); // empty if the GPU cannot reach that address
} dispatch_shape;

typedef struct dispatch dispatch;

// Copies the arguments. The result is for free(), and is NULL if the runtime would refuse the launch.
dispatch *dispatch_prepare(const kernel *of, dispatch_shape shape, void *const *parameters);

typedef enum { RAN_TO_END, STRAY_ADDRESS, OTHER_FAULT } outcome;
outcome dispatch_run(dispatch *prepared);
