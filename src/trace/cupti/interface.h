// The part of CUPTI that Heddle uses, declared here so that no SDK is needed to build. tests/trace/cupti_agreement.c
// compares it with the toolkit's headers.
#pragma once

#include "runtime/parameters.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// X(name without "CUPTI_", value)
#define HD_CUPTI_CONSTANTS(X)                       \
    X(SUCCESS, 0)                                   \
    X(ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED, 39) \
    X(CB_DOMAIN_DRIVER_API, 1)                      \
    X(API_ENTER, 0)                                 \
    X(API_EXIT, 1)                                  \
    X(ACTIVITY_FLAG_FLUSH_FORCED, 1)                \
    X(ACTIVITY_KIND_MEMCPY, 1)                      \
    X(ACTIVITY_KIND_MEMSET, 2)                      \
    X(ACTIVITY_KIND_CONCURRENT_KERNEL, 10)          \
    X(ACTIVITY_KIND_MEMCPY2, 22)                    \
    X(ACTIVITY_KIND_MEMORY2, 49)                    \
    X(ACTIVITY_MEMORY_KIND_UNKNOWN, 0)              \
    X(ACTIVITY_MEMORY_KIND_PAGEABLE, 1)             \
    X(ACTIVITY_MEMORY_KIND_PINNED, 2)               \
    X(ACTIVITY_MEMORY_KIND_DEVICE, 3)               \
    X(ACTIVITY_MEMORY_KIND_MANAGED, 5)              \
    X(ACTIVITY_MEMORY_KIND_MANAGED_STATIC, 7)       \
    X(ACTIVITY_MEMORY_OPERATION_TYPE_ALLOCATION, 1) \
    X(ACTIVITY_MEMORY_OPERATION_TYPE_RELEASE, 2)

#define HD_CUPTI_ENUMERATOR(name, value) HD_CUPTI_##name = (value),
enum { HD_CUPTI_CONSTANTS(HD_CUPTI_ENUMERATOR) };

// Each release adds fields to its records. These are how they begin from CUDA 11.0, whose CUPTI has version 13, up to
// CUDA 13, where the numbering changed.
static inline bool hd_cupti_records_are_known(uint32_t version) { return version >= 13 && version < 140000; }

typedef struct {
    uint32_t kind, unused[3];
    uint64_t start, end, completed;
    uint32_t device, context, stream;
    int32_t groups[3], group[3];
    uint32_t memory[4], correlation;
    int64_t grid;
    const char *name;
} hd_cupti_kernel;

// A copy or a memset.
typedef struct {
    uint32_t kind;
    uint8_t direction, from_kind, to_kind, flags; // of a copy
    uint64_t bytes, start, end;
    uint32_t device, context, stream, correlation;
} hd_cupti_transfer;

// Between two GPUs, the correlation stands later.
typedef struct {
    hd_cupti_transfer transfer;
    uint32_t peers[3], correlation;
} hd_cupti_peer_copy;

typedef struct {
    uint32_t kind, operation, memory_kind, correlation;
    uint64_t address, bytes, time, caller;
    uint32_t process, device;
} hd_cupti_allocation;

typedef struct {
    uint32_t site;
    const char *name;
    const void *parameters;
    const int *result;
    const char *symbol;
    void *context;
    uint32_t context_number;
    uint64_t *kept;
    uint32_t correlation;
} hd_cupti_call;

typedef void hd_cupti_callback(void *user, uint32_t domain, uint32_t id, const void *data);
typedef void hd_cupti_buffer_request(uint8_t **buffer, size_t *bytes, size_t *most_records);
typedef void hd_cupti_buffer_return(void *context, uint32_t stream, uint8_t *buffer, size_t bytes, size_t used_bytes);

// X(name, parameters). Each gives a result code.
// clang-format off
#define HD_CUPTI_FUNCTIONS(X)                                                                                      \
    X(cuptiGetVersion, ((uint32_t *, version)))                                                                    \
    X(cuptiGetResultString, ((int, result), (const char **, text)))                                                \
    X(cuptiGetTimestamp, ((uint64_t *, time)))                                                                     \
    X(cuptiSubscribe, ((void **, subscriber), (hd_cupti_callback *, callback), (void *, user)))                    \
    X(cuptiGetCallbackName, ((uint32_t, domain), (uint32_t, id), (const char **, name)))                           \
    X(cuptiEnableCallback, ((uint32_t, is_on), (void *, subscriber), (uint32_t, domain), (uint32_t, id)))          \
    X(cuptiActivityRegisterCallbacks, ((hd_cupti_buffer_request *, request), (hd_cupti_buffer_return *, give)))    \
    X(cuptiActivityEnable, ((uint32_t, kind)))                                                                     \
    X(cuptiActivityGetNextRecord, ((uint8_t *, buffer), (size_t, used_bytes), (const void **, record)))            \
    X(cuptiActivityGetNumDroppedRecords, ((void *, context), (uint32_t, stream), (size_t *, count)))               \
    X(cuptiActivityFlushAll, ((uint32_t, flags)))
// clang-format on

#define HD_CUPTI_SLOT(name, parameters) int(*name) HD_PARAMETERS parameters;
typedef struct {
    HD_CUPTI_FUNCTIONS(HD_CUPTI_SLOT)
} hd_cupti_library;
