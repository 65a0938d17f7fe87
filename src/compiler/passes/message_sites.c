#include "compiler/passes/message_sites.h"

#include "compiler/ir/build.h"
#include "compiler/ir/constants.h"
#include "compiler/ir/debug_info.h"
#include "compiler/markers.h"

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

void build_refusal(const char *complaint) {
    LLVMValueRef messages = call_messages();
    LLVMValueRef text = add_constant_bytes(module_of(messages), complaint, strlen(complaint) + 1);
    LLVMValueRef refusal = call_named(REFUSAL_FUNCTION, ir.void_type, VALUES(messages, text));
    add_attribute(callee_of(refusal), LLVMAttributeFunctionIndex, "nomerge", 0);
}

void report_refusals(const kernel *of) {
    strings made = {0};
    FOR_EACH_INSTRUCTION (each, of->item) {
        if (!callee_of(each) || !equals(name_of(callee_of(each)), REFUSAL_FUNCTION)) continue;
        const char *complaint = constant_text(LLVMGetOperand(each, REFUSAL_COMPLAINT));
        if (contains(made, complaint)) continue;
        APPEND(made, complaint);
        frame_list frames = {0};
        add_frames(each, &frames);
        error_at(frames.count ? frames.items[0].place : of->place, "kernel '%s' %s", of->signature.name, complaint);
        for (size_t i = 1; i < frames.count; i++)
            note_at(frames.items[i].place, "'%s' is called here", frames.items[i - 1].function);
    }
}
