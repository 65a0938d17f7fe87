#include "compiler/passes/complaints.h"

#include "compiler/ir/calls.h"
#include "compiler/passes/device_constants.h"
#include "compiler/passes/other_files.h"
#include "compiler/passes/sanitize.h"
#include "compiler/passes/target_code.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#define COMPLAINT "heddle.complaint"
#define OPENCL_APPROXIMATIONS "_Z10native_* _Z11native_* _Z12native_*"
#define HOST_CODE "uses the host processor's assembly or intrinsics; guard them with #ifndef HD_DEVICE_PASS"

// Those that every target can translate.
static const char portable_intrinsics[] =
    "memcpy.* memmove.* memset.* abs.* smin.* smax.* umin.* umax.* scmp.* ucmp.* sadd.* uadd.* ssub.* usub.* "
    "smul.with.* umul.with.* fshl.* fshr.* bswap.* bitreverse.* ctpop.* ctlz.* cttz.* ptrmask.* "
    "fabs.* sqrt.* floor.* ceil.* trunc.* round.* roundeven.* rint.* nearbyint.* copysign.* fma.* fmuladd.* minnum.* "
    "maxnum.* minimum.* maximum.* minimumnum.* maximumnum.* canonicalize.* is.fpclass.* fptosi.sat.* fptoui.sat.* "
    "vector.reduce.* arithmetic.fence.* expect.* assume is.constant.* objectsize.* prefetch.* lifetime.* invariant.* "
    "annotation.* ptr.annotation.* var.annotation.* experimental.noalias.* sideeffect donothing fake.use "
    "stacksave.* stackrestore.* threadlocal.address.* va_end*"; // what these last serve has its own complaint

static const struct {
    const char *names, *complaint;
} missing_functions[] = {
    {"malloc calloc realloc reallocarray free aligned_alloc posix_memalign memalign strdup strndup hd_alloc hd_free",
     "calls '%s'; allocate on the host with hd_alloc, and pass the pointer"},
    {"fopen* fclose fread fwrite fflush fprintf vprintf vfprintf fputs fputc putc perror fgets fgetc getc "
     "getchar scanf fscanf open read write close",
     "calls '%s', but has no files; write with printf, or leave the data in memory for the host"},
    {"sprintf snprintf vsprintf vsnprintf", "calls '%s', but cannot format text in memory; write it with printf"},
    {"exit _exit _Exit quick_exit abort raise", "calls '%s', but cannot end the program; use assert"},
    {"setjmp _setjmp sigsetjmp __sigsetjmp longjmp _longjmp siglongjmp llvm.eh.*",
     "uses setjmp or longjmp; return a status instead"},
    {"__ctype_*", "uses <ctype.h>, whose tables are the host's; compare the characters instead"},
    {"__errno_location", "uses errno, which kernels neither have nor set; test the result instead"},
    {"__atomic_* __sync_*", "has an atomic that is not an aligned object of 1, 2, 4 or 8 bytes; use a smaller one"},
    {"hd_launch_*", "launches a kernel; call it as a function, or launch it from the host"},
    {"llvm.trap llvm.debugtrap llvm.ubsantrap", "has a trap, which would end all work on a GPU; use assert"},
    {"llvm.va_start* llvm.va_copy*", "uses a function that takes '...'; give it a fixed list of parameters"},
    {"llvm.experimental.constrained.* llvm.get.rounding llvm.set.rounding fegetround fesetround",
     "uses the floating-point environment; kernels always round to nearest, so guard that with #ifndef HD_DEVICE_PASS"},
    {"llvm.x86.* llvm.readcyclecounter llvm.readsteadycounter llvm.read_register* llvm.write_register*", HOST_CODE},
};

static const char *complain_of_function(const char *name) {
    if (starts_with(name, "__isoc")) name = strchr(name + 2, '_') + 1; // glibc's names for scanf and its kin
    for (size_t i = 0; i < COUNT_OF(missing_functions); i++)
        if (is_one_of(name, missing_functions[i].names)) return format(missing_functions[i].complaint, name);
    if (starts_with(name, "llvm."))
        return format("uses the builtin '%s', which not every device has; guard it with #ifndef HD_DEVICE_PASS", name);
    return format("calls '%s', which devices do not have; define it in this file or a header, or keep the call from "
                  "kernels with #ifndef HD_DEVICE_PASS",
                  name);
}

bool is_x86_wrapper(LLVMValueRef function) {
    const char *name = name_of(function);
    if (starts_with(name, "hd.")) name += strlen("hd.");
    return !LLVMIsDeclaration(function) && !LLVMGetSubprogram(function) && is_one_of(name, "_mm* _m_*");
}

