// What the stand-ins for NVIDIA's and AMD's libraries share. They hold their caller to the documented rules, and put
// off all queued work until something waits for it, so that a missing wait shows every time.
//
// STAND_IN_FAIL  "call:result[:n]": that call fails, or only its n-th does. "any" counts all calls
// STAND_IN_LOG   if set, loads, launches, unloads, and at exit the objects that are left, are written to stderr
#pragma once

#include "runtime/backends/twin/driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#ifdef STAND_IN_FOR_HIP
#define VENDORS_NAME(cuda, suffix, hip) #hip
#else
#define VENDORS_NAME(cuda, suffix, hip) #cuda suffix
#endif

// A twin call is defined as twin_SLOT, and exported under the vendor's name.
#define EXPORTED __attribute__((visibility("default")))
#define DECLARE_TWIN(slot, cuda, suffix, hip, is_required, parameters) \
    EXPORTED int twin_##slot HD_PARAMETERS parameters __asm__(VENDORS_NAME(cuda, suffix, hip));
HD_TWIN_FUNCTIONS(DECLARE_TWIN)

// Results that have one number in both interfaces.
enum { INVALID_VALUE = 1, NOT_INITIALIZED = 3, INVALID_CONTEXT = 201, INVALID_HANDLE = 400, NOT_FOUND = 500 };

enum { MOST_GPUS = 8, NO_GPU = -1 };
#define MEMORY_BYTES ((size_t)2 << 30)

#define ON_HEAP(value) memcpy(malloc(sizeof(value)), &(value), sizeof(value))

// Each vendor's part defines these, and the twin calls that depend on its GPUs or its images.
extern const bool hides_device_memory; // from the host, which then faults on it
int read_gpus(void);                   // from the environment; gives their number
int current_gpu(void);                 // of this thread, or NO_GPU
bool migrates_memory(int gpu);
int check_grid(const hd_twin_grid *launch); // gives the result that refuses it, or 0
size_t parameter_bytes(const hd_twin_grid *launch);
int enqueue_grid(const hd_twin_grid *launch);

// calls.c

extern int gpu_count;
extern _Thread_local int last_failure;

// Every failing call returns through this, since HIP remembers the result.
static inline int refuse(int result) { return last_failure = result; }

const char *setting(const char *name, const char *otherwise);

#define LOG(...) (getenv("STAND_IN_LOG") ? (void)fprintf(stderr, "stand-in: " __VA_ARGS__) : (void)0)

// Takes the one lock, and gives the result if the call is to fail.
int begin_call(const char *function, bool needs_gpu);
void end_call(const int *failure);

#define ENTER_IF(needs_gpu)                                                                 \
    __attribute__((cleanup(end_call))) const int failure = begin_call(__func__, needs_gpu); \
    if (failure) return refuse(failure)
#define ENTER() ENTER_IF(false)
#define ENTER_GPU() ENTER_IF(true)

#define ANSWER(out, value) \
    ENTER();               \
    *(out) = (value);      \
    return 0

// memory.c

typedef enum { ON_DEVICE, MANAGED, PINNED, REGISTERED } allocation_kind;

typedef struct allocation {
    char *start, *contents; // they differ where the memory is hidden
    size_t bytes;
    allocation_kind kind;
    int gpu;
    LIST_ENTRY(allocation) link;
} allocation;

// NULL if no live allocation holds the address.
allocation *find_allocation(const void *address);

// streams.c

int gpu_of_stream(const void *stream);
static inline bool is_here(const void *stream) { return gpu_of_stream(stream) == current_gpu(); }

// `data` is from malloc, and is freed after the work. A result other than 0 is a fault, which every later wait gives.
int enqueue(int (*run)(void *data), void *data);
int enqueue_copy(void *to, const void *from, size_t bytes, void *stream);
bool has_queued_work(void);
int finish_work(void);

// graphs.c

int add_launch_node(void **out, void *graph, void *const *after, size_t count, const hd_twin_grid *grid);
int add_copy_node(void **out, void *graph, void *const *after, size_t count, void *to, const void *from, size_t bytes);
