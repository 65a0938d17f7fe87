#include "compiler/passes/pointer_targets.h"

#include "compiler/ir/calls.h"
#include "compiler/passes/spans.h"

#include <llvm-c/Target.h>

enum { ADDRESS_BYTES = 8, MOST_EXACT_UNIONS = 8, MOST_PLACES = 256, MOST_TRACKED_BYTES = 1 << 17, UNKNOWN_LENGTH = -1 };

// At these offsets, a value or an object may hold an address that lies so far into a function, a global or a stack
// slot. The host's memory is one object, NULL.
typedef struct {
    span at, into;
    LLVMValueRef object;
    unsigned unions;
} fact;
typedef LIST(fact) facts;

static LLVMTargetDataRef layout;
static facts stored_for_host; // by the instruction that was visited last

static int64_t size_of(LLVMTypeRef type) {
    return LLVMTypeIsSized(type) ? (int64_t)LLVMABISizeOfType(layout, type) : 0;
}
static int64_t bytes_in(LLVMValueRef value) { return size_of(LLVMTypeOf(value)); }
static span anywhere(void) { return span_of_multiples(1); }

static facts *entry(value_map *map, LLVMValueRef key) {
    if (!map_get(map, key)) map_put(map, key, allocate(sizeof(facts)));
    return map_get(map, key);
}

// A pointer that moves in a loop would never settle, so it soon loses its bounds. So does an address that is
// copied along an array.
static void learn(pointer_targets *known, facts *list, fact new) {
    size_t places = 0;
    FOR_EACH (old, *list) places += old->object == new.object;
    if (places > MOST_PLACES) new.at = anywhere();
    FOR_EACH (old, *list) {
        if (old->object != new.object || !same_span(old->at, new.at)) continue;
        span wider = span_union(old->into, new.into);
        if (same_span(wider, old->into)) return;
        old->into = ++old->unions > MOST_EXACT_UNIONS ? span_sum(wider, span_of_multiples(wider.stride)) : wider;
        known->has_grown = true;
        return;
    }
    APPEND(*list, (fact){new.at, new.into, new.object, 0});
    known->has_grown |= list != &stored_for_host;
}

static void copy(pointer_targets *known, facts *to, span to_at, const facts *from, span from_at, int64_t bytes) {
    for (size_t i = 0, count = from->count; i < count; i++) {
        fact each = from->items[i];
        each.at = span_difference(each.at, from_at);
        if (!clip_span(&each.at, bytes == UNKNOWN_LENGTH ? MOST_TRACKED_BYTES : bytes - ADDRESS_BYTES)) continue;
        each.at = bytes == UNKNOWN_LENGTH && to == from ? anywhere() : span_sum(each.at, to_at);
        learn(known, to, each);
    }
}

static const facts *of_host(void) {
    static fact any;
    static const facts all = {&any, 1, 1};
    any = (fact){.at = anywhere(), .into = anywhere()};
    return &all;
}

static facts *facts_of(pointer_targets *known, LLVMValueRef value);

static const facts *contents_of(pointer_targets *known, LLVMValueRef object) {
    if (!object || (LLVMIsAGlobalVariable(object) && LLVMIsDeclaration(object))) return of_host();
    bool is_constant = LLVMIsAGlobalVariable(object) && LLVMIsGlobalConstant(object);
    return is_constant ? facts_of(known, LLVMGetInitializer(object)) : entry(&known->contents, object);
}

static void assign(pointer_targets *known, facts *to, const facts *from, LLVMValueRef sized_like) {
    copy(known, to, span_at(0), from, span_at(0), bytes_in(sized_like));
}

static void load(pointer_targets *known, facts *to, LLVMValueRef pointer, int64_t bytes) {
    const facts *sources = facts_of(known, pointer);
    for (size_t i = 0; i < sources->count; i++)
        copy(known, to, span_at(0), contents_of(known, sources->items[i].object), sources->items[i].into, bytes);
}

static facts *place_to_store(pointer_targets *known, LLVMValueRef object) {
    return object ? entry(&known->contents, object) : &stored_for_host;
}

static void store(pointer_targets *known, LLVMValueRef pointer, LLVMValueRef value) {
    FOR_EACH (to, *facts_of(known, pointer))
        copy(known, place_to_store(known, to->object), to->into, facts_of(known, value), span_at(0), bytes_in(value));
}

