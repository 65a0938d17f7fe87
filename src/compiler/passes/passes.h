// The passes that all targets share. Each has a file of its own; lower/main.c gives their order.
#pragma once

#include "compiler/ir/ir.h"
#include "image/container.h"

// Where one parameter of the IR function lies among the launch block's arguments. The host's calling convention may
// have split a C parameter into two of these, or turned it into a pointer to a copy.
typedef struct {
    uint32_t offset;
    uint32_t copy_bytes, copy_alignment; // 0 unless it is such a pointer
} argument_slot;

typedef struct reduction reduction; // see reductions.h

typedef struct {
    LLVMValueRef function; // as the user wrote it, until make_items
    const char *place;
    hd_signature signature;
    argument_slot *slots;

    // void item(const hd_launch_block *, i64 x, i64 y, i64 z): one work-item. Targets build entry points around it.
    // In a kernel that uses groups, the three indices are the item's within its group.
    LLVMValueRef item;
    uint32_t uses, group_limit; // as in hd_kernel_traits

    LIST(reduction) reductions;
    uint32_t small_bytes, record_bytes, record_alignment;
    bool is_chunked;                  // it has reductions, and no groups of its own
    uint32_t pack_items, least_chunk; // as in hd_kernel_traits
} kernel;
typedef LIST(kernel) kernel_list;

enum { ITEM_BLOCK, ITEM_X, ITEM_Y, ITEM_Z, ITEM_PARAMETERS };
enum { ITEM_PARTS = ITEM_PARAMETERS, ITEM_ARRAYS, REDUCING_ITEM_PARAMETERS }; // until lower_reductions

static inline bool uses_groups(const kernel *of) { return of->uses & HD_USES_GROUPS; }

static inline bool has_large_arrays(const kernel *of) { return of->record_bytes > of->small_bytes; }

// Every pass.
bool is_marked_kernel(LLVMValueRef function);
kernel_list find_kernels(LLVMModuleRef module); // sorted by name, with signatures

// The host's pass.
#define KERNEL_RECORDS "heddle.kernels"
#define KERNEL_STUBS "heddle.stubs"
void check_launches(LLVMModuleRef module, kernel_list kernels);
void make_stubs(LLVMModuleRef module, kernel_list kernels);

// A kernel pass.
void isolate_kernels(LLVMModuleRef module, kernel_list kernels);
void prepare_items(LLVMModuleRef module, kernel_list kernels, const char *library_path,
                   hd_target target); // runs those below
void neutralize(LLVMModuleRef module);
void convert_to_bits_through_integers(LLVMModuleRef module);
LLVMValueRef begin_item(LLVMModuleRef module, const kernel *of, unsigned parameter_count);
void make_items(LLVMModuleRef module, kernel_list kernels);
void resolve_markers(LLVMModuleRef module, kernel_list kernels);

// Whether it is one of the functions in markers.h. They have meaning only in an item, so their callers are inlined.
bool is_marker(LLVMValueRef function);
void prepare_markers(LLVMModuleRef module, kernel_list kernels);
LLVMValueRef call_marker(const char *name, LLVMTypeRef result, LLVMValueRef *arguments, unsigned count);

// Those that all targets share: with the plain entry point's name, and no wide one.
hd_kernel_traits common_traits(const kernel *of);

// For targets whose data layout or address spaces differ from the host's.
void inline_everything(LLVMModuleRef module, kernel_list kernels);
void flatten_layout(LLVMModuleRef module);
void flatten_global(LLVMValueRef global); // a constant one, into a packed struct of bytes and addresses

// The symbol of a kernel's entry point: only characters that every target allows.
const char *entry_name(const kernel *of, hd_entry_kind kind);

// For when a target has built its entry points: the item is inlined into them, and goes.
void release_item(const kernel *of);

// Tells the optimiser that nothing changes a function's launch block while it runs.
void mark_block_parameter(LLVMValueRef function, const kernel *of);
uint32_t block_bytes(const kernel *of);
LLVMValueRef load_range_size(LLVMValueRef block, unsigned dimension);
LLVMValueRef load_item_range(const kernel *of, LLVMValueRef block, unsigned dimension); // as the program gave it
uint32_t plan_offset(const kernel *of); // of its hd_reduction_plan, in the block
LLVMValueRef load_grid_origin(LLVMValueRef block, unsigned dimension);
LLVMValueRef load_grid_extent(LLVMValueRef block, unsigned dimension); // an i32

// The last step on the host's module, which has the CPU's entry points linked in.
void embed_container(LLVMModuleRef module, const hd_container *container);
