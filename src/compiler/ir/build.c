#include "compiler/ir/build.h"

#include <llvm-c/IRReader.h>
#include <string.h>

LLVMValueRef begin_function(LLVMModuleRef module, const char *name, LLVMTypeRef result, LLVMTypeRef *parameters,
                            unsigned count) {
    LLVMValueRef function = LLVMAddFunction(module, name, LLVMFunctionType(result, parameters, count, false));
    make_internal(function);
    add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
    move_to(LLVMAppendBasicBlockInContext(ir.context, function, "entry"));
    LLVMSetCurrentDebugLocation2(ir.builder, NULL);
    return function;
}

void move_to(LLVMBasicBlockRef block) { LLVMPositionBuilderAtEnd(ir.builder, block); }

static LLVMValueRef current_function(void) { return LLVMGetBasicBlockParent(LLVMGetInsertBlock(ir.builder)); }

LLVMBasicBlockRef new_block(const char *name) {
    return LLVMAppendBasicBlockInContext(ir.context, current_function(), name);
}

LLVMValueRef int32(uint32_t value) { return LLVMConstInt(ir.i32, value, false); }
LLVMValueRef int64(int64_t value) { return LLVMConstInt(ir.i64, (unsigned long long)value, true); }
LLVMValueRef like(LLVMValueRef model, int64_t value) {
    return LLVMBuildIntCast2(ir.builder, int64(value), LLVMTypeOf(model), true, "");
}
LLVMValueRef add(LLVMValueRef a, LLVMValueRef b) { return LLVMBuildAdd(ir.builder, a, b, ""); }
LLVMValueRef subtract(LLVMValueRef a, LLVMValueRef b) { return LLVMBuildSub(ir.builder, a, b, ""); }
LLVMValueRef multiply(LLVMValueRef a, LLVMValueRef b) { return LLVMBuildMul(ir.builder, a, b, ""); }
LLVMValueRef both(LLVMValueRef a, LLVMValueRef b) { return LLVMBuildAnd(ir.builder, a, b, ""); }
LLVMValueRef either(LLVMValueRef a, LLVMValueRef b) { return LLVMBuildOr(ir.builder, a, b, ""); }
LLVMValueRef differing(LLVMValueRef a, LLVMValueRef b) { return LLVMBuildXor(ir.builder, a, b, ""); }
LLVMValueRef shift_left(LLVMValueRef value, LLVMValueRef bits) { return LLVMBuildShl(ir.builder, value, bits, ""); }
LLVMValueRef shift_right(LLVMValueRef value, LLVMValueRef bits) { return LLVMBuildLShr(ir.builder, value, bits, ""); }

LLVMValueRef resize(LLVMValueRef integer, unsigned bits, bool is_signed) {
    return LLVMBuildIntCast2(ir.builder, integer, integer_type(bits), is_signed, "");
}

LLVMValueRef reinterpret(LLVMValueRef value, LLVMTypeRef type) {
    if (LLVMTypeOf(value) == type) return value;
    if (is_pointer(LLVMTypeOf(value))) return reinterpret(LLVMBuildPtrToInt(ir.builder, value, ir.i64, ""), type);
    if (is_pointer(type)) return LLVMBuildIntToPtr(ir.builder, reinterpret(value, ir.i64), type, "");
    return LLVMBuildBitCast(ir.builder, value, type, "");
}

LLVMValueRef compare(LLVMValueRef a, LLVMIntPredicate predicate, LLVMValueRef b) {
    return LLVMBuildICmp(ir.builder, predicate, a, b, "");
}

LLVMValueRef choose(LLVMValueRef condition, LLVMValueRef if_true, LLVMValueRef if_false) {
    return LLVMBuildSelect(ir.builder, condition, if_true, if_false, "");
}

LLVMValueRef lesser(LLVMValueRef a, LLVMValueRef b) { return choose(compare(a, LLVMIntULT, b), a, b); }

LLVMValueRef add_indices(LLVMValueRef a, LLVMValueRef b) {
    LLVMValueRef sum = LLVMBuildNUWAdd(ir.builder, a, b, "");
    if (LLVMIsAInstruction(sum)) LLVMSetNSW(sum, true);
    return sum;
}

LLVMTypeRef pointer_to(unsigned address_space) { return LLVMPointerTypeInContext(ir.context, address_space); }

