#include "compiler/passes/accumulators.h"

#include "compiler/ir/build.h"

#include <heddle/reduction.h>
#include <math.h>

static bool is_floating(number_field field) { return field.kind == HD_REAL_ || field.kind == HD_COMPLEX_; }
static unsigned parts_of(number_field field) { return field.kind == HD_COMPLEX_ ? 2 : 1; }

static LLVMTypeRef type_of(number_field field) {
    if (!is_floating(field)) return integer_type(8 * field.bytes);
    return field.bytes / parts_of(field) == sizeof(float) ? LLVMFloatTypeInContext(ir.context)
                                                          : LLVMDoubleTypeInContext(ir.context);
}

// C's `+=` on a bool is an or, and its `*=` an and.
static unsigned operation_of(const reduction *of) {
    switch (of->operation) {
    case HD_SUM_:
    case HD_SUM_ARRAY_: return of->value.kind == HD_BOOLEAN_ ? HD_MAX_ : HD_SUM_;
    case HD_PRODUCT_: return of->value.kind == HD_BOOLEAN_ ? HD_MIN_ : HD_PRODUCT_;
    case HD_ARGMIN_: return HD_MIN_;
    case HD_ARGMAX_: return HD_MAX_;
    default: return of->operation;
    }
}

static LLVMValueRef identity_of(const reduction *of, start_kind kind) {
    LLVMTypeRef type = type_of(of->value);
    unsigned operation = operation_of(of);
    if (is_floating(of->value))
        return LLVMConstReal(type, (double[]){[HD_SUM_] = kind == FOR_ITEM ? -0.0 : 0.0,
                                              [HD_PRODUCT_] = 1,
                                              [HD_MIN_] = INFINITY,
                                              [HD_MAX_] = -INFINITY}[operation]);
    LLVMValueRef one = LLVMConstInt(type, 1, false), greatest = LLVMConstAllOnes(type);
    if (operation == HD_SUM_) return LLVMConstNull(type);
    if (operation == HD_PRODUCT_ || (operation == HD_MIN_ && of->value.kind == HD_BOOLEAN_)) return one;
    if (of->value.kind == HD_SIGNED_) greatest = shift_right(greatest, one);
    return operation == HD_MIN_ ? greatest : LLVMConstNot(greatest);
}

static void copy_bytes(LLVMValueRef to, LLVMValueRef from, uint32_t bytes, unsigned alignment) {
    LLVMBuildMemCpy(ir.builder, to, alignment, from, alignment, int64(bytes));
}

static bool has_index(const reduction *of) { return of->index.kind != HD_NO_NUMBER_; }
static uint32_t part_offset(const reduction *of, unsigned part) {
    return of->value.offset + part * of->value.bytes / 2;
}

static void clear_element(const reduction *of, LLVMValueRef place, start_kind kind) {
    if (of->operation == HD_OWN_) {
        copy_bytes(place, of->identity, of->element_bytes, of->alignment);
        return;
    }
    if (has_index(of)) {
        LLVMBuildMemSet(ir.builder, place, LLVMConstNull(ir.i8), int64(of->element_bytes), of->alignment);
        store_at(LLVMConstAllOnes(type_of(of->index)), place, of->index.offset, of->alignment);
    }
    for (unsigned part = 0; part < parts_of(of->value); part++)
        store_at(identity_of(of, kind), place, part_offset(of, part), of->alignment);
}

static LLVMValueRef compare_reals(LLVMValueRef a, LLVMRealPredicate predicate, LLVMValueRef b) {
    return LLVMBuildFCmp(ir.builder, predicate, a, b, "");
}

// A NaN beats every number.
static LLVMValueRef beats(const reduction *of, LLVMValueRef a, LLVMValueRef b) {
    bool is_min = operation_of(of) == HD_MIN_;
    if (is_floating(of->value))
        return both(compare_reals(a, is_min ? LLVMRealULT : LLVMRealUGT, b), compare_reals(b, LLVMRealORD, b));
    if (of->value.kind == HD_SIGNED_) return compare(a, is_min ? LLVMIntSLT : LLVMIntSGT, b);
    return compare(a, is_min ? LLVMIntULT : LLVMIntUGT, b);
}

// With no fast-math flags, so that no optimiser may change the order. Integers wrap.
static LLVMValueRef combined(const reduction *of, LLVMValueRef kept, LLVMValueRef other) {
    bool floats = is_floating(of->value);
    switch (operation_of(of)) {
    case HD_SUM_: return LLVMBuildBinOp(ir.builder, floats ? LLVMFAdd : LLVMAdd, kept, other, "");
    case HD_PRODUCT_: return LLVMBuildBinOp(ir.builder, floats ? LLVMFMul : LLVMMul, kept, other, "");
    default: return choose(beats(of, other, kept), other, kept);
    }
}

static LLVMValueRef load_field(const reduction *of, LLVMValueRef place, number_field field) {
    return load_at(type_of(field), place, field.offset, of->alignment);
}

// The field of an element that starts at this offset. What is not known to be a number is cut into words.
static number_field field_at(const reduction *of, uint32_t offset) {
    if (of->operation != HD_OWN_ && !has_index(of)) return (number_field){of->value.kind, of->value.bytes, offset};
    uint32_t end = of->element_bytes, bytes = has_index(of) ? sizeof(uint32_t) : sizeof(uint64_t);
    number_field known[] = {of->value, of->index};
    for (size_t i = 0; has_index(of) && i < COUNT_OF(known); i++) {
        if (known[i].offset == offset) return known[i];
        if (known[i].offset > offset && known[i].offset < end) end = known[i].offset;
    }
    while (bytes > 1 && (bytes > of->alignment || offset % bytes || offset + bytes > end)) bytes /= 2;
    return (number_field){HD_UNSIGNED_, bytes, offset};
}

