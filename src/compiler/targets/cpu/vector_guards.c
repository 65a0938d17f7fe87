#include "compiler/targets/cpu/vector_guards.h"

#include "compiler/ir/build.h"
#include "compiler/ir/rare_paths.h"
#include "compiler/passes/guard_rare_calls.h"

#include <string.h>

#define KEEPER "hd.vector_guards" // refers to them, so that they last until the vectorisers have run

// The mask is the last parameter.
static LLVMValueRef declare_variant(LLVMValueRef guard, unsigned lanes, bool is_masked) {
    unsigned count = LLVMCountParams(guard);
    LLVMTypeRef *types = NEW_ARRAY(LLVMTypeRef, count + 1);
    for (unsigned i = 0; i < count; i++) types[i] = LLVMVectorType(LLVMTypeOf(LLVMGetParam(guard, i)), lanes);
    types[count] = types[GUARD_IS_NEEDED];
    const char *name = vector_guard_name(guard, lanes, is_masked); // a pack may call it already
    LLVMValueRef variant =
        LLVMGetOrInsertFunction(LLVMGetGlobalParent(guard), name, strlen(name),
                                LLVMFunctionType(types[GUARD_OTHERWISE], types, count + is_masked, false));
    static const char *const traits[] = {"nounwind", "memory", "willreturn"};
    for (size_t i = 0; i < COUNT_OF(traits); i++) add_attribute(variant, LLVMAttributeFunctionIndex, traits[i], 0);
    return variant;
}

void offer_vector_guards(LLVMModuleRef module) {
    value_list kept = {0};
    FOR_EACH_FUNCTION (guard, module) {
        if (!is_guard(guard)) continue;
        APPEND(kept, guard);
        strings variants = {0}, kinds = {0};
        for (unsigned i = 0; i < LLVMCountParams(guard); i++) ADD(kinds, "v");
        for (unsigned lanes = 2; lanes <= MOST_GUARD_LANES; lanes *= 2)
            for (int is_masked = 0; is_masked < 2; is_masked++) {
                APPEND(kept, declare_variant(guard, lanes, is_masked));
                ADD(variants, format("_ZGV_LLVM_%c%u%s_%s(%s)", is_masked ? 'M' : 'N', lanes, join(kinds, ""),
                                     name_of(guard), vector_guard_name(guard, lanes, is_masked)));
            }
        set_string_attribute(guard, "vector-function-abi-variant", join(variants, ","));
    }
    if (!kept.count) return;
    LLVMValueRef all = LLVMConstArray2(ir.pointer, kept.items, kept.count);
    LLVMSetInitializer(LLVMAddGlobal(module, LLVMTypeOf(all), KEEPER), all);
}

static LLVMValueRef phi_of(LLVMValueRef first, LLVMBasicBlockRef from) {
    LLVMValueRef phi = LLVMBuildPhi(ir.builder, LLVMTypeOf(first), "");
    LLVMAddIncoming(phi, &first, &from, 1);
    return phi;
}

static LLVMValueRef call_for_lane(LLVMValueRef guard, LLVMValueRef variant, LLVMValueRef lane) {
    value_list arguments = {0};
    APPEND(arguments, LLVMConstInt(ir.i1, 1, false));
    for (unsigned i = GUARD_OTHERWISE; i < LLVMCountParams(guard); i++)
        APPEND(arguments, LLVMBuildExtractElement(ir.builder, LLVMGetParam(variant, i), lane, ""));
    return call(guard, arguments.items, (unsigned)arguments.count);
}

static void define_variant(LLVMValueRef guard, LLVMValueRef variant, unsigned lanes) {
    make_internal(variant);
    force_inline(variant);
    LLVMBasicBlockRef entry = LLVMAppendBasicBlockInContext(ir.context, variant, "");
    move_to(entry);
    LLVMSetCurrentDebugLocation2(ir.builder, NULL);
    LLVMValueRef needs = LLVMGetParam(variant, GUARD_IS_NEEDED), otherwise = LLVMGetParam(variant, GUARD_OTHERWISE);
    if (LLVMCountParams(variant) > LLVMCountParams(guard)) // lanes that are off may hold poison
        needs = choose(LLVMGetLastParam(variant), needs, LLVMConstNull(LLVMTypeOf(needs)));
    LLVMValueRef all = LLVMBuildBitCast(ir.builder, LLVMBuildFreeze(ir.builder, needs, ""), integer_type(lanes), "");
    LLVMBasicBlockRef loop = new_block("rare_lanes"), done = new_block("");
    LLVMBuildCondBr(ir.builder, LLVMBuildIsNotNull(ir.builder, all, ""), loop, done);
    mark_rare(loop);

    move_to(loop);
    LLVMValueRef left = phi_of(all, entry), so_far = phi_of(otherwise, entry);
    LLVMValueRef lane =
        call_named("llvm.cttz.i32", ir.i32, VALUES(resize(left, 32, false), LLVMConstInt(ir.i1, 1, false)));
    LLVMValueRef next = LLVMBuildInsertElement(ir.builder, so_far, call_for_lane(guard, variant, lane), lane, "");
    LLVMValueRef later = both(left, subtract(left, like(left, 1)));
    LLVMAddIncoming(left, &later, &loop, 1);
    LLVMAddIncoming(so_far, &next, &loop, 1);
    LLVMBuildCondBr(ir.builder, LLVMBuildIsNotNull(ir.builder, later, ""), loop, done);

    move_to(done);
    LLVMValueRef result = phi_of(otherwise, entry);
    LLVMAddIncoming(result, &next, &loop, 1);
    LLVMBuildRet(ir.builder, result);
}

void finish_vector_guards(LLVMModuleRef module) {
    LLVMValueRef keeper = LLVMGetNamedGlobal(module, KEEPER);
    if (!keeper) return;
    LLVMDeleteGlobal(keeper);
    FOR_EACH_FUNCTION (guard, module)
        for (unsigned lanes = 2; is_guard(guard) && lanes <= MOST_GUARD_LANES; lanes *= 2)
            for (int is_masked = 0; is_masked < 2; is_masked++)
                define_variant(guard, LLVMGetNamedFunction(module, vector_guard_name(guard, lanes, is_masked)), lanes);
    release_guards(module);
    run_passes(module, "globaldce,always-inline,globaldce", NULL);
}