LLVMValueRef cast_pointer(LLVMValueRef pointer, unsigned address_space) {
    return LLVMBuildPointerCast(ir.builder, pointer, pointer_to(address_space), "");
}

LLVMValueRef offset_pointer(LLVMValueRef pointer, LLVMValueRef bytes) {
    return LLVMBuildGEP2(ir.builder, ir.i8, pointer, &bytes, 1, "");
}

unsigned alignment_at(unsigned alignment, int64_t offset) {
    uint64_t bits = alignment | (uint64_t)offset;
    return (unsigned)(bits & -bits);
}

static LLVMValueRef field_at(LLVMValueRef pointer, uint64_t offset) {
    return LLVMBuildInBoundsGEP2(ir.builder, ir.i8, pointer, VALUES(int64((int64_t)offset)), "");
}

LLVMValueRef load_at(LLVMTypeRef type, LLVMValueRef pointer, uint64_t offset, unsigned pointer_alignment) {
    LLVMValueRef load = LLVMBuildLoad2(ir.builder, type, field_at(pointer, offset), "");
    LLVMSetAlignment(load, alignment_at(pointer_alignment, (int64_t)offset));
    return load;
}

LLVMValueRef store_at(LLVMValueRef value, LLVMValueRef pointer, uint64_t offset, unsigned pointer_alignment) {
    LLVMValueRef store = LLVMBuildStore(ir.builder, value, field_at(pointer, offset));
    LLVMSetAlignment(store, alignment_at(pointer_alignment, (int64_t)offset));
    return store;
}

LLVMValueRef make_pair(LLVMTypeRef type, LLVMValueRef first, LLVMValueRef second) {
    return LLVMBuildInsertValue(ir.builder, LLVMBuildInsertValue(ir.builder, LLVMGetPoison(type), first, 0, ""), second,
                                1, "");
}

