// The scalar types, and random structs and unions of them.
#include "generator.h"

// clang-format off
#define SIGNED_AND_NOT(width, wraps)                                                  \
    {"int" #width "_t", INTEGER, width, .is_signed = true, .is_dense = true, .wrapping = wraps}, \
    {"uint" #width "_t", INTEGER, width, .is_dense = true, .wrapping = wraps}
// clang-format on

static const type integers[] = {SIGNED_AND_NOT(8, "uint32_t"), SIGNED_AND_NOT(16, "uint32_t"),
                                SIGNED_AND_NOT(32, "uint32_t"), SIGNED_AND_NOT(64, "uint64_t"),
                                SIGNED_AND_NOT(128, "uint128_t")};
static const type reals[] = {{"float", REAL, 32, .is_dense = true}, {"double", REAL, 64, .is_dense = true}};
static const type truth = {"bool", BOOLEAN, .bits = 1};
enum { MACHINE_INTEGERS = 8, PALETTE = 6, RECORDS = 3 };

const type *const boolean = &truth, *const counter_type = &integers[5], *const index_type = &integers[7];

// A kernel keeps to a few types, so that its values meet without conversions too.
static const type *palette[PALETTE];
static type odd_integers[PALETTE], records[RECORDS];
static unsigned record_count;

bool is_record(const type *of) { return of->kind == STRUCT || of->kind == UNION; }
const type *any_scalar(void) { return ONE_OF(palette); }
const type *any_type(void) { return record_count && one_in(3) ? &records[below(record_count)] : any_scalar(); }

const type *any_integer(void) {
    for (;;) {
        const type *drawn = any_scalar();
        if (drawn->kind == INTEGER) return drawn;
    }
}

const type *any_dense_type(void) {
    for (;;) {
        const type *drawn = any_type();
        if (drawn->is_dense) return drawn;
    }
}

static type odd_integer(void) {
    unsigned bits = 2 + below(one_in(3) ? 127 : 63);
    bool is_signed = one_in(2);
    const char *wrapping = text("unsigned _BitInt(%u)", bits);
    return (type){is_signed ? text("_BitInt(%u)", bits) : wrapping, INTEGER, bits, is_signed, .wrapping = wrapping};
}

static const type *draw_scalar(type *spare, bool is_plain) {
    unsigned draw = below(is_plain ? 13 : 16);
    if (draw < MACHINE_INTEGERS) return &integers[draw];
    if (draw < 12) return &reals[draw % 2];
    if (draw == 12) return boolean;
    if (draw == 13) return &integers[MACHINE_INTEGERS + below(2)];
    *spare = odd_integer();
    return spare;
}

static void add_field(type *record, const type *of, unsigned length, unsigned bits) {
    printf(" %s f%u", of->name, record->field_count);
    if (length) printf("[%u]", length);
    if (bits) printf(" : %u", bits);
    printf(";");
    record->fields[record->field_count++] = (field){of, length};
    record->is_dense &= bits || of->is_dense;
}

// They end on a byte, so that a packed struct has no padding.
static void add_bit_fields(type *record) {
    unsigned total = 0;
    for (unsigned count = 1 + below(3); count--;) {
        const type *of = one_in(8) ? boolean : &integers[below(MACHINE_INTEGERS)];
        unsigned bits = 1 + below(of->bits);
        add_field(record, of, 0, bits);
        total += bits;
    }
    if (total % 8) add_field(record, &integers[below(2)], 0, 8 - total % 8);
}

static void fill_struct(type *record) {
    for (unsigned count = 1 + below(3); count--;) {
        if (one_in(3)) {
            add_bit_fields(record);
        } else {
            const type *of = one_in(3) ? &integers[below(4)] : any_type();
            add_field(record, of, !is_record(of) && one_in(3) ? 1 + below(5) : 0, 0);
        }
    }
}

// Every member covers all of it.
static void fill_union(type *record) {
    unsigned bits = 64U << below(2);
    for (unsigned count = 2 + below(3); count--;) {
        const type *of = one_in(3) ? &ONE_OF(reals) : &integers[below(MACHINE_INTEGERS)];
        add_field(record, of, bits == of->bits ? 0 : bits / of->bits, 0);
    }
}

static void define_record(type *record) {
    *record = (type){new_name("record"), .is_dense = true};
    record->kind = one_in(5) ? UNION : STRUCT;
    printf("typedef %s {", record->kind == UNION ? "union" : "struct");
    bool is_packed = one_in(2);
    if (record->kind == UNION) {
        fill_union(record);
    } else if (one_in(4)) { // such as a pixel
        const type *of = any_scalar();
        for (unsigned count = 2 + below(3); count--;) add_field(record, of, 0, 0);
    } else {
        fill_struct(record);
        record->is_dense &= is_packed;
    }
    printf(" } %s%s;\n", is_packed ? "__attribute__((packed)) " : "", record->name);
}

void define_types(bool is_plain) {
    palette[0] = &integers[below(MACHINE_INTEGERS)];
    for (unsigned i = 1; i < PALETTE; i++)
        palette[i] = one_in(is_plain ? 2 : 6) ? palette[below(i)] : draw_scalar(&odd_integers[i], is_plain);
    for (record_count = 0; record_count < (is_plain ? 1 : RECORDS); record_count++)
        define_record(&records[record_count]);
}
