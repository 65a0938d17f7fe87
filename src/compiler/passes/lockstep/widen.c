#include "compiler/passes/lockstep/widen.h"

#include "compiler/ir/build.h"
#include "compiler/ir/rare_paths.h"

#include <llvm-c/DebugInfo.h>

// All their operands have the result's type.
static const char elementwise[] =
    "fma.* fmuladd.* sqrt.* fabs.* copysign.* floor.* ceil.* trunc.* rint.* nearbyint.* round.* roundeven.* "
    "minnum.* maxnum.* minimumnum.* maximumnum.* smin.* smax.* umin.* umax.* fshl.* fshr.* ctpop.* bswap.*";

static bool is_real(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMFloatTypeKind || LLVMGetTypeKind(type) == LLVMDoubleTypeKind;
}

bool is_lane(const pack_values *pack, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return is_real(type) || type == ir.i1 || type == ir.i32 || type == ir.i64 ||
           (pack->takes_integers && (type == ir.i8 || type == integer_type(16)));
}

bool fills_lane(const pack_values *pack, const memory_access *access) {
    LLVMValueRef value = access->is_store ? LLVMGetOperand(access->instruction, 0) : access->instruction;
    return pack->takes_integers ? is_lane(pack, value) && LLVMTypeOf(value) != ir.i1 : is_real(LLVMTypeOf(value));
}

static unsigned input_count(LLVMValueRef instruction) {
    return (unsigned)LLVMGetNumOperands(instruction) - (LLVMIsACallInst(instruction) != NULL);
}

static bool has_vector_form(LLVMValueRef instruction, unsigned lanes) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMCall)
        return calls_intrinsic(instruction, elementwise) || (calls_guard(instruction) && lanes <= MOST_GUARD_LANES);
    if (opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem) return false;
    return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction) || LLVMIsACmpInst(instruction) ||
           opcode == LLVMFNeg || opcode == LLVMSelect || opcode == LLVMFreeze;
}

bool can_widen(const pack_values *pack, LLVMValueRef original) {
    if (!is_lane(pack, original) || !has_vector_form(original, pack->count)) return false;
    for (unsigned i = 0; i < input_count(original); i++)
        if (!is_lane(pack, LLVMGetOperand(original, i))) return false;
    return true;
}

static bool gains(const pack_values *pack, LLVMValueRef instruction) {
    if (!can_widen(pack, instruction)) return false;
    for (unsigned i = 0; i < input_count(instruction); i++)
        if (map_get(&pack->vectors, LLVMGetOperand(instruction, i))) return true;
    return is_real(LLVMTypeOf(instruction));
}

LLVMValueRef vector_of(const pack_values *pack, LLVMValueRef original) {
    LLVMValueRef vector = map_get(&pack->vectors, original);
    if (vector) return vector;
    vector = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(original), pack->count));
    for (unsigned lane = 0; lane < pack->count; lane++) {
        LLVMValueRef copy = map_get(&pack->lanes[lane], original);
        vector = LLVMBuildInsertElement(ir.builder, vector, copy ? copy : original, int64(lane), "");
    }
    return vector;
}

static LLVMValueRef build_call(LLVMValueRef original, LLVMTypeRef type, value_list inputs) {
    LLVMValueRef callee = callee_of(original);
    if (is_guard(callee))
        return call_named(vector_guard_name(callee, LLVMGetVectorSize(type), false), type, inputs.items,
                          (unsigned)inputs.count);
    return call(LLVMGetIntrinsicDeclaration(module_of(original), LLVMGetIntrinsicID(callee), &type, 1), inputs.items,
                (unsigned)inputs.count);
}

static LLVMValueRef build_vector(LLVMValueRef original, LLVMTypeRef type, value_list inputs) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(original);
    LLVMValueRef *in = inputs.items;
    if (LLVMIsACastInst(original)) return LLVMBuildCast(ir.builder, opcode, in[0], type, "");
    switch (opcode) {
    case LLVMCall: return build_call(original, type, inputs);
    case LLVMICmp: return compare(in[0], LLVMGetICmpPredicate(original), in[1]);
    case LLVMFCmp: return LLVMBuildFCmp(ir.builder, LLVMGetFCmpPredicate(original), in[0], in[1], "");
    case LLVMSelect: return choose(in[0], in[1], in[2]);
    case LLVMFNeg: return LLVMBuildFNeg(ir.builder, in[0], "");
    case LLVMFreeze: return LLVMBuildFreeze(ir.builder, in[0], "");
    default: return LLVMBuildBinOp(ir.builder, opcode, in[0], in[1], "");
    }
}

void set_vector(pack_values *pack, LLVMValueRef original, LLVMValueRef vector) {
    if (LLVMIsAInstruction(vector)) LLVMInstructionSetDebugLoc(vector, LLVMInstructionGetDebugLoc(original));
    map_put(&pack->vectors, original, vector);
    for (unsigned lane = 0; lane < pack->count; lane++)
        map_put(&pack->lanes[lane], original, LLVMBuildExtractElement(ir.builder, vector, int64(lane), ""));
}

bool widen(pack_values *pack, LLVMValueRef original) {
    if (!gains(pack, original)) return false;
    value_list inputs = {.items = NEW_ARRAY(LLVMValueRef, input_count(original)), .count = input_count(original)};
    for (unsigned i = 0; i < inputs.count; i++) inputs.items[i] = vector_of(pack, LLVMGetOperand(original, i));
    LLVMValueRef vector = build_vector(original, LLVMVectorType(LLVMTypeOf(original), pack->count), inputs);
    if (LLVMIsAInstruction(vector) && LLVMCanValueUseFastMathFlags(vector) && LLVMCanValueUseFastMathFlags(original))
        LLVMSetFastMathFlags(vector, LLVMGetFastMathFlags(original));
    set_vector(pack, original, vector);
    return true;
}
