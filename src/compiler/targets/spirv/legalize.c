// Copies a function, one instruction at a time. Each value of the original becomes a list of parts: an integer's limbs,
// an aggregate's fields, or the value itself.
#include "compiler/ir/build.h"
#include "compiler/ir/flow.h"
#include "compiler/passes/accesses.h"
#include "compiler/targets/spirv/integers.h"
#include "compiler/targets/spirv/passes.h"

#include <llvm-c/Target.h>
#include <string.h>

typedef LLVMValueRef *parts;

static struct {
    const kernel *of;
    LLVMTargetDataRef layout;
    const constant_pool *pool;
    LLVMValueRef pool_address, function;
    value_map values, blocks;
    value_list phis;
} copy;

static bool is_integer(LLVMTypeRef type) { return LLVMGetTypeKind(type) == LLVMIntegerTypeKind; }

static unsigned field_count(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) return LLVMCountStructElementTypes(type);
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind ? (unsigned)LLVMGetArrayLength2(type) : 0;
}

static LLVMTypeRef field_type(LLVMTypeRef type, unsigned field) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, field)
                                                       : LLVMGetElementType(type);
}

static uint64_t field_offset(LLVMTypeRef type, unsigned field) {
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) return LLVMOffsetOfElement(copy.layout, type, field);
    return field * LLVMABISizeOfType(copy.layout, LLVMGetElementType(type));
}

typedef LIST(LLVMTypeRef) type_list;

static void add_part_types(type_list *types, LLVMTypeRef type) {
    if (is_integer(type)) {
        for (unsigned i = 0; i < limb_count(LLVMGetIntTypeWidth(type)); i++)
            APPEND(*types, limb_type(LLVMGetIntTypeWidth(type)));
    } else if (!field_count(type)) {
        APPEND(*types, is_pointer(type) ? pointer_to(SPIRV_GENERIC) : type);
    }
    for (unsigned i = 0; i < field_count(type); i++) add_part_types(types, field_type(type, i));
}

static type_list part_types(LLVMTypeRef type) {
    type_list types = {0};
    add_part_types(&types, type);
    return types;
}

static parts single(LLVMValueRef value) {
    parts one = NEW_ARRAY(LLVMValueRef, 1);
    *one = value;
    return one;
}

// Addresses in integers and in memory are generic ones. For global memory those are the host's.
static parts from_bits(integer bits, LLVMTypeRef type) {
    return is_integer(type) ? bits.limbs : single(reinterpret(bits.limbs[0], part_types(type).items[0]));
}

static integer to_bits(parts value, LLVMTypeRef type) {
    if (is_integer(type)) return (integer){value, LLVMGetIntTypeWidth(type)};
    return integer_from(reinterpret(*value, integer_type((unsigned)LLVMSizeOfTypeInBits(copy.layout, type))));
}

static parts translate(LLVMValueRef original, LLVMOpcode opcode);

static parts parts_of(LLVMValueRef value) {
    parts known = map_get(&copy.values, value);
    if (known) return known;
    if (LLVMIsAConstantExpr(value)) return translate(value, LLVMGetConstOpcode(value));
    if (LLVMIsAGlobalVariable(value))
        return single(offset_pointer(copy.pool_address, map_get(&copy.pool->offsets, value)));
    if (LLVMIsAConstantInt(value)) return integer_constant(value).limbs;

    value_list all = {0};
    type_list types = part_types(LLVMTypeOf(value));
    if (LLVMIsUndef(value) || LLVMIsNull(value)) {
        FOR_EACH (type, types) APPEND(all, LLVMConstNull(*type));
        return all.items;
    }
    for (unsigned i = 0; i < field_count(LLVMTypeOf(value)); i++) {
        LLVMValueRef field = LLVMGetAggregateElement(value, i);
        parts inner = parts_of(field);
        for (size_t k = 0; k < part_types(LLVMTypeOf(field)).count; k++) APPEND(all, inner[k]);
    }
    return all.count ? all.items : single(value);
}

static parts operand(LLVMValueRef user, unsigned index) { return parts_of(LLVMGetOperand(user, index)); }

static integer bits_operand(LLVMValueRef user, unsigned index) {
    return to_bits(operand(user, index), LLVMTypeOf(LLVMGetOperand(user, index)));
}

static LLVMValueRef condition(LLVMValueRef value) { return compare(*parts_of(value), LLVMIntNE, int32(0)); }

