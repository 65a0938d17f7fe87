#include "compiler/passes/message_sites.h"

#include "compiler/ir/build.h"
#include "compiler/ir/constants.h"
#include "compiler/markers.h"
#include "compiler/passes/complaints.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

const char *constant_text(LLVMValueRef pointer) {
    if (!LLVMIsAGlobalVariable(pointer) || LLVMIsDeclaration(pointer) || !LLVMIsGlobalConstant(pointer)) return NULL;
    if (LLVMGetTypeKind(LLVMGlobalGetValueType(pointer)) != LLVMArrayTypeKind ||
        LLVMGetElementType(LLVMGlobalGetValueType(pointer)) != ir.i8)
        return NULL;
    constant_bytes contents = bytes_of_global(pointer);
    return copy_text(contents.bytes, strnlen(contents.bytes, contents.size));
}

LLVMValueRef add_constant_bytes(LLVMModuleRef module, const char *bytes, size_t size) {
    LLVMValueRef contents = LLVMConstStringInContext2(ir.context, bytes, size, true);
    LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(contents), "hd.message");
    make_internal(global);
    LLVMSetGlobalConstant(global, true);
    LLVMSetUnnamedAddress(global, LLVMGlobalUnnamedAddr);
    LLVMSetAlignment(global, sizeof(uint64_t));
    LLVMSetInitializer(global, contents);
    return global;
}

void move_before(LLVMValueRef site) {
    LLVMPositionBuilderBefore(ir.builder, site);
    LLVMSetCurrentDebugLocation2(ir.builder, LLVMInstructionGetDebugLoc(site));
}

LLVMValueRef call_messages(void) { return call_named(MESSAGES_FUNCTION, ir.pointer, NULL, 0); }

void build_refusal(const char *complaint) { leave_complaint(call_messages(), complaint); }
