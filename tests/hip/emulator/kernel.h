#pragma once

#include "code_object.h"

// The 64 bytes from which the hardware starts a kernel's wavefronts.
typedef struct {
    uint32_t local_bytes, scratch_bytes, argument_bytes, reserved_1;
    int64_t entry_offset;
    uint32_t reserved_2[5];

    uint32_t accumulator_offset : 6, : 26;
    uint32_t vgpr_blocks : 6, sgpr_blocks : 4, : 2, rounding : 4, denormals : 4, : 1, clamps_nan : 1, : 1, is_ieee : 1,
        : 8;
    uint32_t has_scratch : 1, user_sgpr_count : 5, : 1, group_ids : 3, has_group_info : 1, last_item_id : 2, : 19;

    uint16_t user_sgprs : 7, : 3, is_wave32 : 1, has_dynamic_stack : 1, : 4;
    uint16_t preloaded_arguments;
    uint32_t reserved_3;
} kernel_descriptor;
_Static_assert(sizeof(kernel_descriptor) == 64, "as the hardware reads it");

// The bits of `user_sgprs` that are supported. Each takes two registers, in this order.
enum { WANTS_PACKET = 1 << 1, WANTS_ARGUMENTS = 1 << 3, WANTS_DISPATCH_ID = 1 << 4 };

enum { MOST_LOCAL_BYTES = 65536 };

struct kernel {
    code_object *object;
    metadata notes;
    metadata_string name;
    kernel_descriptor descriptor;
    uint64_t entry;
    unsigned vgpr_count, agpr_count, sgpr_count; // that a wavefront gets
    kernel *next;
};
