// Gives kernels the C library functions of src/device/. Only those that they call are linked in.
#include "compiler/ir/build.h"
#include "compiler/passes/passes.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

// Clang turns calls of these into intrinsics, which a target would lower to its own approximation, or to the host's
// library. They must be the same on every device.
static const char intrinsics_from_library[] =
    "lround llround lrint llrint sin cos tan asin acos atan atan2 sinh cosh tanh sincos sincospi "
    "exp exp2 exp10 log log2 log10 pow powi ldexp frexp modf";

const char *library_name_for(LLVMValueRef instruction) {
    const char *name = "fmod";
    if (LLVMIsAIntrinsicInst(instruction)) {
        name = name_of(callee_of(instruction)) + strlen("llvm.");
        name = copy_text(name, strcspn(name, "."));
        if (!is_one_of(name, intrinsics_from_library)) return NULL;
    } else if (LLVMGetInstructionOpcode(instruction) != LLVMFRem) {
        return NULL;
    }
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type);
    return format("%s%s", name, kind == LLVMFloatTypeKind ? "f" : "");
}

// What the library lacks stays as it is, for check_items to report.
static void call_library(LLVMValueRef instruction, LLVMModuleRef library) {
    const char *name = library_name_for(instruction);
    LLVMValueRef supplied = name ? LLVMGetNamedFunction(library, name) : NULL;
    if (!supplied || LLVMGetReturnType(LLVMGlobalGetValueType(supplied)) != LLVMTypeOf(instruction)) return;
    value_list arguments = {0};
    for (unsigned i = 0; i < LLVMCountParams(supplied); i++) APPEND(arguments, LLVMGetOperand(instruction, i));
    if (!arguments.count || LLVMTypeOf(arguments.items[0]) != LLVMTypeOf(LLVMGetParam(supplied, 0))) return;

    LLVMPositionBuilderBefore(ir.builder, instruction);
    LLVMSetCurrentDebugLocation2(ir.builder, LLVMInstructionGetDebugLoc(instruction));
    replace_instruction(instruction,
                        call_named(name, LLVMTypeOf(instruction), arguments.items, (unsigned)arguments.count));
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

static void supply(LLVMValueRef instruction, LLVMModuleRef library) {
    size_t i = 0;
    while (i < COUNT_OF(extremes) && !calls_intrinsic(instruction, extremes[i].loose)) i++;
    if (i < COUNT_OF(extremes))
        make_extreme_exact(instruction, extremes[i].exact);
    else
        call_library(instruction, library);
}

void link_library(LLVMModuleRef module, const char *path) {
    LLVMModuleRef library = read_library(path);
    LLVMSetTarget(library, LLVMGetTarget(module));
    LLVMSetDataLayout(library, LLVMGetDataLayoutStr(module));

    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions) supply(*each, library);

    FOR_EACH_FUNCTION (function, library)
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage)
            LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    link_into(module, library);
}
