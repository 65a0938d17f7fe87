#include "compiler/targets/cpu/rows.h"

#include "compiler/ir/build.h"

LLVMValueRef begin_cpu_entry(const kernel *of, hd_entry_kind kind) {
    LLVMValueRef entry = begin_function(LLVMGetGlobalParent(of->item), entry_name(of, kind), ir.void_type,
                                        TYPES(ir.pointer, ir.i64, ir.i64, ir.pointer));
    LLVMSetLinkage(entry, LLVMExternalLinkage);
    add_attribute(entry, LLVMAttributeFunctionIndex, "noinline", 0);
    mark_block_parameter(entry, of);
    return entry;
}

static LLVMValueRef phi_from(LLVMValueRef value, LLVMBasicBlockRef block) {
    LLVMValueRef phi = LLVMBuildPhi(ir.builder, ir.i64, "");
    LLVMAddIncoming(phi, &value, &block, 1);
    return phi;
}

row_walk begin_rows(LLVMValueRef entry) {
    row_walk row = {.block = LLVMGetParam(entry, 0), .entry_end = LLVMGetParam(entry, 2)};
    LLVMValueRef begin = LLVMGetParam(entry, 1), width = load_range_size(row.block, 0),
                 height = load_range_size(row.block, 1);
    LLVMValueRef rows = LLVMBuildUDiv(ir.builder, begin, width, ""),
                 layers = LLVMBuildUDiv(ir.builder, rows, height, "");
    LLVMValueRef number = multiply(rows, width), x = subtract(begin, number),
                 y = subtract(rows, multiply(layers, height));
    LLVMBasicBlockRef before = LLVMGetInsertBlock(ir.builder);
    row.head = new_block("row");
    LLVMBuildBr(ir.builder, row.head);

    move_to(row.head);
    row.number = phi_from(number, before);
    row.first = phi_from(x, before);
    row.y = phi_from(y, before);
    row.z = phi_from(layers, before);
    row.end = lesser(width, subtract(row.entry_end, row.number));
    return row;
}

void end_rows(const row_walk *row) {
    LLVMValueRef number = add(row->number, load_range_size(row->block, 0)), y = add(row->y, int64(1));
    LLVMValueRef ends_layer = compare(y, LLVMIntEQ, load_range_size(row->block, 1));
    LLVMValueRef phis[] = {row->number, row->first, row->y, row->z};
    LLVMValueRef next[] = {number, int64(0), choose(ends_layer, int64(0), y),
                           add(row->z, LLVMBuildZExt(ir.builder, ends_layer, ir.i64, ""))};
    LLVMBasicBlockRef here = LLVMGetInsertBlock(ir.builder), done = new_block("done");
    for (size_t i = 0; i < COUNT_OF(phis); i++) LLVMAddIncoming(phis[i], &next[i], &here, 1);
    LLVMBuildCondBr(ir.builder, compare(number, LLVMIntULT, row->entry_end), row->head, done);
    move_to(done);
}