static void copy_memory(pointer_targets *known, LLVMValueRef call) {
    LLVMValueRef length = LLVMIsAConstantInt(LLVMGetOperand(call, 2));
    FOR_EACH (to, *facts_of(known, LLVMGetOperand(call, 0)))
        FOR_EACH (from, *facts_of(known, LLVMGetOperand(call, 1)))
            copy(known, place_to_store(known, to->object), to->into, contents_of(known, from->object), from->into,
                 length ? LLVMConstIntGetSExtValue(length) : UNKNOWN_LENGTH);
}

// Makes `type` that of the member.
static int64_t offset_of_member(LLVMTypeRef *type, int64_t index) {
    LLVMTypeRef whole = *type;
    if (LLVMGetTypeKind(whole) != LLVMStructTypeKind) return index * size_of(*type = LLVMGetElementType(whole));
    *type = LLVMStructGetTypeAtIndex(whole, (unsigned)index);
    return (int64_t)LLVMOffsetOfElement(layout, whole, (unsigned)index);
}

// Otherwise it may lie just past its array.
static bool is_only_accessed(LLVMValueRef address) {
    value_list users = users_of(address);
    FOR_EACH (user, users) {
        bool is_access = LLVMIsALoadInst(*user) || LLVMIsAMemIntrinsic(*user) ||
                         (LLVMIsAStoreInst(*user) && LLVMGetOperand(*user, 0) != address);
        if (!is_access && !(LLVMIsAGetElementPtrInst(*user) && LLVMIsNull(LLVMGetOperand(*user, 1)))) return false;
    }
    return true;
}

static span distance_of(LLVMValueRef step) {
    LLVMTypeRef type = LLVMArrayType2(LLVMGetGEPSourceElementType(step), 0);
    span distance = span_at(0);
    for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(step); i++) {
        LLVMValueRef index = LLVMIsAConstantInt(LLVMGetOperand(step, i));
        uint64_t count = LLVMGetTypeKind(type) == LLVMArrayTypeKind ? LLVMGetArrayLength2(type) : 0;
        int64_t bytes = offset_of_member(&type, index ? (int32_t)LLVMConstIntGetSExtValue(index) : 1);
        if (index)
            distance = span_sum(distance, span_at(bytes));
        else
            distance = span_sum(distance, count ? span_of_elements(bytes, count + !is_only_accessed(step))
                                                : span_of_multiples(bytes));
    }
    return distance;
}

static void displace(pointer_targets *known, LLVMValueRef result, LLVMValueRef operand, span distance) {
    span at = span_of_multiples(ADDRESS_BYTES);
    const facts *sources = facts_of(known, operand);
    for (size_t i = 0; i < sources->count && clip_span(&at, bytes_in(result) - ADDRESS_BYTES); i++)
        learn(known, facts_of(known, result),
              (fact){at, span_sum(sources->items[i].into, distance), sources->items[i].object, 0});
}

static void visit_member(pointer_targets *known, LLVMValueRef access) {
    LLVMValueRef whole = LLVMGetOperand(access, 0);
    LLVMTypeRef type = LLVMTypeOf(whole);
    int64_t offset = 0;
    for (unsigned i = 0; i < LLVMGetNumIndices(access); i++)
        offset += offset_of_member(&type, LLVMGetIndices(access)[i]);
    facts *result = facts_of(known, access);
    if (LLVMIsAExtractValueInst(access)) {
        copy(known, result, span_at(0), facts_of(known, whole), span_at(offset), size_of(type));
        return;
    }
    assign(known, result, facts_of(known, whole), whole);
    copy(known, result, span_at(offset), facts_of(known, LLVMGetOperand(access, 1)), span_at(0), size_of(type));
}

static void reach(pointer_targets *known, LLVMValueRef function) {
    if (map_get(&known->results, function)) return;
    entry(&known->results, function);
    APPEND(known->reached, function);
    known->has_grown = true;
}

static void visit_call(pointer_targets *known, LLVMValueRef call, LLVMValueRef callee) {
    facts *result = facts_of(known, call);
    if (!LLVMIsDeclaration(callee)) {
        reach(known, callee);
        for (unsigned i = 0; i < LLVMCountParams(callee); i++)
            assign(known, facts_of(known, LLVMGetParam(callee, i)), facts_of(known, LLVMGetOperand(call, i)),
                   LLVMGetOperand(call, i));
        assign(known, result, entry(&known->results, callee), call);
        return;
    }
    if (is_one_of(name_of(callee), "memcpy memmove llvm.memcpy.* llvm.memmove.*")) copy_memory(known, call);
    if (is_one_of(name_of(callee), "memcpy memmove memset llvm.*") && LLVMGetNumArgOperands(call))
        displace(known, call, LLVMGetOperand(call, 0), LLVMGetIntrinsicID(callee) ? anywhere() : span_at(0));
    else if (is_pointer(LLVMTypeOf(call)))
        assign(known, result, of_host(), call);
}

