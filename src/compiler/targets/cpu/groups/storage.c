#include "compiler/targets/cpu/groups/storage.h"

#include "compiler/ir/build.h"
#include "compiler/ir/debug_info.h"
#include "compiler/targets/cpu/cache_line.h"

#include <llvm-c/Target.h>

// The stack is better: the optimiser knows that its arrays are apart, and a sanitizer watches their ends.
enum { MOST_STACK_BYTES = 96 << 10 };

// One element for each item. Values that are never live at the same cut share one.
typedef struct array {
    LLVMTypeRef type;
    bool *is_live; // at the start and at the end of each segment
    struct array *merged_into;
    LLVMValueRef address;
} array;

static uint64_t round_up(uint64_t bytes, uint64_t unit) { return (bytes + unit - 1) / unit * unit; }

static LLVMValueRef reserve(storage *in, uint64_t bytes, unsigned alignment) {
    if (in->stack_bytes + bytes <= MOST_STACK_BYTES) {
        in->stack_bytes += bytes;
        LLVMValueRef slot = LLVMBuildAlloca(ir.builder, LLVMArrayType2(ir.i8, bytes), "");
        LLVMSetAlignment(slot, alignment > CACHE_LINE ? alignment : CACHE_LINE);
        return slot;
    }
    LLVMValueRef place = offset_pointer(in->spare, int64((int64_t)in->spare_bytes));
    in->spare_bytes += round_up(bytes, HD_LOCAL_ALIGNMENT);
    return place;
}

static array *array_of_value(const storage *in, LLVMValueRef value) {
    array *found = map_get(&in->places, value);
    while (found && found->merged_into) found = found->merged_into;
    return found;
}

bool is_kept(const storage *of, LLVMValueRef value) { return !LLVMIsAAllocaInst(value) && map_get(&of->places, value); }

static bool merge(array *from, array *into, size_t cuts) {
    if (from == into || from->type != into->type) return false;
    for (size_t s = 0; s < cuts; s++)
        if (from->is_live[s] && into->is_live[s]) return false;
    for (size_t s = 0; s < cuts; s++) into->is_live[s] |= from->is_live[s];
    from->merged_into = into;
    return true;
}

// Vectors of single bits are packed in memory, so such arrays would not be vectorised.
static LLVMTypeRef element_type(LLVMValueRef value) { return LLVMTypeOf(value) == ir.i1 ? ir.i8 : LLVMTypeOf(value); }

static size_t cut_count(const segmentation *all) { return 2 * all->segments.count; }

// A segment that ends in a branch keeps the values of both ways, before it knows which is taken.
static void note_ends(const storage *in, const segmentation *all) {
    FOR_EACH (each, all->segments)
        FOR_EACH (head, each->exits)
            FOR_EACH (value, segment_at(all, *head)->live)
                if (is_kept(in, *value))
                    array_of_value(in, *value)->is_live[2 * (each - all->segments.items) + 1] = true;
}

static value_list find_kept(storage *in, const segmentation *all) {
    value_list kept = {0};
    FOR_EACH (each, all->segments) {
        FOR_EACH (value, each->live) {
            if (is_cheap(all->known, *value)) continue;
            if (!is_kept(in, *value)) {
                array *made = NEW_ARRAY(array, 1);
                *made = (array){element_type(*value), .is_live = NEW_ARRAY(bool, cut_count(all))};
                map_put(&in->places, *value, made);
                APPEND(kept, *value);
            }
            array_of_value(in, *value)->is_live[2 * (each - all->segments.items)] = true;
        }
    }
    note_ends(in, all);
    return kept;
}

