// Gives kernels the C library functions of src/device/. Only those that they call are linked in.
#include "compiler/ir/build.h"
#include "compiler/passes/passes.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

// Clang turns calls of these into intrinsics, which a target would lower to its own approximation, to the host's
// library, or with its own idea of the sign of zero. They must be the same on every device.
static const char intrinsics_from_library[] =
    "minnum maxnum lround llround lrint llrint sin cos tan asin acos atan atan2 sinh cosh tanh sincos sincospi "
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
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    if (is_one_of(name, "minnum maxnum")) {
        bool is_scalar = kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
        if (!is_scalar || LLVMGetFastMathFlags(instruction) & LLVMFastMathNoSignedZeros) return NULL;
        name = equals(name, "minnum") ? "fmin" : "fmax";
    }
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

void link_library(LLVMModuleRef module, const char *path) {
    LLVMModuleRef library = read_module(path);
    LLVMSetTarget(library, LLVMGetTarget(module));
    LLVMSetDataLayout(library, LLVMGetDataLayoutStr(module));

    value_list instructions = instructions_of(module);
    FOR_EACH (each, instructions) call_library(*each, library);

    FOR_EACH_FUNCTION (function, library)
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage)
            LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    link_into(module, library);
}
