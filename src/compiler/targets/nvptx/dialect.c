#include "compiler/targets/nvptx/dialect.h"

#include "compiler/ir/build.h"

enum { WARP = 32 };

static LLVMValueRef read_index(gpu_index which, unsigned dimension) {
    static const char *const registers[] = {
        [THREAD_IN_GROUP] = "tid", [GROUP_IN_GRID] = "ctaid", [GROUP_SIZE] = "ntid"};
    return call_named(format("llvm.nvvm.read.ptx.sreg.%s.%c", registers[which], "xyz"[dimension]), ir.i32, NULL, 0);
}

static void mark_entry(LLVMValueRef entry, const kernel *of) {
    LLVMSetFunctionCallConv(entry, LLVMPTXKernelCallConv);
    // With no limit, the assembler takes the registers that it wants, and the driver tells how many threads then fit.
    unsigned limit = uses_groups(of) ? of->group_limit : HD_GROUP_THREADS;
    if (limit) set_string_attribute(entry, "nvvm.maxntid", format("%u", limit));
    add_type_attribute(entry, 1, "byval", LLVMArrayType2(ir.i8, block_bytes(of)));
}

// The aligned form promises that a warp arrives as one, which tangled branches do not ensure. Where they do, both
// forms give the same code.
static void barrier(void) { call_named("llvm.nvvm.barrier.cta.sync.all", ir.void_type, VALUES(int32(0))); }

// Lanes that do not exist are not waited for.
static LLVMValueRef all_lanes(void) { return int32(UINT32_MAX); }

static void subgroup_barrier(void) { call_named("llvm.nvvm.bar.warp.sync", ir.void_type, VALUES(all_lanes())); }

static LLVMValueRef ballot(LLVMValueRef predicate) {
    return resize(call_named("llvm.nvvm.vote.ballot.sync", ir.i32, VALUES(all_lanes(), predicate)), 64, false);
}

static LLVMValueRef shuffle(LLVMValueRef value, LLVMValueRef lane) {
    return call_named("llvm.nvvm.shfl.sync.idx.i32", ir.i32, VALUES(all_lanes(), value, lane, int32(WARP - 1)));
}

const gpu_dialect nvptx_dialect = {read_index, mark_entry, barrier,       subgroup_barrier,       ballot,
                                   shuffle,    WARP,       GENERIC_SPACE, .defers_returns = false};
