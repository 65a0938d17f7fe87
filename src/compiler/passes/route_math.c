// Decides what computes each piece of a kernel's math: the library, or under -ffast-math the hardware's approximation.
#include "compiler/ir/build.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/flow.h"
#include "compiler/passes/link_library.h"
#include "compiler/passes/other_files.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { FIRST_NVIDIA_WITH_TANH = 75, MOST_MULTIPLIED_POWER = 16 };

// Clang turns calls of these into intrinsics, which a target would lower to its own approximation, or to the host's
// library. They must be the same on every device.
static const char intrinsics_from_library[] =
    "lround llround lrint llrint sin cos tan asin acos atan atan2 sinh cosh tanh sincos "
    "exp exp2 exp10 log log2 log10 pow frexp modf";

// Of the function in double that an intrinsic or `frem` stands for, or NULL.
static const char *library_name_for(LLVMValueRef instruction) {
    if (LLVMGetInstructionOpcode(instruction) == LLVMFRem) return "fmod";
    if (!LLVMIsAIntrinsicInst(instruction)) return NULL;
    const char *name = name_of(callee_of(instruction)) + strlen("llvm.");
    name = copy_text(name, strcspn(name, "."));
    if (equals(name, "powi")) return "__powi";
    if (equals(name, "ldexp")) return "scalbln"; // the exponent may have 64 bits
    return is_one_of(name, intrinsics_from_library) ? name : NULL;
}

static bool may_approximate(LLVMValueRef instruction) {
    return LLVMCanValueUseFastMathFlags(instruction) && LLVMGetFastMathFlags(instruction) & LLVMFastMathApproxFunc;
}

// They are in src/device/approximations.c.
static LLVMValueRef approximation_of(const char *name, LLVMModuleRef library, hd_target target) {
    if (!target.architecture) return NULL;
    hd_family_id family = target.architecture->family;
    if (family == HD_FAMILY_CUDA && equals(name, "tanhf") && target.architecture->level < FIRST_NVIDIA_WITH_TANH)
        return NULL;
    return LLVMGetNamedFunction(library, format("__approximate_%s_%s", hd_families[family].name, name));
}

static bool is_small_whole_power(LLVMValueRef instruction) {
    if (!calls_intrinsic(instruction, "pow.*") || !LLVMIsAConstantFP(LLVMGetOperand(instruction, 1))) return false;
    double power = LLVMConstRealGetDouble(LLVMGetOperand(instruction, 1), &(LLVMBool){0});
    return power >= -MOST_MULTIPLIED_POWER && power <= MOST_MULTIPLIED_POWER && power == (int)power;
}

static bool is_inverse_root_on_cpu(LLVMValueRef instruction, LLVMModuleRef library, hd_target target) {
    return target.architecture && target.architecture->family == HD_FAMILY_CPU && is_call_of(instruction, "rsqrtf") &&
           fits_call(LLVMGetNamedFunction(library, "rsqrtf"), instruction);
}

// No intrinsic for the CPU's estimate can be vectorised. LLVM finds it in this form, if the call's flags allow.
static void divide_by_root(LLVMValueRef original) {
    LLVMValueRef x = LLVMGetOperand(original, 0);
    LLVMPositionBuilderBefore(ir.builder, original);
    LLVMSetCurrentDebugLocation2(ir.builder, LLVMInstructionGetDebugLoc(original));
    LLVMValueRef root = call_named("llvm.sqrt.f32", LLVMTypeOf(x), VALUES(x));
    LLVMValueRef inverse = LLVMBuildFDiv(ir.builder, LLVMConstReal(LLVMTypeOf(x), 1), root, "");
    LLVMSetFastMathFlags(root, LLVMGetFastMathFlags(original));
    LLVMSetFastMathFlags(inverse, LLVMGetFastMathFlags(original));
    replace_instruction(original, inverse);
}

// What the library lacks stays as it is, for check_kernels to report.
static void call_library(LLVMValueRef instruction, LLVMModuleRef library, hd_target target) {
    bool is_loose = may_approximate(instruction);
    const char *name = is_loose && is_small_whole_power(instruction) ? "__powi" : library_name_for(instruction);
    LLVMValueRef callee = callee_of(instruction);
    if (name) {
        LLVMValueRef exact = library_function(library, name, LLVMTypeOf(LLVMGetOperand(instruction, 0)));
        LLVMValueRef approximation = exact && is_loose ? approximation_of(name_of(exact), library, target) : NULL;
        if (exact) replace_by_calls(instruction, approximation ? approximation : exact);
    } else if (is_loose && callee && LLVMIsDeclaration(callee) && !is_deferred(callee)) {
        LLVMValueRef approximation = approximation_of(name_of(callee), library, target);
        if (approximation && fits_call(approximation, instruction))
            replace_by_calls(instruction, approximation);
        else if (is_inverse_root_on_cpu(instruction, library, target))
            divide_by_root(instruction);
    }
}

static LLVMValueRef call_intrinsic(LLVMModuleRef module, const char *name, LLVMValueRef a, LLVMValueRef b) {
    return call(LLVMGetIntrinsicDeclaration(module, LLVMLookupIntrinsicID(name, strlen(name)), TYPES(LLVMTypeOf(a))),
                VALUES(a, b));
}

// Each target has its own idea of the lesser zero, and not all can reduce a vector. These leave no choice.
static const struct {
    const char *loose, *exact;
} extremes[] = {{"minnum.* vector.reduce.fmin.*", "llvm.minimumnum"},
                {"maxnum.* vector.reduce.fmax.*", "llvm.maximumnum"},
                {"vector.reduce.fminimum.*", "llvm.minimum"},
                {"vector.reduce.fmaximum.*", "llvm.maximum"}};

static void make_extreme_exact(LLVMValueRef original, const char *name) {
    LLVMModuleRef module = module_of(original);
    LLVMValueRef first = LLVMGetOperand(original, 0);
    bool is_reduction = LLVMGetNumArgOperands(original) == 1;
    if (!is_reduction && LLVMGetFastMathFlags(original) & LLVMFastMathNoSignedZeros) return;
    LLVMPositionBuilderBefore(ir.builder, original);
    LLVMSetCurrentDebugLocation2(ir.builder, LLVMInstructionGetDebugLoc(original));
    LLVMValueRef result = is_reduction ? LLVMBuildExtractElement(ir.builder, first, int32(0), "")
                                       : call_intrinsic(module, name, first, LLVMGetOperand(original, 1));
    for (unsigned lane = 1; is_reduction && lane < LLVMGetVectorSize(LLVMTypeOf(first)); lane++)
        result = call_intrinsic(module, name, result, LLVMBuildExtractElement(ir.builder, first, int32(lane), ""));
    replace_instruction(original, result);
}

void route_math(LLVMModuleRef module, LLVMModuleRef library, hd_target target) {
    FOR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function)) set_string_attribute(function, "no-builtins", "");

    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions) {
        size_t i = 0;
        while (i < COUNT_OF(extremes) && !calls_intrinsic(*each, extremes[i].loose)) i++;
        if (i < COUNT_OF(extremes))
            make_extreme_exact(*each, extremes[i].exact);
        else
            call_library(*each, library, target);
    }
    LLVMSetCurrentDebugLocation2(ir.builder, NULL);
}
