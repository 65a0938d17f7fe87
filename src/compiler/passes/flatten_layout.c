// Spells every size and offset in bytes, so that they survive a change of the data layout. __int128 and long double,
// for two, are aligned otherwise on some devices, which would move the fields of a struct.
#include "compiler/ir/build.h"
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

// The fields of a packed struct.
typedef struct {
    value_list fields;
    uint64_t bytes;
} flat_constant;

static void pad_to(flat_constant *flat, uint64_t offset) {
    if (offset > flat->bytes) APPEND(flat->fields, LLVMConstNull(byte_array(offset - flat->bytes)));
    flat->bytes = offset;
}

static void add_field(flat_constant *flat, LLVMValueRef value, uint64_t offset) {
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (LLVMIsNull(value) || LLVMIsUndef(value)) return;
    if (has_fixed_layout(type)) {
        pad_to(flat, offset);
        APPEND(flat->fields, value);
        flat->bytes += LLVMABISizeOfType(layout, type);
    } else if (kind == LLVMStructTypeKind) {
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            add_field(flat, LLVMGetAggregateElement(value, i), offset + LLVMOffsetOfElement(layout, type, i));
    } else if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
        LLVMValueRef element;
        for (unsigned i = 0; (element = LLVMGetAggregateElement(value, i)); i++)
            add_field(flat, element, offset + i * LLVMABISizeOfType(layout, LLVMGetElementType(type)));
    } else {
        // A wide number, by its bytes. The builder folds these steps.
        LLVMTypeRef bits = LLVMIntTypeInContext(ir.context, (unsigned)LLVMSizeOfTypeInBits(layout, type));
        for (uint64_t i = 0; i < LLVMStoreSizeOfType(layout, type); i++) {
            LLVMValueRef shifted =
                LLVMBuildLShr(ir.builder, LLVMConstBitCast(value, bits), LLVMConstInt(bits, 8 * i, false), "");
            add_field(flat, LLVMConstTrunc(shifted, ir.i8), offset + i);
        }
    }
}

static void flatten_global(LLVMValueRef global) {
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    if (!LLVMGetAlignment(global)) LLVMSetAlignment(global, LLVMPreferredAlignmentOfGlobal(layout, global));
    if (has_fixed_layout(type)) return;
    flat_constant flat = {0};
    add_field(&flat, LLVMGetInitializer(global), 0);
    pad_to(&flat, LLVMABISizeOfType(layout, type));
    replace_global(global, LLVMConstStructInContext(ir.context, flat.fields.items, (unsigned)flat.fields.count, true),
                   LLVMGetPointerAddressSpace(LLVMTypeOf(global)));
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
    FOR_EACH (each, globals) flatten_global(*each);
}