LLVMValueRef call(LLVMValueRef function, LLVMValueRef *arguments, unsigned count) {
    LLVMValueRef made = LLVMBuildCall2(ir.builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
    LLVMSetInstructionCallConv(made, LLVMGetFunctionCallConv(function));
    return made;
}

LLVMValueRef call_named(const char *name, LLVMTypeRef result, LLVMValueRef *arguments, unsigned count) {
    LLVMTypeRef *parameters = NEW_ARRAY(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++) parameters[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
    LLVMModuleRef module = LLVMGetGlobalParent(current_function());
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    return LLVMBuildCall2(ir.builder, type, function ? function : LLVMAddFunction(module, name, type), arguments, count,
                          "");
}

void continue_if(LLVMValueRef condition, LLVMBasicBlockRef otherwise) {
    LLVMBasicBlockRef next = new_block("");
    LLVMBuildCondBr(ir.builder, condition, next, otherwise);
    move_to(next);
}

counted_loop begin_loop(LLVMValueRef from, LLVMValueRef to, LLVMValueRef step) {
    LLVMBasicBlockRef before = LLVMGetInsertBlock(ir.builder);
    counted_loop loop = {.to = to, .step = step};
    loop.body = new_block("loop");
    loop.next = new_block("next");
    loop.after = new_block("after");
    LLVMBuildCondBr(ir.builder, compare(from, LLVMIntULT, to), loop.body, loop.after);
    move_to(loop.body);
    loop.index = LLVMBuildPhi(ir.builder, LLVMTypeOf(from), "index");
    LLVMAddIncoming(loop.index, &from, &before, 1);
    return loop;
}

LLVMValueRef end_loop(const counted_loop *loop) {
    LLVMBasicBlockRef next = loop->next;
    LLVMBuildBr(ir.builder, next);
    move_to(next);
    LLVMValueRef advanced = add_indices(loop->index, loop->step);
    LLVMAddIncoming(loop->index, &advanced, &next, 1);
    LLVMValueRef back = LLVMBuildCondBr(ir.builder, compare(advanced, LLVMIntULT, loop->to), loop->body, loop->after);
    move_to(loop->after);
    return back;
}

// Gives the loop properties, in which !0 is a new access group, and returns that group. Only the parser can make
// distinct metadata.
static LLVMMetadataRef set_loop_properties(LLVMValueRef back_branch, const char *properties) {
    const char *text = format("!marks = !{!0, !1}\n!0 = distinct !{}\n!1 = distinct !{!1, %s}\n", properties);
    LLVMModuleRef parsed;
    char *complaint;
    LLVMParseIRInContext2(ir.context, LLVMCreateMemoryBufferWithMemoryRange(text, strlen(text), "", true), &parsed,
                          &complaint);
    LLVMValueRef marks[2];
    LLVMGetNamedMetadataOperands(parsed, "marks", marks);
    set_metadata(back_branch, "llvm.loop", LLVMValueAsMetadata(marks[1]));
    return LLVMValueAsMetadata(marks[0]);
}

#define NO_UNROLLING "!{!\"llvm.loop.unroll.disable\"}"
#define NO_INTERLEAVING "!{!\"llvm.loop.interleave.count\", i32 1}"
#define WIDTH "!{!\"llvm.loop.vectorize.width\", i32 %u}"
#define PARALLEL "!{!\"llvm.loop.parallel_accesses\", !0}"

void forbid_unrolling(LLVMValueRef back_branch) { set_loop_properties(back_branch, NO_UNROLLING); }

void unroll_by(LLVMValueRef back_branch, unsigned factor) {
    set_loop_properties(back_branch, format("!{!\"llvm.loop.unroll.count\", i32 %u}", factor));
}

void mark_seldom(LLVMValueRef back_branch) {
    set_loop_properties(back_branch, NO_UNROLLING ", !{!\"" SELDOM_LOOP "\"}");
}

void mark_parallel(LLVMValueRef body_call, LLVMValueRef back_branch) {
    set_metadata(body_call, "llvm.access.group", set_loop_properties(back_branch, PARALLEL));
}

void mark_parallel_and_rolled(LLVMValueRef body_call, LLVMValueRef back_branch, unsigned lanes) {
    set_metadata(body_call, "llvm.access.group",
                 set_loop_properties(back_branch, format(NO_UNROLLING ", " PARALLEL ", " WIDTH, lanes)));
}

void mark_short(LLVMValueRef back_branch, unsigned lanes, value_list parallel_accesses) {
    LLVMMetadataRef group =
        set_loop_properties(back_branch, format(NO_UNROLLING ", " NO_INTERLEAVING ", " PARALLEL ", " WIDTH, lanes));
    FOR_EACH (each, parallel_accesses) set_metadata(*each, "llvm.access.group", group);
}

// The first operand is the loop itself.
value_list loop_properties(LLVMValueRef branch) {
    value_list properties = {0};
    LLVMValueRef loop = metadata_of(branch, "llvm.loop");
    for (unsigned i = 1; loop && i < LLVMGetMDNodeNumOperands(loop); i++) APPEND(properties, LLVMGetOperand(loop, i));
    return properties;
}

bool has_loop_property(LLVMValueRef branch, const char *name) {
    value_list properties = loop_properties(branch);
    FOR_EACH (each, properties) {
        unsigned length = 0;
        const char *own = LLVMGetMDNodeNumOperands(*each) ? LLVMGetMDString(LLVMGetOperand(*each, 0), &length) : NULL;
        if (own && equals(copy_text(own, length), name)) return true;
    }
    return false;
}

LLVMValueRef build_like(LLVMValueRef constant, LLVMValueRef *parts, unsigned count) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (!LLVMIsAConstantExpr(constant)) {
        LLVMValueRef whole = LLVMGetPoison(type);
        for (unsigned i = 0; i < count; i++)
            whole = LLVMIsAConstantVector(constant) ? LLVMBuildInsertElement(ir.builder, whole, parts[i], int32(i), "")
                                                    : LLVMBuildInsertValue(ir.builder, whole, parts[i], i, "");
        return whole;
    }
    LLVMOpcode opcode = LLVMGetConstOpcode(constant);
    if (opcode == LLVMGetElementPtr)
        return LLVMBuildGEPWithNoWrapFlags(ir.builder, LLVMGetGEPSourceElementType(constant), parts[0], parts + 1,
                                           count - 1, "", LLVMGEPGetNoWrapFlags(constant));
    return count == 1 ? LLVMBuildCast(ir.builder, opcode, parts[0], type, "")
                      : LLVMBuildBinOp(ir.builder, opcode, parts[0], parts[1], "");
}
