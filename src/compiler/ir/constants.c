#include "compiler/ir/constants.h"

#include "compiler/support/report.h"

#include <llvm-c/Target.h>
#include <string.h>

// The builder folds each step.
uint64_t constant_bits(LLVMValueRef integer, unsigned from) {
    LLVMTypeRef type = LLVMTypeOf(integer);
    if (from >= LLVMGetIntTypeWidth(type)) return 0;
    LLVMValueRef shifted = LLVMBuildLShr(ir.builder, integer, LLVMConstInt(type, from, false), "");
    return LLVMConstIntGetZExtValue(LLVMBuildIntCast2(ir.builder, shifted, ir.i64, false, ""));
}

// The optimiser has spelled each step of a constant address in bytes.
static stored_address resolve_address(LLVMValueRef value, uint64_t offset) {
    if (LLVMIsAGlobalVariable(value)) return (stored_address){offset, value, 0};
    if (LLVMIsAConstantInt(value)) return (stored_address){offset, NULL, LLVMConstIntGetSExtValue(value)};
    if (LLVMIsNull(value)) return (stored_address){offset, NULL, 0};
    LLVMOpcode opcode = LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMUnreachable;
    if (opcode == LLVMPtrToInt || opcode == LLVMIntToPtr || opcode == LLVMAddrSpaceCast)
        return resolve_address(LLVMGetOperand(value, 0), offset);
    bool is_step = opcode == LLVMAdd || (opcode == LLVMGetElementPtr && LLVMGetGEPSourceElementType(value) == ir.i8);
    if (!is_step || !LLVMIsAConstantInt(LLVMGetOperand(value, 1)))
        fatal("a constant that kernels use is computed from addresses (%s); compute it in the kernel",
              LLVMPrintValueToString(value));
    stored_address address = resolve_address(LLVMGetOperand(value, 0), offset);
    address.distance += LLVMConstIntGetSExtValue(LLVMGetOperand(value, 1));
    return address;
}

static void write_number(constant_bytes *out, LLVMValueRef value, uint64_t offset, LLVMTargetDataRef layout) {
    LLVMTypeRef type = LLVMTypeOf(value);
    value = LLVMConstBitCast(value, LLVMIntTypeInContext(ir.context, (unsigned)LLVMSizeOfTypeInBits(layout, type)));
    for (unsigned i = 0; i < LLVMStoreSizeOfType(layout, type); i++)
        out->bytes[offset + i] = (char)constant_bits(value, 8 * i);
}

static void write_constant(constant_bytes *out, LLVMValueRef value, uint64_t offset, LLVMTargetDataRef layout) {
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (LLVMIsNull(value) || LLVMIsUndef(value)) return;
    if (LLVMIsAConstantDataSequential(value)) {
        size_t size;
        const char *data = LLVMGetRawDataValues(value, &size);
        memcpy(out->bytes + offset, data, size);
    } else if (kind == LLVMStructTypeKind) {
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            write_constant(out, LLVMGetAggregateElement(value, i), offset + LLVMOffsetOfElement(layout, type, i),
                           layout);
    } else if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
        LLVMValueRef element;
        for (unsigned i = 0; (element = LLVMGetAggregateElement(value, i)); i++)
            write_constant(out, element, offset + i * LLVMABISizeOfType(layout, LLVMGetElementType(type)), layout);
    } else if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value)) {
        write_number(out, value, offset, layout);
    } else {
        stored_address address = resolve_address(value, offset);
        if (address.global)
            APPEND(out->addresses, address);
        else
            memcpy(out->bytes + offset, &address.distance, sizeof address.distance);
    }
}

constant_bytes bytes_of_global(LLVMValueRef global) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(global));
    constant_bytes out = {.size = LLVMABISizeOfType(layout, LLVMGlobalGetValueType(global))};
    out.bytes = allocate(out.size + 1);
    write_constant(&out, LLVMGetInitializer(global), 0, layout);
    return out;
}
