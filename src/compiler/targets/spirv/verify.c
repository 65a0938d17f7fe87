// The back end miscompiles odd widths without a word, and spirv-val does not notice. So nothing reaches it unchecked.
#include "compiler/ir/debug_info.h"
#include "compiler/support/report.h"
#include "compiler/targets/spirv/integers.h"
#include "compiler/targets/spirv/passes.h"

#include <stdbool.h>
#include <stdlib.h>

#include <spirv-tools/libspirv.h>

void refuse_for_spirv(const kernel *of, const char *what) {
    error_at(of->place, "kernel '%s' %s, which SPIR-V lacks; keep that from it with #ifndef HD_ARCH_SPIRV",
             of->signature.name, what);
    exit(1);
}

static uint32_t features_of_type(LLVMTypeRef type, const kernel *of) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMDoubleTypeKind: return HD_FEATURE_DOUBLE;
    case LLVMHalfTypeKind: return HD_FEATURE_HALF;
    case LLVMIntegerTypeKind:
        if (type == ir.i1 || is_legal_width(LLVMGetIntTypeWidth(type))) return 0;
        break;
    case LLVMVoidTypeKind:
    case LLVMLabelTypeKind:
    case LLVMFloatTypeKind:
    case LLVMPointerTypeKind:
    case LLVMStructTypeKind: return 0; // only a compare-and-swap's result
    default: break;
    }
    refuse_for_spirv(of, format("uses the type %s", LLVMPrintTypeToString(type)));
}

static void check_call(LLVMValueRef instruction, const kernel *of) {
    static const char known[] = "ctpop.* ctlz.* fabs.* sqrt.* floor.* ceil.* trunc.* round.* rint.* copysign.* fma.* "
                                "minnum.* maxnum.*";
    if (LLVMIsAIntrinsicInst(instruction) && !calls_intrinsic(instruction, known))
        refuse_for_spirv(of, format("uses the builtin %s", name_of(callee_of(instruction))));
}

uint32_t verify_legal(LLVMValueRef function, const kernel *of) {
    uint32_t features = 0;
    FOR_EACH_INSTRUCTION (each, function) {
        features |= features_of_type(LLVMTypeOf(each), of);
        for (int i = 0; i < LLVMGetNumOperands(each); i++)
            features |= features_of_type(LLVMTypeOf(LLVMGetOperand(each, (unsigned)i)), of);
        if (LLVMIsACallInst(each)) check_call(each, of);
        if (LLVMIsAAtomicRMWInst(each) && LLVMGetAtomicRMWBinOp(each) > LLVMAtomicRMWBinOpUMin)
            refuse_for_spirv(of, "uses an unusual atomic operation");
        if (LLVMIsAtomic(each) && !LLVMIsAFenceInst(each) && LLVMTypeOf(LLVMGetOperand(each, 1)) == ir.i64)
            features |= HD_FEATURE_WIDE_ATOMICS;
    }
    return features;
}

void validate_spirv(buffer code) {
    spv_diagnostic complaint = NULL;
    if (spvValidateBinary(spvContextCreate(SPV_ENV_UNIVERSAL_1_5), (const uint32_t *)code.data, code.size / 4,
                          &complaint) != SPV_SUCCESS)
        fatal("a kernel in this file became invalid SPIR-V (%s); please report this with the files from --save-temps",
              complaint ? complaint->error : "no reason given");
}
