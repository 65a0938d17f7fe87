#include "compiler/targets/amdgpu/dialect.h"

#include "compiler/ir/build.h"
#include "compiler/passes/atomics.h"

enum {
    FIRST_WITH_32_LANES = 0x1000,
    HIDDEN_GROUP_SIZES = 12, // where three 16-bit sizes lie among the arguments that the runtime adds
};

static LLVMValueRef read_index(gpu_index which, unsigned dimension) {
    if (which != GROUP_SIZE)
        return call_named(
            format("llvm.amdgcn.%s.id.%c", which == THREAD_IN_GROUP ? "workitem" : "workgroup", "xyz"[dimension]),
            ir.i32, NULL, 0);

    // Whole words, since only those can be loaded once for all lanes.
    LLVMValueRef hidden = call_named("llvm.amdgcn.implicitarg.ptr", pointer_to(CONSTANT_SPACE), NULL, 0);
    LLVMValueRef pair = load_at(ir.i32, hidden, HIDDEN_GROUP_SIZES + 4 * (dimension / 2), 8);
    return both(LLVMBuildLShr(ir.builder, pair, int32(16 * (dimension % 2)), ""), int32(UINT16_MAX));
}

static void mark_entry(LLVMValueRef entry, const kernel *of) {
    LLVMSetFunctionCallConv(entry, LLVMAMDGPUKERNELCallConv);
    LLVMSetVisibility(entry, LLVMProtectedVisibility);
    add_type_attribute(entry, 1, "byref", LLVMArrayType2(ir.i8, block_bytes(of)));
    set_string_attribute(entry, "amdgpu-flat-work-group-size",
                         format("1,%u", uses_groups(of) ? common_traits(of).group_limit : HD_GROUP_THREADS));
    set_string_attribute(entry, "uniform-work-group-size", "true");

    // Each would be a hidden argument for the runtime to set up. The first fails on hosts without PCIe atomics.
    static const char *const unused[] = {"hostcall-ptr", "heap-ptr", "multigrid-sync-arg", "default-queue",
                                         "completion-action"};
    for (size_t i = 0; i < COUNT_OF(unused); i++) set_string_attribute(entry, format("amdgpu-no-%s", unused[i]), "");
}

static void meet(const char *intrinsic, const char *scope) {
    build_fence(LLVMAtomicOrderingRelease, scope);
    call_named(intrinsic, ir.void_type, NULL, 0);
    build_fence(LLVMAtomicOrderingAcquire, scope);
}

static void barrier(void) { meet("llvm.amdgcn.s.barrier", GROUP_SCOPE); }
static void subgroup_barrier(void) { meet("llvm.amdgcn.wave.barrier", "wavefront"); }

static LLVMValueRef ballot(LLVMValueRef predicate) {
    return call_named("llvm.amdgcn.ballot.i64", ir.i64, VALUES(predicate));
}

static LLVMValueRef shuffle(LLVMValueRef value, LLVMValueRef lane) {
    return call_named("llvm.amdgcn.ds.bpermute", ir.i32, VALUES(multiply(lane, int32(sizeof(uint32_t))), value));
}

// Where 64 lanes are only an option, a shuffle does not cross between the halves. So each half is a sub-group.
static LLVMValueRef first_lane_of_half(void) {
    LLVMValueRef all = int32(UINT32_MAX), in_lower = call_named("llvm.amdgcn.mbcnt.lo", ir.i32, VALUES(all, int32(0)));
    return both(call_named("llvm.amdgcn.mbcnt.hi", ir.i32, VALUES(all, in_lower)), int32(32));
}

static LLVMValueRef ballot_in_half(LLVMValueRef predicate) {
    LLVMValueRef whole = ballot(predicate);
    return both(shift_right(whole, resize(first_lane_of_half(), 64, false)), int64(UINT32_MAX));
}

static LLVMValueRef shuffle_in_half(LLVMValueRef value, LLVMValueRef lane) {
    return shuffle(value, either(lane, first_lane_of_half()));
}

gpu_dialect amdgpu_dialect(const hd_architecture *architecture, strings options) {
    gpu_dialect dialect = {read_index, mark_entry, barrier,        subgroup_barrier,      ballot,
                           shuffle,    64,         CONSTANT_SPACE, .defers_returns = true};
    if (architecture->level < FIRST_WITH_32_LANES) return dialect;
    dialect.subgroup_size = 32;
    if (contains(options, "-mwavefrontsize64")) dialect.ballot = ballot_in_half, dialect.shuffle = shuffle_in_half;
    return dialect;
}