// A phi's operands get first choice, since then an edge copies nothing. The padding keeps arrays of 4 KiB from
// fighting over the same cache sets.
static void reserve_arrays(storage *in, const segmentation *all) {
    value_list kept = find_kept(in, all);
    FOR_EACH (phi, kept)
        for (unsigned i = 0; LLVMIsAPHINode(*phi) && i < LLVMCountIncoming(*phi); i++)
            if (is_kept(in, LLVMGetIncomingValue(*phi, i)))
                merge(array_of_value(in, LLVMGetIncomingValue(*phi, i)), array_of_value(in, *phi), cut_count(all));

    const kernel *of = all->known->of;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(of->item));
    LIST(array *) placed = {0};
    FOR_EACH (value, kept) {
        array *wanted = array_of_value(in, *value);
        for (size_t i = 0; i < placed.count && !wanted->address && !wanted->merged_into; i++)
            merge(wanted, placed.items[i], cut_count(all));
        if (wanted->address || wanted->merged_into) continue;
        wanted->address = reserve(
            in, LLVMABISizeOfType(layout, wanted->type) * common_traits(of).group_limit + CACHE_LINE, CACHE_LINE);
        APPEND(placed, wanted);
    }
}

static uint64_t slot_bytes(LLVMValueRef slot) {
    uint64_t element = LLVMABISizeOfType(LLVMGetModuleDataLayout(module_of(slot)), LLVMGetAllocatedType(slot));
    return round_up(element * LLVMConstIntGetZExtValue(LLVMGetOperand(slot, 0)), LLVMGetAlignment(slot));
}

// They come last in the workspace, since their size follows the group's.
static void reserve_slots(storage *in, const kernel *of, LLVMValueRef item_count) {
    FOR_EACH_INSTRUCTION (slot, of->item) {
        if (!LLVMIsAAllocaInst(slot)) continue;
        if (LLVMGetAlignment(slot) > HD_LOCAL_ALIGNMENT)
            error_at(of->place,
                     "kernel '%s' uses groups and has a variable that is aligned to %u bytes, and the limit is %d; "
                     "align it to less",
                     of->signature.name, LLVMGetAlignment(slot), HD_LOCAL_ALIGNMENT);
        in->spare_item_bytes = round_up(in->spare_item_bytes, LLVMGetAlignment(slot));
        LLVMValueRef offset =
            add(int64((int64_t)in->spare_bytes), multiply(item_count, int64((int64_t)in->spare_item_bytes)));
        map_put(&in->places, slot, offset_pointer(in->spare, offset));
        in->spare_item_bytes += slot_bytes(slot);
    }
    stop_on_errors();
}

storage reserve_storage(const segmentation *all, local_layout *locals, LLVMValueRef spare, LLVMValueRef item_count) {
    storage made = {.spare = spare};
    FOR_EACH (each, locals->variables) each->place = reserve(&made, each->bytes, each->alignment);
    reserve_arrays(&made, all);
    reserve_slots(&made, all->known->of, item_count);
    return made;
}

static LLVMValueRef element(const storage *of, LLVMValueRef value, LLVMValueRef item) {
    const array *in = array_of_value(of, value);
    return LLVMBuildInBoundsGEP2(ir.builder, in->type, in->address, &item, 1, "");
}

static unsigned element_alignment(LLVMValueRef value) {
    return alignment_at(CACHE_LINE,
                        (int64_t)LLVMABISizeOfType(LLVMGetModuleDataLayout(module_of(value)), element_type(value)));
}

LLVMValueRef load_kept(const storage *of, LLVMValueRef value, LLVMValueRef item, LLVMValueRef *access) {
    *access = load_at(element_type(value), element(of, value, item), 0, element_alignment(value));
    return LLVMTypeOf(value) == ir.i1 ? resize(*access, 1, false) : *access;
}

void store_kept(const storage *of, LLVMValueRef value, LLVMValueRef item, LLVMValueRef contents, LLVMValueRef *access) {
    if (LLVMTypeOf(value) == ir.i1) contents = resize(contents, 8, false);
    *access = store_at(contents, element(of, value, item), 0, element_alignment(value));
}

LLVMValueRef private_address(const storage *of, LLVMValueRef slot, LLVMValueRef item) {
    return LLVMBuildInBoundsGEP2(ir.builder, LLVMArrayType2(ir.i8, slot_bytes(slot)), map_get(&of->places, slot), &item,
                                 1, "");
}
