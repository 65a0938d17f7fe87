// Where CUPTI's headers are found, this compiles only if our declarations agree with them.
#include "stand_in_calls.h"
#include "trace/cupti/interface.h"

#include <cupti_activity.h>
#include <cupti_callbacks.h>
#include <cupti_driver_cbid.h>
#include <cupti_version.h>

#define SAME_CONSTANT(name, value) _Static_assert(CUPTI_##name == (value), #name);
HD_CUPTI_CONSTANTS(SAME_CONSTANT)
#define SAME_NUMBER(name, value) _Static_assert(CUPTI_DRIVER_TRACE_CBID_##name == (value), #name);
WATCHED_CALLS(SAME_NUMBER)

#define SAME_PLACE(ours, our_field, theirs, their_field) \
    _Static_assert(offsetof(ours, our_field) == offsetof(theirs, their_field), #theirs " " #their_field);

#define IN_CALL(ours, theirs) SAME_PLACE(hd_cupti_call, ours, CUpti_CallbackData, theirs)
IN_CALL(name, functionName)
IN_CALL(parameters, functionParams)
IN_CALL(result, functionReturnValue)
IN_CALL(symbol, symbolName)
IN_CALL(correlation, correlationId)

#define SAME_WORK(ours, theirs)                \
    SAME_PLACE(ours, start, theirs, start)     \
    SAME_PLACE(ours, end, theirs, end)         \
    SAME_PLACE(ours, device, theirs, deviceId) \
    SAME_PLACE(ours, stream, theirs, streamId)
#define SAME_KERNEL(theirs)                                         \
    SAME_WORK(hd_cupti_kernel, theirs)                              \
    SAME_PLACE(hd_cupti_kernel, groups, theirs, gridX)              \
    SAME_PLACE(hd_cupti_kernel, group, theirs, blockX)              \
    SAME_PLACE(hd_cupti_kernel, correlation, theirs, correlationId) \
    SAME_PLACE(hd_cupti_kernel, name, theirs, name)
#define SAME_TRANSFER(ours, theirs)                     \
    SAME_WORK(hd_cupti_transfer, theirs)                \
    SAME_PLACE(hd_cupti_transfer, bytes, theirs, bytes) \
    SAME_PLACE(ours, correlation, theirs, correlationId)
#define SAME_COPY(ours, theirs)                               \
    SAME_TRANSFER(ours, theirs)                               \
    SAME_PLACE(hd_cupti_transfer, from_kind, theirs, srcKind) \
    SAME_PLACE(hd_cupti_transfer, to_kind, theirs, dstKind)
#define SAME_ALLOCATION(theirs)                                             \
    SAME_PLACE(hd_cupti_allocation, operation, theirs, memoryOperationType) \
    SAME_PLACE(hd_cupti_allocation, memory_kind, theirs, memoryKind)        \
    SAME_PLACE(hd_cupti_allocation, address, theirs, address)               \
    SAME_PLACE(hd_cupti_allocation, bytes, theirs, bytes)                   \
    SAME_PLACE(hd_cupti_allocation, time, theirs, timestamp)                \
    SAME_PLACE(hd_cupti_allocation, device, theirs, deviceId)

// The headers keep each earlier version of a record.
SAME_KERNEL(CUpti_ActivityKernel4)
SAME_KERNEL(CUpti_ActivityKernel5)
SAME_COPY(hd_cupti_transfer, CUpti_ActivityMemcpy3)
SAME_COPY(hd_cupti_peer_copy, CUpti_ActivityMemcpyPtoP2)
SAME_TRANSFER(hd_cupti_transfer, CUpti_ActivityMemset2)
SAME_ALLOCATION(CUpti_ActivityMemory2)
#if CUPTI_API_VERSION >= 130000
SAME_KERNEL(CUpti_ActivityKernel9)
SAME_KERNEL(CUpti_ActivityKernel10)
SAME_COPY(hd_cupti_transfer, CUpti_ActivityMemcpy6)
SAME_COPY(hd_cupti_peer_copy, CUpti_ActivityMemcpyPtoP4)
SAME_TRANSFER(hd_cupti_transfer, CUpti_ActivityMemset4)
SAME_ALLOCATION(CUpti_ActivityMemory4)
#endif

int main(void) { return !hd_cupti_records_are_known(CUPTI_API_VERSION); }
