// A decoded instruction, and the table of opcodes that the files in instructions/ fill.
#pragma once

#include "emulator.h"

enum { LANES = 64, FIRST_AGPR = 256, POISON = 0xcd };

// The hardware's numbers for the special scalar registers.
enum { VCC = 106, M0 = 124, EXEC = 126, SGPR_SLOTS = 128 };

typedef struct wave wave;
typedef struct instruction instruction;

// How an opcode sees an operand.
typedef enum {
    TYPE_none,
    TYPE_u16,
    TYPE_i16,
    TYPE_f16,
    TYPE_u32,
    TYPE_i32,
    TYPE_f32,
    TYPE_u64,
    TYPE_i64,
    TYPE_f64
} value_type;

static inline unsigned width_of(value_type type) {
    static const unsigned widths[] = {0, 16, 32, 64};
    return widths[(type + 2) / 3];
}

static inline bool is_float(value_type type) { return type != TYPE_none && type % 3 == 0; }

// A part of a register. A width of 0 means all of it.
typedef struct {
    uint8_t shift, width;
} bit_field;

typedef struct {
    enum { ABSENT, VGPR, SGPR, SCC, INTEGER, REAL } kind; // "off" is ABSENT, and reads as 0
    unsigned index, words;
    uint64_t bits;
    double real;
    bool is_literal; // and not one of the hardware's inline constants

    bit_field field;
    bool extends_sign, is_half; // the latter: an f16 that is read as an f32
    bool is_absolute, is_negated;
} operand;

// Values in the lanes from `first` up to `end`. A scalar instruction has one lane.
typedef struct {
    const uint64_t *a, *b, *c;
    uint64_t *result;
    unsigned first, end;
    uint64_t flags; // a bit for each lane, in and out: a carry, a condition, or SCC
} lane_values;

typedef struct opcode {
    const char *name;
    bool (*bind)(instruction *);                  // optional: gives the operands their roles, or complains
    void (*execute)(wave *, const instruction *); // unless `bind` chooses another
    void (*compute)(lane_values *);
    value_type result_type, source_types[3];
    unsigned traits; // for `bind` and `execute`
    unsigned bytes;  // of an access to memory
    const struct opcode *next;
} opcode;

enum { MOST_OPERANDS = 6, MOST_MODIFIERS = 8 };

typedef struct {
    const char *name, *value;
    bool is_taken;
} modifier;

// One pass over the lanes. A packed instruction makes two.
typedef struct {
    operand destination, sources[3];
} operand_roles;

struct instruction {
    void (*execute)(wave *, const instruction *);
    const opcode *opcode;
    unsigned bytes;
    uint32_t first_word;
    char text[200], words[200];

    // As written. A modifier that `bind` does not take is a failure.
    const char *name;
    operand operands[MOST_OPERANDS];
    unsigned operand_count;
    modifier modifiers[MOST_MODIFIERS];

    // As bound.
    operand_roles passes[2];
    bool is_packed;
    operand flags_in, flags_out, address, base;
    int64_t offsets[2];
    bool clamps;
    enum { PADS, EXTENDS_SIGN, PRESERVES } rest_of_destination;
    bool permutes, reads_zero_beyond; // DPP
    uint64_t written_lanes;
    int8_t source_lanes[LANES]; // negative where there is none
};

// Caches the result in the code object. NULL, with a complaint, if the instruction is unknown or uses registers that
// the kernel does not have. Always sets `bytes`.
const instruction *decode(const kernel *of, uint64_t address, unsigned *bytes);

// Splits `text` into the name, the operands and the modifiers.
bool parse_instruction(instruction *into);

// The text after the colon, which is empty for a bare word. NULL if the modifier is absent.
const char *take_modifier(instruction *from, const char *name);
int64_t take_number(instruction *from, const char *name, int64_t otherwise);

// Turns a constant into the bits that an operand of that type gets.
operand as_source(operand written, value_type type);

void add_opcode(opcode *added);
const opcode *find_opcode(const char *name);

#define OPCODE(identifier, ...)                                       \
    __attribute__((constructor)) static void add_##identifier(void) { \
        static opcode added = {.name = #identifier, __VA_ARGS__};     \
        add_opcode(&added);                                           \
    }