// For an instruction whose types are all legal. The copy keeps its flags, and nothing that speaks of the old function.
static LLVMValueRef clone(LLVMValueRef original) {
    LLVMValueRef made = LLVMInstructionClone(original);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(made) - !!LLVMIsACallInst(made); i++)
        LLVMSetOperand(made, i, *operand(original, i));
    size_t count;
    LLVMValueMetadataEntry *notes = LLVMInstructionGetAllMetadataOtherThanDebugLoc(made, &count);
    for (unsigned i = 0; i < count; i++) LLVMSetMetadata(made, LLVMValueMetadataEntriesGetKind(notes, i), NULL);
    LLVMInsertIntoBuilder(ir.builder, made);
    return made;
}

static bool is_whole_access(LLVMTypeRef type, unsigned alignment) {
    return !is_integer(type) && !is_pointer(type) && alignment >= LLVMStoreSizeOfType(copy.layout, type);
}

// Loads into `value`, or stores from it. No access claims more alignment than its size: the launch block has less on
// some devices than elsewhere.
static void access(LLVMValueRef original, LLVMTypeRef type, parts value, LLVMValueRef address, unsigned alignment) {
    bool is_load = LLVMIsALoadInst(original), is_volatile = LLVMGetVolatile(original);
    for (unsigned i = 0; i < field_count(type); value += part_types(field_type(type, i++)).count) {
        int64_t offset = (int64_t)field_offset(type, i);
        access(original, field_type(type, i), value, offset_pointer(address, int64(offset)),
               alignment_at(alignment, offset));
    }
    if (field_count(type)) return;

    unsigned bits = (unsigned)LLVMSizeOfTypeInBits(copy.layout, type);
    if (is_whole_access(type, alignment)) {
        LLVMValueRef made =
            is_load ? *value = load_at(type, address, 0, bits / 8) : store_at(*value, address, 0, bits / 8);
        LLVMSetVolatile(made, is_volatile);
    } else if (is_load) {
        memcpy((void *)value, (void *)from_bits(integer_load(address, bits, alignment, is_volatile), type),
               limb_count(bits) * sizeof *value);
    } else {
        integer_store(to_bits(value, type), address, alignment, is_volatile);
    }
}

static parts translate_load(LLVMValueRef load) {
    LLVMTypeRef type = LLVMTypeOf(load);
    parts value = NEW_ARRAY(LLVMValueRef, part_types(type).count);
    bool is_argument = is_pointer(type) && LLVMIsAArgument(array_of(LLVMGetOperand(load, 0)));
    access(load, is_argument ? ir.i64 : type, value, *operand(load, 0), LLVMGetAlignment(load));

    // A pointer that the host passed cannot point to an item's own memory. Saying so gives cheaper accesses.
    if (is_argument) *value = cast_pointer(reinterpret(*value, pointer_to(SPIRV_GLOBAL)), SPIRV_GENERIC);
    return value;
}

// Words of its alignment, in case a driver drops that.
static parts translate_slot(LLVMValueRef slot) {
    unsigned word = alignment_at(8, LLVMGetAlignment(slot));
    uint64_t bytes = LLVMABISizeOfType(copy.layout, LLVMGetAllocatedType(slot));
    LLVMValueRef made =
        LLVMBuildAlloca(ir.builder, LLVMArrayType2(integer_type(8 * word), bytes ? (bytes + word - 1) / word : 1), "");
    LLVMSetAlignment(made, LLVMGetAlignment(slot));
    return single(cast_pointer(made, SPIRV_GENERIC));
}

static LLVMValueRef element_at(LLVMTypeRef type, LLVMValueRef array, LLVMValueRef index) {
    return LLVMBuildGEP2(ir.builder, type, array, &index, 1, "");
}

// flatten_layout and the optimiser have left one index. It stays an index of whole words where it can, and takes in a
// constant that follows it: from sums of bytes, Intel's driver does not see that items are adjacent.
static parts translate_address(LLVMValueRef step) {
    if (LLVMGetNumOperands(step) != 2) refuse_for_spirv(copy.of, "has a constant address of an unusual form");
    LLVMValueRef base = *operand(step, 0), index = integer_resize(bits_operand(step, 1), 64, true).limbs[0];
    int64_t size = (int64_t)LLVMABISizeOfType(copy.layout, LLVMGetGEPSourceElementType(step));
    if (LLVMIsAConstantInt(index) && LLVMIsAGetElementPtrInst(base)) {
        LLVMTypeRef word = LLVMGetGEPSourceElementType(base);
        int64_t bytes = LLVMConstIntGetSExtValue(multiply(index, int64(size))),
                word_bytes = LLVMGetIntTypeWidth(word) / 8;
        if (bytes % word_bytes == 0)
            return single(
                element_at(word, LLVMGetOperand(base, 0), add(LLVMGetOperand(base, 1), int64(bytes / word_bytes))));
    }
    unsigned word_bytes = alignment_at(8, size);
    return single(element_at(integer_type(8 * word_bytes), base, multiply(index, int64(size / word_bytes))));
}

