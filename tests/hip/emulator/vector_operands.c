// Gives the operands and modifiers of a vector instruction their roles.
#include "complaint.h"
#include "vector.h"

#include <stdlib.h>

// Such as "op_sel:[0,1]", with its first element in bit 0.
static unsigned take_bits(instruction *from, const char *name, unsigned otherwise) {
    const char *list = take_modifier(from, name);
    if (!list) return otherwise;
    unsigned bits = 0;
    for (size_t i = 0; list[2 * i] != ']'; i++) bits |= (unsigned)(list[2 * i + 1] == '1') << i;
    return bits;
}

// Such as "src0_sel:BYTE_1".
static bit_field take_field(instruction *from, const char *name) {
    const char *part = take_modifier(from, name);
    if (!part || *part == 'D') return (bit_field){0};
    uint8_t width = *part == 'B' ? 8 : 16;
    return (bit_field){(uint8_t)(width * (part[strlen("BYTE_")] - '0')), width};
}

static bit_field half(unsigned which, unsigned width) {
    return (bit_field){(uint8_t)((which & 1) * width), (uint8_t)width};
}

static void bind_sub_words(instruction *made) {
    operand_roles *roles = made->passes;
    roles->destination.field = take_field(made, "dst_sel");
    roles->sources[0].field = take_field(made, "src0_sel");
    roles->sources[1].field = take_field(made, "src1_sel");
    const char *rest = take_modifier(made, "dst_unused");
    if (rest && strcmp(rest, "UNUSED_SEXT") == 0) made->rest_of_destination = EXTENDS_SIGN;
    if (rest && strcmp(rest, "UNUSED_PRESERVE") == 0) made->rest_of_destination = PRESERVES;
}

static void bind_packed(instruction *made) {
    unsigned width = width_of(made->opcode->result_type);
    unsigned choices[] = {take_bits(made, "op_sel", 0), take_bits(made, "op_sel_hi", 7)};
    unsigned negations[] = {take_bits(made, "neg_lo", 0), take_bits(made, "neg_hi", 0)};
    made->passes[1] = made->passes[0];
    made->is_packed = true;
    made->rest_of_destination = PRESERVES;
    for (unsigned p = 0; p < 2; p++) {
        operand_roles *roles = &made->passes[p];
        for (unsigned s = 0; s < 3; s++) {
            roles->sources[s].field = half(choices[p] >> s, width);
            roles->sources[s].is_negated = negations[p] >> s & 1;
            if (roles->sources[s].kind == INTEGER) roles->sources[s].bits &= UINT32_MAX;
        }
        if (width == 16) roles->destination.field = half(p, 16);
        if (width == 32) roles->destination = (operand){VGPR, roles->destination.index + p, .words = 1};
    }
    if (!(made->opcode->traits & MOVES_PAIR)) return;
    made->passes[1].sources[0] = made->passes[0].sources[1];
}

static void bind_halves(instruction *made, unsigned source_count) {
    const opcode *of = made->opcode;
    operand_roles *roles = made->passes;
    unsigned choices = take_bits(made, "op_sel", 0), halves = of->traits & MIXES ? take_bits(made, "op_sel_hi", 0) : 0;
    for (unsigned s = 0; s < source_count; s++) {
        operand *source = &roles->sources[s];
        source->is_half = halves >> s & 1;
        if (source->is_half) *source = as_source(*source, TYPE_f16);
        if (source->is_half || (choices >> s & 1 && !(of->traits & MIXES))) source->field = half(choices >> s, 16);
    }
    if (!(of->traits & KEEPS_HALF)) return;
    roles->destination.field = half(of->traits & TO_HIGH_HALF ? 1 : choices >> source_count, 16);
    made->rest_of_destination = PRESERVES;
}

bool bind_vector(instruction *made) {
    const opcode *of = made->opcode;
    operand_roles *roles = made->passes;
    const operand *next = made->operands;
    if (of->result_type != TYPE_none) roles->destination = *next++;
    if (of->traits & SETS_FLAG) made->flags_out = *next++;
    unsigned count = 0;
    for (; count < 3 && of->source_types[count] != TYPE_none; count++) {
        bool is_destination = count == 2 && of->traits & ACCUMULATES;
        roles->sources[count] = is_destination ? roles->destination : as_source(*next++, of->source_types[count]);
    }
    if (of->traits & READS_FLAG) made->flags_in = *next++;
    if (of->traits & READS_VCC) made->flags_in = (operand){SGPR, VCC, .words = 2};
    if (next != made->operands + made->operand_count) return complain("'%s' has unexpected operands", made->text);

    made->written_lanes = UINT64_MAX;
    if (is_float(of->result_type) || of->traits & SATURATES) made->clamps = take_modifier(made, "clamp");
    if (strstr(made->name, "_dpp")) return bind_lane_permutation(made);
    if (strstr(made->name, "_sdwa"))
        bind_sub_words(made);
    else if (strncmp(made->name, "v_pk_", 5) == 0)
        bind_packed(made);
    else
        bind_halves(made, count);
    return true;
}
