#include "compiler/passes/reductions.h"

#include "compiler/ir/debug_info.h"
#include "compiler/passes/device_constants.h"
#include "compiler/passes/local_memory.h"
#include "compiler/passes/message_sites.h"
#include "compiler/passes/target_code.h"

#include <heddle/reduction.h>

// A GPU's thread holds all of them, the small ones in registers.
enum { MOST_SMALL_ARRAY_BYTES = 64, MOST_SMALL_BYTES = 512, MOST_RECORD_BYTES = 8192, RECORD_ALIGNMENT = 16 };

enum { MARK_NAME = 1, MARK_ARGUMENTS = 4 };
enum { OPERATION = 0, COUNT = 1, BYTES = 2, ALIGNMENT = 3, VALUE = 4, INDEX = 7, IDENTITY = 10, COMBINE = 11 };

static const char *const macros[] = {"HD_SUM",       "HD_PRODUCT", "HD_MIN",    "HD_MAX",
                                     "HD_SUM_ARRAY", "HD_ARGMIN",  "HD_ARGMAX", "HD_REDUCE"};

static bool is_mark(LLVMValueRef instruction) {
    if (!calls_intrinsic(instruction, "var.annotation*")) return false;
    const char *name = constant_text(LLVMGetOperand(instruction, MARK_NAME));
    return name && starts_with(name, "heddle_reduction ");
}

// The front end keeps each parameter in a stack slot, and marks that.
static value_list marks_of(LLVMValueRef parameter) {
    value_list marks = {0}, stores = users_of(parameter);
    FOR_EACH (store, stores) {
        value_list users = LLVMIsAStoreInst(*store) ? users_of(LLVMGetOperand(*store, 1)) : (value_list){0};
        FOR_EACH (user, users)
            if (is_mark(*user)) APPEND(marks, LLVMGetInitializer(LLVMGetOperand(*user, MARK_ARGUMENTS)));
    }
    return marks;
}

static long long number_in(LLVMValueRef mark, unsigned which) {
    return LLVMConstIntGetSExtValue(LLVMGetAggregateElement(mark, which));
}

static number_field field_in(LLVMValueRef mark, unsigned first) {
    return (number_field){(unsigned)number_in(mark, first), (uint32_t)number_in(mark, first + 1),
                          (uint32_t)number_in(mark, first + 2)};
}

// NULL if there is none.
static const char *fault_of(const reduction *of, long long count) {
    bool is_sum = of->operation == HD_SUM_ || of->operation == HD_SUM_ARRAY_;
    bool has_index = of->operation == HD_ARGMIN_ || of->operation == HD_ARGMAX_;
    if (of->alignment > RECORD_ALIGNMENT)
        return format("is aligned to more than %d bytes; lower that", RECORD_ALIGNMENT);
    if (!of->element_bytes) return "has an empty type; give it a member";
    if (of->operation == HD_OWN_)
        return LLVMIsAFunction(of->combine) && !LLVMIsDeclaration(of->combine) && LLVMIsAGlobalVariable(of->identity) &&
                       !LLVMIsDeclaration(of->identity)
                   ? NULL
                   : "needs its identity and its function in this file; define a const variable and a function";
    if (of->value.kind == HD_NO_NUMBER_ || (of->value.kind == HD_COMPLEX_ && !is_sum))
        return format("needs an integer, a float%s; use HD_REDUCE for any other type",
                      is_sum ? ", a double or a complex number" : " or a double");
    if (has_index && ((of->index.kind != HD_SIGNED_ && of->index.kind != HD_UNSIGNED_) || of->index.bytes > 8))
        return "needs an index that is an integer of at most 64 bits; make it a size_t";
    if (count < 1 || count > MOST_RECORD_BYTES / of->element_bytes)
        return format("has %lld elements; give it from 1 to %u, or add to a larger array with hd_atomic_add", count,
                      MOST_RECORD_BYTES / of->element_bytes);
    return NULL;
}

uint32_t read_reduction(kernel *of, unsigned parameter, const char *name) {
    value_list marks = marks_of(LLVMGetParam(of->function, parameter));
    if (!marks.count) return 0;
    LLVMValueRef mark = marks.items[0];
    reduction found = {.operation = (unsigned)number_in(mark, OPERATION),
                       .element_bytes = (uint32_t)number_in(mark, BYTES),
                       .alignment = (uint32_t)number_in(mark, ALIGNMENT),
                       .value = field_in(mark, VALUE),
                       .index = field_in(mark, INDEX),
                       .identity = LLVMGetAggregateElement(mark, IDENTITY),
                       .combine = LLVMGetAggregateElement(mark, COMBINE),
                       .name = name,
                       .parameter = parameter};
    long long count = found.operation == HD_SUM_ARRAY_ ? number_in(mark, COUNT) : 1;
    const char *fault = fault_of(&found, count);
    FOR_EACH (other, marks)
        if (*other != mark) fault = "is another reduction in the kernel's declaration; make the two agree";
    if (fault) {
        error_at(of->place, "the %s '%s' of kernel '%s' %s", macros[found.operation], name, of->signature.name, fault);
        return 0;
    }
    found.count = (uint32_t)count;
    found.is_large = found.count > 1 && reduction_bytes(&found) > MOST_SMALL_ARRAY_BYTES;
    APPEND(of->reductions, found);
    return reduction_bytes(&found);
}

static uint32_t rounded_up(uint32_t bytes, uint32_t unit) { return (bytes + unit - 1) / unit * unit; }

// Gives the end.
static uint32_t place(const kernel *of, bool are_large, uint32_t end) {
    FOR_EACH (each, of->reductions) {
        if (each->is_large != are_large) continue;
        each->offset = rounded_up(end, each->alignment);
        end = each->offset + reduction_bytes(each);
    }
    return rounded_up(end, of->record_alignment);
}