static parts translate_field(LLVMValueRef original, bool inserts) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(original, 0));
    size_t start = 0, whole = part_types(type).count;
    for (unsigned depth = 0; depth < LLVMGetNumIndices(original); depth++) {
        unsigned field = LLVMGetIndices(original)[depth];
        for (unsigned i = 0; i < field; i++) start += part_types(field_type(type, i)).count;
        type = field_type(type, field);
    }
    if (!inserts) return operand(original, 0) + start;
    parts result = memcpy(allocate(whole * sizeof *result), (void *)operand(original, 0), whole * sizeof *result);
    memcpy((void *)(result + start), (void *)operand(original, 1), part_types(type).count * sizeof *result);
    return result;
}

static parts translate_choice(LLVMValueRef original) {
    type_list types = part_types(LLVMTypeOf(original));
    parts result = NEW_ARRAY(LLVMValueRef, types.count);
    if (LLVMIsAPHINode(original)) {
        APPEND(copy.phis, original);
        for (size_t i = 0; i < types.count; i++) result[i] = LLVMBuildPhi(ir.builder, types.items[i], "");
        return result;
    }
    LLVMValueRef holds = condition(LLVMGetOperand(original, 0));
    parts if_true = operand(original, 1), if_false = operand(original, 2);
    for (size_t i = 0; i < types.count; i++) result[i] = choose(holds, if_true[i], if_false[i]);
    return result;
}

static parts translate_call(LLVMValueRef original) {
    if (is_call_of(original, LOCAL_BASE_FUNCTION))
        return single(cast_pointer(LLVMGetParam(copy.function, 2), SPIRV_GENERIC));
    if (!calls_intrinsic(original, "ctpop.* ctlz.* cttz.*")) return single(clone(original));
    const char *name = name_of(callee_of(original)) + strlen("llvm.");
    return integer_count_bits(copy_text(name, strcspn(name, ".")), bits_operand(original, 0)).limbs;
}

static parts translate_conversion(LLVMValueRef original, LLVMOpcode opcode) {
    LLVMTypeRef type = LLVMTypeOf(original);
    if (opcode == LLVMUIToFP || opcode == LLVMSIToFP)
        return single(LLVMBuildCast(ir.builder, opcode, integer_value(bits_operand(original, 0), opcode == LLVMSIToFP),
                                    type, ""));
    unsigned bits = (unsigned)LLVMSizeOfTypeInBits(copy.layout, type);
    integer source = opcode == LLVMFPToUI || opcode == LLVMFPToSI
                         ? integer_from(LLVMBuildCast(ir.builder, opcode, *operand(original, 0), limb_type(bits), ""))
                         : bits_operand(original, 0);
    return from_bits(integer_resize(source, bits, opcode == LLVMSExt), type);
}

static LLVMBasicBlockRef translate_block(LLVMBasicBlockRef block);

// A block is copied when it is first reached, and so after those that dominate it.
static LLVMBasicBlockRef block_for(LLVMBasicBlockRef block) {
    LLVMBasicBlockRef known = map_get(&copy.blocks, LLVMBasicBlockAsValue(block));
    return known ? known : translate_block(block);
}

static void translate_branch(LLVMValueRef branch) {
    LLVMBasicBlockRef here = LLVMGetInsertBlock(ir.builder), first = block_for(LLVMGetSuccessor(branch, 0));
    LLVMBasicBlockRef second = LLVMIsConditional(branch) ? block_for(LLVMGetSuccessor(branch, 1)) : NULL;
    move_to(here);
    if (second)
        LLVMBuildCondBr(ir.builder, condition(LLVMGetCondition(branch)), first, second);
    else
        LLVMBuildBr(ir.builder, first);
}

static parts translate_swap(LLVMValueRef swap) {
    LLVMValueRef expected = *operand(swap, 1);
    LLVMValueRef made = LLVMBuildAtomicCmpXchgSyncScope(
        ir.builder, *operand(swap, 0), expected, *operand(swap, 2), LLVMGetCmpXchgSuccessOrdering(swap),
        LLVMGetCmpXchgFailureOrdering(swap), LLVMGetAtomicSyncScopeID(swap));
    parts result = NEW_ARRAY(LLVMValueRef, 2);
    result[0] = LLVMBuildExtractValue(ir.builder, made, 0, "");
    result[1] = integer_from(compare(result[0], LLVMIntEQ, expected)).limbs[0];
    return result;
}

