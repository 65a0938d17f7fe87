// Gives kernels the C library functions of src/device/. Only those that they call are read and linked in.
#include "compiler/passes/link_library.h"

#include "compiler/ir/build.h"
#include "compiler/passes/other_files.h"

#include <llvm-c/DebugInfo.h>

static bool is_kind(LLVMTypeRef type, LLVMTypeKind kind) { return LLVMGetTypeKind(type) == kind; }
static LLVMTypeRef lane_type(LLVMTypeRef type) { return is_vector(type) ? LLVMGetElementType(type) : type; }

LLVMValueRef library_function(LLVMModuleRef library, const char *name, LLVMTypeRef type) {
    switch (LLVMGetTypeKind(lane_type(type))) {
    case LLVMHalfTypeKind:
    case LLVMFloatTypeKind: return LLVMGetNamedFunction(library, format("%sf", name));
    case LLVMDoubleTypeKind: return LLVMGetNamedFunction(library, name);
    default: return NULL;
    }
}

// A program's own function may have the name of one of the library's.
static void set_aside(LLVMValueRef own) { set_name(own, format("own.%s", name_of(own))); }

static LLVMValueRef declare(LLVMModuleRef module, LLVMValueRef supplied) {
    LLVMValueRef known = LLVMGetNamedFunction(module, name_of(supplied));
    if (known && LLVMIsDeclaration(known) && !is_deferred(known)) return known;
    if (known) set_aside(known);
    return LLVMAddFunction(module, name_of(supplied), LLVMGlobalGetValueType(supplied));
}

static LLVMValueRef convert(LLVMValueRef value, LLVMTypeRef type) {
    if (LLVMTypeOf(value) == type) return value;
    return LLVMBuildCast(ir.builder, LLVMGetCastOpcode(value, true, type, true), value, type, "");
}

static LLVMValueRef take_lane(LLVMValueRef value, unsigned lane) {
    return is_vector(LLVMTypeOf(value)) ? LLVMBuildExtractElement(ir.builder, value, int32(lane), "") : value;
}

static LLVMValueRef put_lane(LLVMValueRef whole, unsigned lane, LLVMValueRef value) {
    value = convert(value, lane_type(LLVMTypeOf(whole)));
    return is_vector(LLVMTypeOf(whole)) ? LLVMBuildInsertElement(ir.builder, whole, value, int32(lane), "") : value;
}

void replace_by_calls(LLVMValueRef original, LLVMValueRef supplied) {
    LLVMTypeRef type = LLVMTypeOf(original), signature = LLVMGlobalGetValueType(supplied);
    LLVMTypeRef shape = LLVMTypeOf(LLVMGetOperand(original, 0));
    bool is_pair = is_kind(type, LLVMStructTypeKind), returns = LLVMGetReturnType(signature) != ir.void_type;
    unsigned count = LLVMCountParamTypes(signature), fields = 1 + is_pair, inputs = count - (fields - returns);
    LLVMTypeRef *parameters = NEW_ARRAY(LLVMTypeRef, count);
    LLVMGetParamTypes(signature, parameters);
    LLVMValueRef *arguments = NEW_ARRAY(LLVMValueRef, count), results[2];

    LLVMPositionBuilderBefore(ir.builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function_of(original))));
    for (unsigned i = 0; i < fields; i++) {
        LLVMTypeRef field = is_pair ? LLVMStructGetTypeAtIndex(type, i) : type;
        results[i] = LLVMGetPoison(field);
        if (i < returns) continue;
        arguments[inputs + i - returns] =
            LLVMBuildAlloca(ir.builder, is_kind(lane_type(field), LLVMIntegerTypeKind) ? ir.i32 : parameters[0], "");
    }

    LLVMValueRef callee = declare(module_of(original), supplied);
    LLVMPositionBuilderBefore(ir.builder, original);
    LLVMSetCurrentDebugLocation2(ir.builder, LLVMInstructionGetDebugLoc(original));
    for (unsigned lane = 0; lane < (is_vector(shape) ? LLVMGetVectorSize(shape) : 1); lane++) {
        for (unsigned i = 0; i < inputs; i++)
            arguments[i] = convert(take_lane(LLVMGetOperand(original, i), lane), parameters[i]);
        LLVMValueRef made = LLVMBuildCall2(ir.builder, signature, callee, arguments, count, "");
        if (returns) results[0] = put_lane(results[0], lane, made);
        for (unsigned i = returns; i < fields; i++) {
            LLVMValueRef slot = arguments[inputs + i - returns];
            results[i] = put_lane(results[i], lane, LLVMBuildLoad2(ir.builder, LLVMGetAllocatedType(slot), slot, ""));
        }
    }
    replace_instruction(original, is_pair ? make_pair(type, results[0], results[1]) : results[0]);
    LLVMSetCurrentDebugLocation2(ir.builder, NULL);
}

void link_library(LLVMModuleRef module, LLVMModuleRef library) {
    LLVMSetTarget(library, LLVMGetTarget(module));
    LLVMSetDataLayout(library, LLVMGetDataLayoutStr(module));
    FOR_EACH_FUNCTION (function, library) {
        if (LLVMIsDeclaration(function) || LLVMGetLinkage(function) != LLVMExternalLinkage) continue;
        LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
        LLVMValueRef own = LLVMGetNamedFunction(module, name_of(function));
        if (own && is_deferred(own)) set_aside(own);
    }
    link_into(module, library);
}