void lay_out_reductions(kernel *of) {
    of->record_alignment = sizeof(uint32_t); // a shuffle moves that much
    FOR_EACH (each, of->reductions)
        if (each->alignment > of->record_alignment) of->record_alignment = each->alignment;
    of->small_bytes = place(of, false, 0);
    of->record_bytes = place(of, true, of->small_bytes);
    if (of->small_bytes > MOST_SMALL_BYTES || of->record_bytes > MOST_RECORD_BYTES)
        error_at(of->place,
                 "the reductions of kernel '%s' take %u bytes, %u of them outside long arrays, and the limits are %d "
                 "and %d; share them among several kernels",
                 of->signature.name, of->record_bytes, of->small_bytes, MOST_RECORD_BYTES, MOST_SMALL_BYTES);
}

typedef struct {
    const kernel *of;
    const reduction *accumulator;
    value_map followed;
} index_check;

static void check_offset(const index_check *check, LLVMValueRef address) {
    const reduction *of = check->accumulator;
    LLVMValueRef index = LLVMGetOperand(address, 1);
    if (LLVMGetNumOperands(address) > 2) return; // a member
    if (of->operation != HD_SUM_ARRAY_)
        error_at(place_of(address),
                 "kernel '%s' indexes the %s '%s', which is one value; write *%s, or use HD_SUM_ARRAY for several sums",
                 check->of->signature.name, macros[of->operation], of->name, of->name);
    else if (LLVMIsAConstantInt(index) && (uint64_t)LLVMConstIntGetSExtValue(index) > of->count &&
             store_size(module_of(address), LLVMGetGEPSourceElementType(address)) == of->element_bytes)
        error_at(place_of(address), "kernel '%s' takes element %lld of '%s', which has %u; make the array longer",
                 check->of->signature.name, LLVMConstIntGetSExtValue(index), of->name, of->count);
}

static void follow_pointer(index_check *check, LLVMValueRef pointer);

// A variable that is assigned again may then hold any pointer.
static void follow_variable(index_check *check, LLVMValueRef slot) {
    value_list users = users_of(slot);
    size_t stores = 0;
    FOR_EACH (user, users) stores += LLVMIsAStoreInst(*user) != NULL;
    FOR_EACH (user, users)
        if (stores == 1 && LLVMIsALoadInst(*user)) follow_pointer(check, *user);
}

static void follow_pointer(index_check *check, LLVMValueRef pointer) {
    if (map_get(&check->followed, pointer)) return;
    map_put(&check->followed, pointer, pointer);
    value_list users = users_of(pointer);
    FOR_EACH (user, users) {
        if (LLVMIsAGetElementPtrInst(*user)) check_offset(check, *user);
        if (LLVMIsAStoreInst(*user) && LLVMIsAAllocaInst(LLVMGetOperand(*user, 1)))
            follow_variable(check, LLVMGetOperand(*user, 1));
        LLVMValueRef callee = callee_of(*user);
        for (unsigned i = 0; callee && i < LLVMCountParams(callee) && i < LLVMGetNumArgOperands(*user); i++)
            if (LLVMGetOperand(*user, i) == pointer && !find_attribute(callee, i + 1, "byval"))
                follow_pointer(check, LLVMGetParam(callee, i));
    }
}

void keep_reductions(kernel_list kernels) {
    FOR_EACH (of, kernels)
        FOR_EACH (each, of->reductions) {
            if (each->operation != HD_OWN_) continue;
            LLVMSetLinkage(each->identity, LLVMExternalLinkage);
            LLVMSetLinkage(each->combine, LLVMExternalLinkage);
        }
}

kernel_list adopt_reductions(LLVMModuleRef module, kernel_list kernels) {
    kernel_list all = {0};
    FOR_EACH (of, kernels) {
        APPEND(all, *of);
        FOR_EACH (each, of->reductions) {
            follow_pointer(&(index_check){of, each, {0}}, LLVMGetParam(of->function, each->parameter));
            if (each->operation == HD_OWN_)
                APPEND(all, (kernel){.function = each->combine, .place = of->place, .signature = of->signature});
        }
    }
    stop_on_errors();
    keep_reductions(kernels);
    value_list instructions = instructions_of(module);
    size_t removed = 0;
    FOR_EACH (each, instructions)
        if (is_mark(*each)) LLVMInstructionEraseFromParent(*each), removed++;
    if (removed) run_passes(module, "globaldce", NULL);
    return all;
}

static bool needs_an_item(LLVMValueRef value, value_map *seen) {
    if (!LLVMIsAConstant(value) || map_get(seen, value)) return false;
    map_put(seen, value, value);
    if (LLVMIsAFunction(value)) {
        FOR_EACH_INSTRUCTION (each, value)
            for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(each); i++)
                if (is_target_code(each) || needs_an_item(LLVMGetOperand(each, i), seen)) return true;
        return is_marker(value);
    }
    if (LLVMIsAGlobalVariable(value) && (is_device_constant(value) || is_local_variable(value))) return true;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++)
        if (needs_an_item(LLVMGetOperand(value, i), seen)) return true;
    return false;
}

void check_combining_functions(kernel_list kernels) {
    FOR_EACH (of, kernels)
        FOR_EACH (each, of->reductions)
            if (each->operation == HD_OWN_ && needs_an_item(each->combine, &(value_map){0}))
                error_at(place_of(each->combine),
                         "the function that combines '%s' for kernel '%s' may only compute with its two arguments; "
                         "remove its indices, groups, printf, assert, assembly and HD_CONSTANTs",
                         each->name, of->signature.name);
    stop_on_errors();
}