// Of an instruction or a constant expression.
static parts translate(LLVMValueRef original, LLVMOpcode opcode) {
    switch (opcode) {
    case LLVMRet:
    case LLVMUnreachable: LLVMBuildRetVoid(ir.builder); return NULL;
    case LLVMBr: translate_branch(original); return NULL;
    case LLVMStore:
        access(original, LLVMTypeOf(LLVMGetOperand(original, 0)), operand(original, 0), *operand(original, 1),
               LLVMGetAlignment(original));
        return NULL;
    case LLVMLoad: return translate_load(original);
    case LLVMAlloca: return translate_slot(original);
    case LLVMGetElementPtr: return translate_address(original);
    case LLVMExtractValue:
    case LLVMInsertValue: return translate_field(original, opcode == LLVMInsertValue);
    case LLVMPHI:
    case LLVMSelect: return translate_choice(original);
    case LLVMFreeze:
    case LLVMAddrSpaceCast: return operand(original, 0);
    case LLVMCall: return translate_call(original);
    case LLVMAtomicCmpXchg: return translate_swap(original);
    case LLVMFCmp: return integer_from(clone(original)).limbs;
    case LLVMICmp:
        return integer_from(integer_compare(bits_operand(original, 0), LLVMGetICmpPredicate(original),
                                            bits_operand(original, 1)))
            .limbs;
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMFPToUI:
    case LLVMFPToSI:
    case LLVMUIToFP:
    case LLVMSIToFP:
    case LLVMPtrToInt:
    case LLVMPtrToAddr:
    case LLVMIntToPtr:
    case LLVMBitCast: return translate_conversion(original, opcode);
    default:
        if (!is_integer(LLVMTypeOf(original)) || opcode == LLVMAtomicRMW) return single(clone(original));
        return integer_operate(opcode, bits_operand(original, 0), bits_operand(original, 1)).limbs;
    }
}

static bool has_kind(LLVMValueRef instruction, LLVMTypeKind kind) {
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(instruction, (unsigned)i))) == kind) return true;
    return LLVMGetTypeKind(LLVMTypeOf(instruction)) == kind;
}

static void translate_instructions(LLVMBasicBlockRef block) {
    map_put(&copy.blocks, LLVMBasicBlockAsValue(block), LLVMGetInsertBlock(ir.builder));
    FOR_EACH_IN_BLOCK (each, block) {
        if (has_kind(each, LLVMVectorTypeKind))
            refuse_for_spirv(copy.of,
                             format("has a vector operation that cannot be split (%s)", LLVMPrintValueToString(each)));
        map_put(&copy.values, each, (void *)translate(each, LLVMGetInstructionOpcode(each)));
    }
}

static LLVMBasicBlockRef translate_block(LLVMBasicBlockRef block) {
    LLVMBasicBlockRef made = LLVMAppendBasicBlockInContext(ir.context, copy.function, "");
    move_to(made);
    translate_instructions(block);
    return made;
}

static void connect(LLVMValueRef phi) {
    parts made = parts_of(phi);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = map_get(&copy.blocks, LLVMBasicBlockAsValue(LLVMGetIncomingBlock(phi, i)));
        if (!from) continue; // never reached
        LLVMPositionBuilderBefore(ir.builder, LLVMGetBasicBlockTerminator(from));
        parts incoming = parts_of(LLVMGetIncomingValue(phi, i));
        for (size_t k = 0; k < part_types(LLVMTypeOf(phi)).count; k++) LLVMAddIncoming(made[k], &incoming[k], &from, 1);
    }
}

void legalize(LLVMValueRef from, LLVMValueRef to, LLVMValueRef block, LLVMValueRef pool_address,
              const constant_pool *pool, const kernel *of) {
    memset(&copy, 0, sizeof copy);
    copy.of = of;
    copy.layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(from));
    copy.pool = pool;
    copy.pool_address = cast_pointer(pool_address, SPIRV_GENERIC);
    copy.function = to;
    map_put(&copy.values, LLVMGetParam(from, 0), (void *)single(cast_pointer(block, SPIRV_GENERIC)));
    translate_instructions(LLVMGetEntryBasicBlock(from));
    FOR_EACH (phi, copy.phis) connect(*phi);
}