static uint32_t bytes_of(number_field field) { return field.bytes / parts_of(field); }

record_fields small_fields(const kernel *of) {
    record_fields fields = {0};
    FOR_EACH (each, of->reductions) {
        for (uint32_t at = 0; !each->is_large && at < reduction_bytes(each);) {
            number_field next = field_at(each, at % each->element_bytes);
            APPEND(fields, (record_field){type_of(next), each->offset + at, bytes_of(next)});
            at += bytes_of(next);
        }
    }
    return fields;
}

// The struct's other members go with the winner.
static void combine_places(const reduction *of, LLVMValueRef into, LLVMValueRef from) {
    LLVMValueRef kept = load_field(of, into, of->value), other = load_field(of, from, of->value);
    LLVMValueRef is_earlier = compare(load_field(of, from, of->index), LLVMIntULT, load_field(of, into, of->index));
    LLVMValueRef wins =
        either(beats(of, other, kept), both(is_earlier, LLVMBuildNot(ir.builder, beats(of, kept, other), "")));
    for (uint32_t offset = 0; offset < of->element_bytes;) {
        number_field next = field_at(of, offset);
        store_at(choose(wins, load_field(of, from, next), load_field(of, into, next)), into, offset, of->alignment);
        offset += next.bytes;
    }
}

void combine_elements(const reduction *of, LLVMValueRef into, LLVMValueRef from) {
    if (of->operation == HD_OWN_) {
        call(of->combine, VALUES(into, from));
    } else if (has_index(of)) {
        combine_places(of, into, from);
    } else {
        for (unsigned part = 0; part < parts_of(of->value); part++) {
            number_field field = {of->value.kind, of->value.bytes, part_offset(of, part)};
            store_at(combined(of, load_field(of, into, field), load_field(of, from, field)), into, field.offset,
                     of->alignment);
        }
    }
}

// Clears, if `from` is NULL.
static void set_element(const reduction *of, LLVMValueRef into, LLVMValueRef from, LLVMValueRef offset,
                        start_kind kind) {
    if (from)
        combine_elements(of, offset_pointer(into, offset), offset_pointer(from, offset));
    else
        clear_element(of, offset_pointer(into, offset), kind);
}

static void set_elements(const reduction *of, LLVMValueRef into, LLVMValueRef from, start_kind kind) {
    if (!of->is_large) {
        for (uint32_t at = 0; at < reduction_bytes(of); at += of->element_bytes)
            set_element(of, into, from, int64(at), kind);
        return;
    }
    counted_loop elements = begin_loop(int64(0), int64(reduction_bytes(of)), int64(of->element_bytes));
    set_element(of, into, from, elements.index, kind);
    end_loop(&elements);
}

void clear_accumulator(const reduction *of, LLVMValueRef place, start_kind kind) {
    set_elements(of, place, NULL, kind);
}

static void combine_accumulators(const reduction *of, LLVMValueRef into, LLVMValueRef from) {
    set_elements(of, into, from, FOR_TOTAL);
}

void copy_accumulator(const reduction *of, LLVMValueRef to, LLVMValueRef from) {
    copy_bytes(to, from, reduction_bytes(of), of->alignment);
}

LLVMValueRef add_slot(uint64_t bytes, unsigned alignment) {
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(LLVMGetInsertBlock(ir.builder)));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir.context);
    LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
    LLVMValueRef slot = LLVMBuildAlloca(builder, LLVMArrayType2(ir.i8, bytes), "");
    LLVMSetAlignment(slot, alignment);
    LLVMDisposeBuilder(builder);
    return slot;
}

record add_record(const kernel *of) {
    LLVMValueRef none = LLVMConstNull(ir.pointer);
    return (record){of->small_bytes ? add_slot(of->small_bytes, of->record_alignment) : none,
                    has_large_arrays(of) ? add_slot(of->record_bytes - of->small_bytes, of->record_alignment) : none};
}

record record_at(const kernel *of, LLVMValueRef memory) {
    return (record){memory, offset_pointer(memory, int64(of->small_bytes))};
}

LLVMValueRef place_in(const kernel *of, record in, const reduction *which) {
    return which->is_large ? offset_pointer(in.arrays, int64(which->offset - of->small_bytes))
                           : offset_pointer(in.small, int64(which->offset));
}

static bool is_among(const reduction *which, record_part part) {
    return part & (which->is_large ? LARGE_ONES : SMALL_ONES);
}

void clear_record(const kernel *of, record it, record_part part, start_kind kind) {
    FOR_EACH (each, of->reductions)
        if (is_among(each, part)) clear_accumulator(each, place_in(of, it, each), kind);
}

void combine_records(const kernel *of, record into, record from, record_part part) {
    FOR_EACH (each, of->reductions)
        if (is_among(each, part)) combine_accumulators(each, place_in(of, into, each), place_in(of, from, each));
}

void copy_record(const kernel *of, record to, record from, record_part part) {
    FOR_EACH (each, of->reductions)
        if (is_among(each, part)) copy_accumulator(each, place_in(of, to, each), place_in(of, from, each));
}
