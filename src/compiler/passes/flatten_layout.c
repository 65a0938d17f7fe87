// Spells every size and offset in bytes, so that they survive a change of the data layout. __int128 and long double,
// for two, are aligned otherwise on some devices, which would move the fields of a struct.
#include "compiler/ir/build.h"
#include "compiler/ir/constants.h"
#include "compiler/passes/passes.h"

#include <llvm-c/Target.h>

static LLVMTargetDataRef layout;

static LLVMTypeRef byte_array(uint64_t bytes) { return LLVMArrayType2(ir.i8, bytes); }

// An index keeps an array type of its own, since optimisers read more from that than from a multiplication.
static LLVMValueRef advance(LLVMValueRef address, uint64_t step, LLVMValueRef index, LLVMGEPNoWrapFlags flags) {
    return LLVMBuildGEPWithNoWrapFlags(ir.builder, step == 1 ? ir.i8 : byte_array(step), address, &index, 1, "", flags);
}

static void flatten_address(LLVMValueRef step) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(step);
    LLVMGEPNoWrapFlags flags = LLVMGEPGetNoWrapFlags(step);
    LLVMValueRef address =
        advance(LLVMGetOperand(step, 0), LLVMABISizeOfType(layout, type), LLVMGetOperand(step, 1), flags);
    for (unsigned i = 2; i < (unsigned)LLVMGetNumOperands(step); i++) {
        LLVMValueRef index = LLVMGetOperand(step, i);
        if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned field = (unsigned)LLVMConstIntGetZExtValue(index);
            address = advance(address, 1, int64((int64_t)LLVMOffsetOfElement(layout, type, field)), flags);
            type = LLVMStructGetTypeAtIndex(type, field);
        } else {
            type = LLVMGetElementType(type);
            address = advance(address, LLVMABISizeOfType(layout, type), index, flags);
        }
    }
    replace_instruction(step, address);
}

// An array of plain numbers stays as it is: a GPU may keep that in registers.
static bool has_fixed_layout(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMArrayTypeKind: return has_fixed_layout(LLVMGetElementType(type));
    case LLVMIntegerTypeKind: return LLVMGetIntTypeWidth(type) <= 64;
    case LLVMHalfTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind:
    case LLVMPointerTypeKind: return true;
    default: return false;
    }
}

static void flatten_slot(LLVMValueRef slot) {
    uint64_t count = LLVMConstIntGetZExtValue(LLVMGetOperand(slot, 0));
    if (count == 1 && has_fixed_layout(LLVMGetAllocatedType(slot))) return;
    LLVMValueRef flat =
        LLVMBuildAlloca(ir.builder, byte_array(count * LLVMABISizeOfType(layout, LLVMGetAllocatedType(slot))), "");
    LLVMSetAlignment(flat, LLVMGetAlignment(slot));
    replace_instruction(slot, flat);
}

static LLVMValueRef bytes_between(const constant_bytes *of, uint64_t start, uint64_t end) {
    return LLVMConstStringInContext2(ir.context, of->bytes + start, end - start, true);
}

void flatten_global(LLVMValueRef global) {
    LLVMTargetDataRef own = LLVMGetModuleDataLayout(LLVMGetGlobalParent(global));
    if (!LLVMGetAlignment(global)) LLVMSetAlignment(global, LLVMPreferredAlignmentOfGlobal(own, global));
    if (has_fixed_layout(LLVMGlobalGetValueType(global))) return;
    constant_bytes flat = bytes_of_global(global);
    value_list fields = {0};
    uint64_t done = 0;
    FOR_EACH (each, flat.addresses) {
        APPEND(fields, bytes_between(&flat, done, each->offset));
        APPEND(fields, LLVMConstGEP2(ir.i8, each->global, VALUES(int64(each->distance))));
        done = each->offset + sizeof(uint64_t);
    }
    APPEND(fields, bytes_between(&flat, done, flat.size));
    replace_global(global, LLVMConstStructInContext(ir.context, fields.items, (unsigned)fields.count, true), 0);
}

// Constant addresses need no work: the optimiser has spelled them in bytes.
void flatten_layout(LLVMModuleRef module) {
    layout = LLVMGetModuleDataLayout(module);
    value_list instructions = instructions_of(module), globals = globals_of(module);
    FOR_EACH (each, instructions) {
        LLVMPositionBuilderBefore(ir.builder, *each);
        if (LLVMIsAGetElementPtrInst(*each))
            flatten_address(*each);
        else if (LLVMIsAAllocaInst(*each))
            flatten_slot(*each);
    }
    FOR_EACH (each, globals)
        if (LLVMIsGlobalConstant(*each)) flatten_global(*each);
}