static const char *complain_of_target_code(hd_family_id owner) {
    if (owner == HD_FAMILY_CPU) return HOST_CODE;
    return owner == HD_FAMILY_CUDA
               ? "uses PTX or an intrinsic of NVIDIA's on other devices too; guard it with #ifdef HD_ARCH_NVIDIA_GPU"
               : "uses assembly or an intrinsic of AMD's on other devices too; guard it with #ifdef HD_ARCH_AMD_GPU";
}

static const char *complain_of_call(LLVMValueRef call, hd_family_id family) {
    if (is_target_code(call) && (family == HD_FAMILY_CPU || owner_of_target_code(call, family) != family))
        return complain_of_target_code(owner_of_target_code(call, family));
    if (assembly_of(call)) return NULL;
    if (is_indirect_call(call) && has_deferred_calls(module_of(call))) return NULL; // until the link
    if (is_indirect_call(call))
        return "has an indirect call that cannot be resolved, since the function's address comes from the host; pass "
               "an index into a const table of functions instead";
    LLVMValueRef callee = callee_of(call);
    if (is_x86_wrapper(callee)) return HOST_CODE;
    if (is_target_code(call) || calls_intrinsic(call, portable_intrinsics)) return complain_of_declaration(call);
    if (family == HD_FAMILY_SPIRV && is_one_of(name_of(callee), OPENCL_APPROXIMATIONS)) return NULL;
    if (!LLVMIsDeclaration(callee) || is_marker(callee) || is_deferred(callee) || belongs_to_sanitizer(callee))
        return NULL;
    return complaint_of_absence(callee) ? complaint_of_absence(callee) : complain_of_function(name_of(callee));
}

static const char *complain_of_type(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMX86_FP80TypeKind:
    case LLVMFP128TypeKind: return "computes with long double or __float128, which GPUs lack; use double";
    case LLVMBFloatTypeKind: return "uses __bf16, which not every device has; keep its bits in a uint16_t";
    case LLVMVectorTypeKind: return complain_of_type(LLVMGetElementType(type));
    case LLVMPointerTypeKind: return LLVMGetPointerAddressSpace(type) >= 256 ? HOST_CODE : NULL; // x86's segments
    default: return NULL;
    }
}

static const char *complain_of_types(LLVMValueRef instruction) {
    if (LLVMIsAStoreInst(instruction) && LLVMIsAArgument(LLVMGetOperand(instruction, 0))) return NULL; // only kept
    const char *complaint = complain_of_type(LLVMTypeOf(instruction));
    for (int i = 0; !complaint && i < LLVMGetNumOperands(instruction); i++)
        complaint = complain_of_type(LLVMTypeOf(LLVMGetOperand(instruction, (unsigned)i)));
    return complaint;
}

static const char *complain_of_slot(LLVMValueRef slot) {
    if (LLVMIsAConstantInt(LLVMGetOperand(slot, 0)) &&
        LLVMGetInstructionParent(slot) == LLVMGetEntryBasicBlock(function_of(slot)))
        return NULL;
    return "has an array of variable length on its stack, or calls alloca; give it a constant size";
}

static bool is_wide_atomic(LLVMValueRef instruction) {
    if (!LLVMIsAtomic(instruction) || LLVMIsAFenceInst(instruction)) return false;
    LLVMValueRef value =
        LLVMIsALoadInst(instruction) ? instruction : LLVMGetOperand(instruction, !LLVMIsAStoreInst(instruction));
    uint64_t bytes = store_size(module_of(instruction), LLVMTypeOf(value));
    return bytes > 8 || LLVMGetAlignment(instruction) < bytes;
}

void leave_complaint(LLVMValueRef instruction, const char *complaint) {
    LLVMMetadataRef text = LLVMMDStringInContext2(ir.context, complaint, strlen(complaint));
    set_metadata(instruction, COMPLAINT, LLVMMDNodeInContext2(ir.context, &text, 1));
}

const char *complaint_about(LLVMValueRef instruction, hd_family_id family) {
    LLVMValueRef left = metadata_of(instruction, COMPLAINT);
    unsigned length;
    if (left) return LLVMGetMDString(LLVMGetOperand(left, 0), &length);
    if (complain_of_types(instruction)) return complain_of_types(instruction);
    if (complaint_about_constants(instruction)) return complaint_about_constants(instruction);
    if (is_wide_atomic(instruction)) return complain_of_function("__atomic_load");
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAlloca: return complain_of_slot(instruction);
    case LLVMCall: return complain_of_call(instruction, family);
    case LLVMCallBr: return "uses asm goto; have the assembly give a value, and branch on that";
    default: return NULL;
    }
}
