// What the ways of sorting have in common. Their kernels are built for each width of key, and take its kind as data.
#pragma once

#include "algorithm/arguments.h"
#include "runtime/arithmetic.h"

#define INLINE static inline __attribute__((always_inline, unused))

// A kernel is empty on the devices that never run it.
#if HD_ARCH_CPU
enum { ON_CPU = true };
#else
enum { ON_CPU = false };
#endif

typedef struct {
    uint64_t sign;     // the sign's bit, or 0 if keys have none
    uint64_t infinity; // its bits, or 0 for integers
} key_kind;

// The key's ordinal: an unsigned number of its width that is in the keys' order. Both zeros get one, and all NaNs the
// greatest.
#define DEFINE_ORDINAL(bits)                                                              \
    INLINE uint##bits##_t ordinal_##bits(uint##bits##_t key, key_kind kind) {             \
        uint##bits##_t sign = (uint##bits##_t)1 << ((bits) - 1), size = key & (sign - 1); \
        if (!kind.infinity) return key ^ (uint##bits##_t)kind.sign;                       \
        if (size > (uint##bits##_t)kind.infinity) return UINT##bits##_MAX;                \
        return key & sign ? sign - size : sign + size;                                    \
    }
DEFINE_ORDINAL(8)
DEFINE_ORDINAL(16)
DEFINE_ORDINAL(32)
DEFINE_ORDINAL(64)

typedef struct {
    void *keys, *values;
} sort_arrays;

// The data is sorted in `home`. Values have 0, 4 or 8 bytes, and are aligned.
typedef struct {
    sort_arrays home, spare;
    size_t count;
    key_kind kind;
    unsigned key_bytes, value_bytes;
} sort_job;

INLINE uint64_t load_value(const void *values, unsigned bytes, size_t i) {
    if (bytes == 8) return ((const uint64_t *)values)[i];
    return bytes ? ((const uint32_t *)values)[i] : 0;
}

INLINE void store_value(void *values, unsigned bytes, size_t i, uint64_t value) {
    if (bytes == 8) ((uint64_t *)values)[i] = value;
    if (bytes == 4) ((uint32_t *)values)[i] = (uint32_t)value;
}

typedef struct {
    size_t (*table_bytes)(const hd_device_info *device,
                          const sort_job *job); // NULL if it needs no tables and no spare arrays
    hd_status (*run)(hd_queue *queue, const sort_job *job, void *tables);
} sort_method;

enum { ONE_GROUP_KEYS = 2048 };

extern const sort_method hd_sort_in_one_group; // up to ONE_GROUP_KEYS
extern const sort_method hd_sort_by_sweeps;    // NVIDIA
extern const sort_method hd_sort_by_chunks;    // other GPUs, and OpenCL
extern const sort_method hd_sort_by_buckets;   // the CPU

// On the CPU. The job is the first row's, and its spare arrays have a row for each item.
hd_status hd_sort_rows_serially(hd_queue *queue, const sort_job *job, size_t rows, size_t items);

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