// Of an instruction or a constant expression.
static void visit(pointer_targets *known, LLVMValueRef value, LLVMOpcode opcode) {
    unsigned count = (unsigned)LLVMGetNumOperands(value);
    LLVMValueRef first = count ? LLVMGetOperand(value, 0) : NULL;
    stored_for_host.count = 0;
    if (opcode == LLVMCall) {
        value_list callees = callees_of(known, value);
        FOR_EACH (callee, callees) visit_call(known, value, *callee);
    } else if (opcode == LLVMStore) {
        store(known, LLVMGetOperand(value, 1), first);
    } else if (opcode == LLVMLoad || opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg) {
        if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMDoubleTypeKind) return;
        load(known, facts_of(known, value), first, bytes_in(value));
        if (opcode != LLVMLoad) store(known, first, LLVMGetOperand(value, count - 1));
    } else if (opcode == LLVMRet && first) {
        assign(known, entry(&known->results, function_of(value)), facts_of(known, first), first);
    } else if (opcode == LLVMGetElementPtr) {
        displace(known, value, first, distance_of(value));
    } else if (opcode == LLVMExtractValue || opcode == LLVMInsertValue) {
        visit_member(known, value);
    } else if (opcode == LLVMPHI || opcode == LLVMSelect || opcode == LLVMPtrToInt || opcode == LLVMIntToPtr) {
        for (unsigned i = 0; i < count; i++)
            assign(known, facts_of(known, value), facts_of(known, LLVMGetOperand(value, i)), value);
    } else if (opcode != LLVMAlloca) {
        for (unsigned i = 0; i < count; i++) displace(known, value, LLVMGetOperand(value, i), anywhere());
    }
}

static facts *facts_of(pointer_targets *known, LLVMValueRef value) {
    bool is_new = !map_get(&known->values, value);
    facts *list = entry(&known->values, value);
    if (!is_new) return list;
    if (LLVMIsAGlobalValue(value) || LLVMIsAAllocaInst(value)) {
        learn(known, list, (fact){.object = LLVMIsAGlobalIFunc(value) ? NULL : value});
    } else if (LLVMIsAConstantExpr(value)) {
        visit(known, value, LLVMGetConstOpcode(value));
    } else if (LLVMIsAConstantStruct(value) || LLVMIsAConstantArray(value) || LLVMIsAConstantVector(value)) {
        for (int i = 0; i < LLVMGetNumOperands(value); i++) {
            LLVMTypeRef type = LLVMTypeOf(value);
            span at = span_at(offset_of_member(&type, i));
            copy(known, list, at, facts_of(known, LLVMGetOperand(value, (unsigned)i)), span_at(0), size_of(type));
        }
    }
    return list;
}

pointer_targets *find_pointer_targets(LLVMValueRef kernel_function) {
    layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel_function));
    pointer_targets *known = NEW_ARRAY(pointer_targets, 1);
    reach(known, kernel_function);
    for (LLVMValueRef each = LLVMGetFirstParam(kernel_function); each; each = LLVMGetNextParam(each))
        assign(known, facts_of(known, each), of_host(), each);
    while (known->has_grown) {
        known->has_grown = false;
        for (size_t i = 0; i < known->reached.count; i++)
            FOR_EACH_INSTRUCTION (each, known->reached.items[i]) visit(known, each, LLVMGetInstructionOpcode(each));
    }
    return known;
}

static bool has_function(const facts *list) {
    FOR_EACH (each, *list)
        if (each->object && LLVMIsAFunction(each->object)) return true;
    return false;
}

target_set targets_of(pointer_targets *known, LLVMValueRef value) {
    target_set found = {0};
    FOR_EACH (each, *facts_of(known, value)) {
        found.has_host |= !each->object;
        if (each->object && LLVMIsAFunction(each->object)) APPEND(found.functions, each->object);
        found.has_table |= has_function(contents_of(known, each->object));
    }
    return found;
}

value_list callees_of(pointer_targets *known, LLVMValueRef call) {
    value_list callees = {0};
    FOR_EACH (each, *facts_of(known, LLVMGetCalledValue(call)))
        if (each->object && LLVMIsAFunction(each->object) && fits_call(each->object, call))
            APPEND(callees, each->object);
    return callees;
}

bool hands_out_function(pointer_targets *known, LLVMValueRef instruction) {
    visit(known, instruction, LLVMGetInstructionOpcode(instruction));
    return has_function(&stored_for_host);
}
