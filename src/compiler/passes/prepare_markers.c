// Tells the optimiser what the functions of markers.h do, and has all that reaches them inlined into the items.
#include "compiler/ir/build.h"
#include "compiler/markers.h"
#include "compiler/passes/local_memory.h"

#include <string.h>

enum {
    PURE = 1 << 0,
    OF_GROUPS = 1 << 1, // a kernel that reaches it uses groups
    MEETS = 1 << 2,     // items reach it together
    ORDERS = 1 << 3,    // other items' writes may appear there
    STOPS = 1 << 4,
};

typedef struct {
    const char *names;
    unsigned nature;
    uint64_t least, limit; // of its result; equal if it has none
} marker;

static const marker markers[] = {
    {GLOBAL_ID_FUNCTION " " GLOBAL_SIZE_FUNCTION " " MESSAGES_FUNCTION, PURE, 0, 0},
    {LOCAL_ID_FUNCTION, PURE | OF_GROUPS, 0, HD_MAX_GROUP_ITEMS},
    {LOCAL_SIZE_FUNCTION, PURE | OF_GROUPS, 1, HD_MAX_GROUP_ITEMS + 1},
    {GROUP_ID_FUNCTION " " GROUP_COUNT_FUNCTION, PURE | OF_GROUPS, 0, 1ULL << 63},
    {LOCAL_MEMORY_FUNCTION " " SUBGROUP_SIZE_FUNCTION, PURE | OF_GROUPS, 0, 0},
    {BARRIER_FUNCTION " " SUBGROUP_BARRIER_FUNCTION, OF_GROUPS | MEETS | ORDERS, 0, 0},
    {BALLOT_FUNCTION " " SHUFFLE_FUNCTION, OF_GROUPS | MEETS, 0, 0},
    {FENCE_FUNCTION " " GROUP_FENCE_FUNCTION, ORDERS, 0, 0},
    {STOP_FUNCTION, STOPS, 0, 0},
};

static const marker *find_marker(LLVMValueRef function) {
    for (size_t i = 0; i < COUNT_OF(markers) && LLVMIsDeclaration(function); i++)
        if (is_one_of(name_of(function), markers[i].names)) return &markers[i];
    return NULL;
}

bool is_marker(LLVMValueRef function) { return find_marker(function); }

static void add_attributes(LLVMValueRef function, const char *const *until_null) {
    for (; *until_null; until_null++) add_attribute(function, LLVMAttributeFunctionIndex, *until_null, 0);
}
#define ADD_ATTRIBUTES(function, ...) add_attributes(function, (const char *[]){__VA_ARGS__, NULL})

static void describe(LLVMValueRef function) {
    const marker *kind = find_marker(function);
    ADD_ATTRIBUTES(function, "nounwind");
    if (kind->nature & PURE) ADD_ATTRIBUTES(function, "memory", "willreturn", "speculatable");
    if (kind->nature & MEETS) ADD_ATTRIBUTES(function, "convergent", "nomerge");
    if (kind->nature & STOPS) ADD_ATTRIBUTES(function, "noreturn", "cold");
    if (kind->least != kind->limit) add_range_attribute(function, LLVMAttributeReturnIndex, kind->least, kind->limit);
}

LLVMValueRef call_marker(const char *name, LLVMTypeRef result, LLVMValueRef *arguments, unsigned count) {
    LLVMValueRef made = call_named(name, result, arguments, count);
    describe(callee_of(made));
    return made;
}

// `restrict` would let the optimiser keep, across a barrier, a value that another item changes.
static void prepare_caller(LLVMValueRef function, unsigned nature) {
    force_inline(function);
    if (nature & MEETS) ADD_ATTRIBUTES(function, "convergent", "nomerge");
    for (unsigned i = 0; nature & ORDERS && i < LLVMCountParams(function); i++)
        remove_attribute(function, 1 + i, "noalias");
}

// A function may reach a marker through a constant, such as a table, so every kind of use counts.
static void prepare_users(LLVMValueRef value, unsigned nature, value_map *reached) {
    if (map_get(reached, value)) return;
    map_put(reached, value, value);
    if (LLVMIsAFunction(value) && !LLVMIsDeclaration(value)) prepare_caller(value, nature);
    value_list users = users_of(value);
    FOR_EACH (user, users) prepare_users(LLVMIsAInstruction(*user) ? function_of(*user) : *user, nature, reached);
}

static void spread(LLVMValueRef from, unsigned nature, kernel_list kernels) {
    value_map reached = {0};
    prepare_users(from, nature, &reached);
    FOR_EACH (each, kernels)
        if (nature & OF_GROUPS && map_get(&reached, each->item)) each->uses |= HD_USES_GROUPS;
}

void prepare_markers(LLVMModuleRef module, kernel_list kernels) {
    FOR_EACH_FUNCTION (function, module) {
        if (!is_marker(function)) continue;
        describe(function);
        spread(function, find_marker(function)->nature, kernels);
    }
    FOR_EACH_GLOBAL (global, module) {
        if (!is_local_variable(global)) continue;
        LLVMSetLinkage(global, LLVMExternalLinkage); // or the optimiser would take one item for its only user
        LLVMSetGlobalConstant(global, false);        // as clang has it at file scope, for its section
        spread(global, OF_GROUPS, kernels);
    }
    FOR_EACH (each, kernels) mark_block_parameter(each->item, each);
}
