// One instruction of an item, for all lanes of a pack.
#include "compiler/ir/build.h"
#include "compiler/passes/item_copies.h"
#include "compiler/passes/lockstep/pack.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

unsigned pack_alignment(const stream *along, packing how) {
    return along->has_store || how.aligns_loads ? alignment_at(how.alignment, along->of_base.stride * how.lanes) : 1;
}

static bool can_be_vector_element(LLVMTypeRef type, uint64_t bytes) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMIntegerTypeKind)
        return LLVMGetIntTypeWidth(type) == 8 * bytes && !(bytes & (bytes - 1)) && bytes <= 8;
    return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind || kind == LLVMHalfTypeKind ||
           kind == LLVMPointerTypeKind;
}

static LLVMValueRef call_masked(const char *name, LLVMTypeRef vector, LLVMValueRef *arguments, unsigned count) {
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(ir.builder)));
    return call(
        LLVMGetIntrinsicDeclaration(module, LLVMLookupIntrinsicID(name, strlen(name)), TYPES(vector, ir.pointer)),
        arguments, count);
}

static void store_as_vector(const pack *from, LLVMValueRef store, LLVMValueRef address, unsigned alignment,
                            LLVMValueRef mask) {
    LLVMValueRef vector = vector_of(&from->values, LLVMGetOperand(store, 0));
    LLVMValueRef packed = mask ? call_masked("llvm.masked.store", LLVMTypeOf(vector),
                                             VALUES(vector, address, vector_of(&from->values, mask)))
                               : LLVMBuildStore(ir.builder, vector, address);
    LLVMInstructionSetDebugLoc(packed, LLVMInstructionGetDebugLoc(store));
    if (mask) return;
    LLVMSetAlignment(packed, alignment);
    if (from->how.bypasses_cache)
        set_metadata(packed, "nontemporal",
                     LLVMMDNodeInContext2(ir.context, (LLVMMetadataRef[]){LLVMValueAsMetadata(int32(1))}, 1));
}

static void load_as_vector(pack *into, LLVMValueRef load, LLVMValueRef address, unsigned alignment, LLVMValueRef mask) {
    LLVMTypeRef type = LLVMVectorType(LLVMTypeOf(load), into->how.lanes);
    LLVMValueRef vector = mask ? call_masked("llvm.masked.load", type,
                                             VALUES(address, vector_of(&into->values, mask), LLVMConstNull(type)))
                               : LLVMBuildLoad2(ir.builder, type, address, "");
    if (!mask) LLVMSetAlignment(vector, alignment);
    set_vector(&into->values, load, vector);
}

// What the item promises of itself need not hold of a lane that is off, nor, of `restrict`, from one round of a loop to
// the next without the annotation that starts its scope.
static LLVMValueRef copy_for_lane(const pack *into, unsigned lane, LLVMValueRef step) {
    LLVMValueRef copy = copy_instruction(&into->values.lanes[lane], step);
    if (into->plan->has_masks && into->how.computes_in_vectors) drop_promises(copy);
    if (into->plan->has_masks && LLVMIsACallInst(copy))
        for (unsigned place = 0; place <= LLVMGetNumArgOperands(copy); place++)
            LLVMRemoveCallSiteEnumAttribute(copy, place, LLVMGetEnumAttributeKindForName("noundef", strlen("noundef")));
    if (into->plan->has_loops) remove_metadata(copy, "noalias");
    return copy;
}

// Each lane's address is spelled as a constant distance from the pack's start, with the alignment that follows.
// That is all that the code generator needs to merge them.
static void copy_stream_access(pack *into, const memory_access *access, const stream *along) {
    LLVMValueRef start = into->stream_starts[along - into->plan->streams.items], step = access->instruction;
    unsigned alignment = pack_alignment(along, into->how);
    int64_t distance = access->offset - along->aligned_offset;
    if (access->is_store && is_contiguous(access) && !distance &&
        can_be_vector_element(LLVMTypeOf(LLVMGetOperand(step, 0)), access->bytes)) {
        store_as_vector(into, step, start, alignment, NULL);
        return;
    }
    if (!access->is_store && is_contiguous(access) && into->how.computes_in_vectors &&
        fills_lane(&into->values, access)) {
        load_as_vector(into, step, offset_pointer(start, int64(distance)), alignment_at(alignment, distance), NULL);
        return;
    }
    for (unsigned lane = 0; lane < into->how.lanes; lane++, distance += along->of_base.stride) {
        LLVMValueRef address = offset_pointer(start, int64(distance)), copy = copy_for_lane(into, lane, step);
        LLVMSetOperand(copy, access->is_store, address);
        if (alignment_at(alignment, distance) > LLVMGetAlignment(copy))
            LLVMSetAlignment(copy, alignment_at(alignment, distance));
    }
}

// False if it is left to each lane.
static bool merge_access(pack *into, const memory_access *access, LLVMValueRef mask) {
    const stream *along = into->stream_starts && !mask ? stream_of(into->plan, access) : NULL;
    if (along) {
        copy_stream_access(into, access, along);
        return true;
    }
    if (!into->values.takes_integers || !is_contiguous(access) || !fills_lane(&into->values, access) ||
        !can_confirm_stride(into->plan->analysis, access->base, &(value_list){0}))
        return false;
    LLVMValueRef step = access->instruction;
    LLVMValueRef address = copy_of(&into->values.lanes[0], LLVMGetOperand(step, access->is_store));
    if (access->is_store)
        store_as_vector(into, step, address, 1, mask);
    else
        load_as_vector(into, step, address, 1, mask);
    return true;
}

static bool may_do_harm(LLVMValueRef step) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(step);
    return opcode == LLVMLoad || opcode == LLVMStore || opcode == LLVMUDiv || opcode == LLVMSDiv ||
           opcode == LLVMURem || opcode == LLVMSRem || (opcode == LLVMCall && !LLVMIsAIntrinsicInst(step));
}

static void copy_if_lane_is_on(const pack *into, unsigned lane, LLVMValueRef step, LLVMValueRef mask) {
    LLVMBasicBlockRef before = LLVMGetInsertBlock(ir.builder), after = new_block("");
    continue_if(copy_of(&into->values.lanes[lane], mask), after);
    LLVMValueRef copy = copy_for_lane(into, lane, step);
    LLVMBuildBr(ir.builder, after);
    move_to(after);
    if (LLVMTypeOf(step) == ir.void_type) return;
    LLVMValueRef result = LLVMBuildPhi(ir.builder, LLVMTypeOf(step), "");
    LLVMAddIncoming(result, (LLVMValueRef[]){LLVMConstNull(LLVMTypeOf(step)), copy},
                    (LLVMBasicBlockRef[]){before, LLVMGetInstructionParent(copy)}, 2);
    map_put(&into->values.lanes[lane], step, result);
}

// What is the same in all lanes is left to be hoisted. An index is kept for each lane too, for addresses.
void copy_step(pack *into, LLVMValueRef step, LLVMValueRef mask) {
    const memory_access *access = access_made_by(into->plan, step);
    if (access && merge_access(into, access, mask)) return;
    bool differs = varies(into->plan->analysis, step);
    if (differs && into->how.computes_in_vectors && widen(&into->values, step) &&
        !progression_of(into->plan->analysis, step).is_linear)
        return;
    for (unsigned lane = 0; lane < into->how.lanes; lane++) {
        if (mask && differs && may_do_harm(step))
            copy_if_lane_is_on(into, lane, step, mask);
        else
            copy_for_lane(into, lane, step);
    }
}
