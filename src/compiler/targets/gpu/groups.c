// The entry points of a kernel that uses groups: one thread for each item, in the shape that the launch names. The
// wide one is for the likeliest size. With that known, loops such as a tree reduction's unroll, and their tests fold.
#include "compiler/passes/groups.h"

#include "compiler/ir/build.h"
#include "compiler/markers.h"
#include "compiler/passes/local_memory.h"
#include "compiler/targets/gpu/entries.h"

#define LAUNCH_MEMORY "hd_launch_memory"

static unsigned dimension_of(LLVMValueRef call) { return (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0)); }

static LLVMValueRef read_index(const gpu_dialect *dialect, gpu_index which, unsigned dimension) {
    return resize(dialect->read_index(which, dimension), 64, false);
}

static LLVMValueRef group_id(LLVMValueRef call, const void *dialect) {
    LLVMValueRef origin = load_grid_origin(LLVMGetParam(function_of(call), ITEM_BLOCK), dimension_of(call));
    return add_indices(origin, read_index(dialect, GROUP_IN_GRID, dimension_of(call)));
}

static LLVMValueRef local_size(LLVMValueRef call, const void *dialect) {
    return read_index(dialect, GROUP_SIZE, dimension_of(call));
}

static LLVMValueRef meet(LLVMValueRef call, const void *context) {
    const gpu_dialect *dialect = context;
    (is_call_of(call, BARRIER_FUNCTION) ? dialect->barrier : dialect->subgroup_barrier)();
    return NULL;
}

static LLVMValueRef ballot(LLVMValueRef call, const void *dialect) {
    return ((const gpu_dialect *)dialect)->ballot(LLVMGetOperand(call, 0));
}

static LLVMValueRef shuffle(LLVMValueRef call, const void *dialect) {
    return ((const gpu_dialect *)dialect)->shuffle(LLVMGetOperand(call, 0), LLVMGetOperand(call, 1));
}

// A declaration with no size stands for what the launch asks for.
static LLVMValueRef launch_memory(LLVMModuleRef module, uint64_t offset) {
    LLVMValueRef memory = LLVMGetNamedGlobal(module, LAUNCH_MEMORY);
    if (!memory) {
        memory = LLVMAddGlobalInAddressSpace(module, LLVMArrayType2(ir.i8, 0), LAUNCH_MEMORY, LOCAL_SPACE);
        LLVMSetAlignment(memory, HD_LOCAL_ALIGNMENT);
    }
    return offset_pointer(cast_pointer(memory, GENERIC_SPACE), int64((int64_t)offset));
}

static LLVMValueRef local_memory(LLVMValueRef call, const void *traits) {
    return launch_memory(module_of(call), ((const hd_kernel_traits *)traits)->spare_bytes);
}

static LLVMValueRef fixed_memory(LLVMModuleRef module, const local_variable *of) {
    LLVMTypeRef type = LLVMArrayType2(ir.i8, of->bytes);
    LLVMValueRef memory = LLVMAddGlobalInAddressSpace(module, type, name_of(of->variable), LOCAL_SPACE);
    make_internal(memory);
    LLVMSetInitializer(memory, LLVMGetUndef(type));
    LLVMSetAlignment(memory, of->alignment);
    return cast_pointer(memory, GENERIC_SPACE);
}

static void place_locals(const kernel *of, hd_kernel_traits *traits) {
    LLVMModuleRef module = LLVMGetGlobalParent(of->item);
    local_layout layout = lay_out_locals(of);
    traits->local_bytes = layout.bytes;
    if (layout.bytes > HD_MOST_FIXED_LOCAL_BYTES) traits->spare_bytes = layout.bytes;
    move_to_start(of->item);
    FOR_EACH (each, layout.variables)
        each->place = traits->spare_bytes ? launch_memory(module, each->offset) : fixed_memory(module, each);
    move_locals(of->item, &layout);
    replace_marker(of, LOCAL_MEMORY_FUNCTION, local_memory, traits);
}

static bool scales_group_id(LLVMValueRef instruction) {
    if (LLVMGetInstructionOpcode(instruction) != LLVMMul) return false;
    return is_call_of(LLVMGetOperand(instruction, 0), GROUP_ID_FUNCTION) ||
           is_call_of(LLVMGetOperand(instruction, 1), GROUP_ID_FUNCTION);
}

// Other than to find the item's place in the range.
static bool computes_with_size(const kernel *of) {
    value_list calls = calls_in(of->item, LOCAL_SIZE_FUNCTION);
    FOR_EACH (each, calls) {
        value_list users = dimension_of(*each) == 0 ? users_of(*each) : (value_list){0};
        FOR_EACH (user, users)
            if (!scales_group_id(*user)) return true;
    }
    return false;
}

// With a width, the entry point is only for groups of one row of so many items.
static void build_entry(const kernel *of, hd_entry_kind kind, unsigned width, const gpu_dialect *dialect) {
    kernel limited = *of;
    if (width) limited.group_limit = width;
    LLVMValueRef arguments[ITEM_PARAMETERS] = {begin_gpu_entry(&limited, kind, dialect)};
    for (unsigned d = 0; d < 3; d++) {
        arguments[ITEM_X + d] = width && d ? int64(0) : read_index(dialect, THREAD_IN_GROUP, d);
        if (width)
            call_named("llvm.assume", ir.void_type,
                       VALUES(compare(dialect->read_index(GROUP_SIZE, d), LLVMIntEQ, int32(d ? 1 : width))));
    }
    if (width) call_named("llvm.assume", ir.void_type, VALUES(compare(arguments[ITEM_X], LLVMIntULT, int64(width))));
    add_attribute(function_of(call(of->item, arguments, ITEM_PARAMETERS)), LLVMAttributeFunctionIndex, "convergent", 0);
    LLVMBuildRetVoid(ir.builder);
}

void build_gpu_group_entry(const kernel *of, const gpu_dialect *dialect, hd_kernel_traits *traits) {
    fix_subgroup_size(of, dialect->subgroup_size);
    bool gains_from_size = computes_with_size(of);
    stop_together(of, dialect->defers_returns);
    place_locals(of, traits);
    replace_marker(of, GROUP_ID_FUNCTION, group_id, dialect);
    replace_marker(of, LOCAL_SIZE_FUNCTION, local_size, dialect);
    replace_marker(of, BARRIER_FUNCTION, meet, dialect);
    replace_marker(of, SUBGROUP_BARRIER_FUNCTION, meet, dialect);
    replace_marker(of, BALLOT_FUNCTION, ballot, dialect);
    replace_marker(of, SHUFFLE_FUNCTION, shuffle, dialect);

    build_entry(of, HD_ENTRY_PLAIN, 0, dialect);
    if (gains_from_size) {
        traits->wide_items = of->group_limit ? of->group_limit : HD_GROUP_THREADS;
        traits->entries[HD_ENTRY_WIDE] = entry_name(of, HD_ENTRY_WIDE);
        build_entry(of, HD_ENTRY_WIDE, traits->wide_items, dialect);
    }
    release_item(of);
}
