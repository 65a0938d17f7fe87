// Both faults were seen in ptxas 13.0, at every level of optimisation, and in its driver's compiler.
#include "compiler/targets/nvptx/respell.h"

#include "compiler/support/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// It negates in 32 bits and does not cut the result back, so -32768 becomes 32768 for whatever reads it with a sign.
// It does so for neg.s16, abs.s16, and sub.s16 from a zero, but not for sub.u16.
static const char *wrap_negation(const char *line) {
    if (starts_with(line, "\tsub.s16 ")) return format("\tsub.u16 %s", line + strlen("\tsub.s16 "));
    char operation[8], result[32], operand[32];
    int end = 0;
    sscanf(line, "\t%3[a-z].s16 %31[^,], %31[^;,];%n", operation, result, operand, &end);
    if (end && equals(operation, "neg")) return format("\tsub.u16 \t%s, 0, %s;%s", result, operand, line + end);
    if (end && equals(operation, "abs"))
        return format("\t{ .reg .b16 negated; sub.u16 negated, 0, %s; max.s16 %s, negated, %s; }%s", operand, result,
                      operand, line + end);
    return line;
}

// By LLVM's names for them. 0 for anything else.
static unsigned register_bits(const char *operand) {
    static const struct {
        const char *prefix;
        unsigned bits;
    } kinds[] = {{"%rs", 16}, {"%r", 32}, {"%rd", 64}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcspn(operand, "0123456789") == strlen(kinds[i].prefix) && starts_with(operand, kinds[i].prefix))
            return kinds[i].bits;
    return 0;
}

// Where a store takes the low bits of a register that a float was computed in, it converts the number instead. So the
// bits first go to a register that can only be an integer.
static const char *cut_before_storing(const char *line) {
    char operation[64], address[256], values[256];
    int end = 0;
    sscanf(line, "\t%63[a-z0-9.:] [%255[^]]], %255[^;];%n", operation, address, values, &end);
    const char *type = end ? strrchr(operation, '.') : NULL;
    if (!type || !is_one_of(type, ".b8 .b16 .b32")) return line;
    unsigned stored = (unsigned)strtoul(type + strlen(".b"), NULL, 10);

    strings cuts = {0}, operands = {0};
    char *rest;
    for (const char *each = strtok_r(values, "{}, ", &rest); each; each = strtok_r(NULL, "{}, ", &rest)) {
        unsigned bits = register_bits(each), kept = stored == 32 || bits == 16 ? 32 : 16;
        const char *name = bits > stored ? format("low%zu", operands.count) : each;
        if (bits > stored) ADD(cuts, format(".reg .u%u %s; cvt.u%u.u%u %s, %s;", kept, name, kept, bits, name, each));
        ADD(operands, name);
    }
    if (!cuts.count) return line;
    return format(operands.count > 1 ? "\t{ %s %s [%s], {%s}; }%s" : "\t{ %s %s [%s], %s; }%s", join(cuts, " "),
                  operation, address, join(operands, ", "), line + end);
}

buffer respell_ptx(buffer ptx) {
    strings lines = {0};
    for (const char *line; (line = strsep(&ptx.data, "\n"));)
        APPEND(lines, starts_with(line, "\tst.") ? cut_before_storing(line) : wrap_negation(line));
    char *text = join(lines, "\n");
    return (buffer){text, strlen(text)};
}
