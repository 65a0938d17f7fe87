// Reads an instruction's text, such as "v_add_f32_e64 v0, -|v1|, s2 clamp".
#include "complaint.h"
#include "values.h"
#include "wave.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    operand meaning;
} named_operands[] = {
    {"off", {.kind = ABSENT}},
    {"vcc", {.kind = SGPR, .index = VCC, .words = 2}},
    {"vcc_lo", {.kind = SGPR, .index = VCC, .words = 1}},
    {"vcc_hi", {.kind = SGPR, .index = VCC + 1, .words = 1}},
    {"exec", {.kind = SGPR, .index = EXEC, .words = 2}},
    {"exec_lo", {.kind = SGPR, .index = EXEC, .words = 1}},
    {"exec_hi", {.kind = SGPR, .index = EXEC + 1, .words = 1}},
    {"m0", {.kind = SGPR, .index = M0, .words = 1}},
    {"src_scc", {.kind = SCC}},
    {"src_shared_base", {.kind = INTEGER, .bits = LOCAL_APERTURE}},
    {"src_private_base", {.kind = INTEGER, .bits = SCRATCH_APERTURE}},
};

// "v7", "s[2:3]" or "a0".
static bool parse_register(const char *word, operand *out) {
    if (!*word || !strchr("vsa", *word) || !(isdigit(word[1]) || word[1] == '[')) return false;
    char *end;
    unsigned first = (unsigned)strtoul(word + 1 + (word[1] == '['), &end, 10);
    unsigned last = *end == ':' ? (unsigned)strtoul(end + 1, NULL, 10) : first;
    *out = (operand){*word == 's' ? SGPR : VGPR, first + (*word == 'a' ? FIRST_AGPR : 0), .words = last - first + 1};
    return true;
}

static bool parse_number(const char *word, operand *out) {
    if (!isdigit(word[*word == '-'])) return false;
    if (strchr(word, '.'))
        *out = (operand){REAL, .real = strtod(word, NULL)};
    else
        *out = (operand){INTEGER, .bits = strtoull(word, NULL, 0), .is_literal = strchr(word, 'x')};
    return true;
}

// Takes off `opening` and the last character, if the word starts with the former.
static bool unwrap(char **word, const char *opening) {
    if (strncmp(*word, opening, strlen(opening)) != 0) return false;
    *word += strlen(opening);
    (*word)[strlen(*word) - 1] = '\0';
    return true;
}

static bool parse_operand(char *word, operand *out) {
    bool has_minus = *word == '-' && !isdigit(word[1]);
    word += has_minus;
    bool is_negated = has_minus || unwrap(&word, "neg("), is_absolute = unwrap(&word, "|");
    unwrap(&word, "lit(");
    bool extends_sign = unwrap(&word, "sext("), is_known = parse_register(word, out) || parse_number(word, out);
    for (size_t i = 0; !is_known && i < sizeof named_operands / sizeof *named_operands; i++) {
        is_known = strcmp(word, named_operands[i].name) == 0;
        *out = named_operands[i].meaning;
    }
    out->is_negated = is_negated;
    out->is_absolute = is_absolute;
    out->extends_sign = extends_sign;
    return is_known;
}

bool parse_instruction(instruction *into) {
    char *rest = memcpy(into->words, into->text, sizeof into->words);
    into->name = strsep(&rest, " ");
    unsigned modifier_count = 0;
    for (char *word; (word = strsep(&rest, " "));) {
        if (!*word) continue;
        if (word[strlen(word) - 1] == ',') word[strlen(word) - 1] = '\0';
        if (into->operand_count == MOST_OPERANDS || modifier_count == MOST_MODIFIERS)
            return complain("'%s' is too long", into->text);
        if (parse_operand(word, &into->operands[into->operand_count])) {
            into->operand_count++;
            continue;
        }
        into->operands[into->operand_count] = (operand){0};
        const char *name = strsep(&word, ":(");
        into->modifiers[modifier_count++] = (modifier){.name = name, .value = word ? word : ""};
    }
    return true;
}

const char *take_modifier(instruction *from, const char *name) {
    for (modifier *each = from->modifiers; each < from->modifiers + MOST_MODIFIERS && each->name; each++) {
        if (strcmp(each->name, name) != 0) continue;
        each->is_taken = true;
        return each->value;
    }
    return NULL;
}

int64_t take_number(instruction *from, const char *name, int64_t otherwise) {
    const char *value = take_modifier(from, name);
    return value ? strtoll(value, NULL, 0) : otherwise;
}

operand as_source(operand written, value_type type) {
    if (written.kind == REAL) {
        written.bits = from_f64(written.real);
        if (width_of(type) == 32) written.bits = from_f32((f32)written.real);
        if (width_of(type) == 16) written.bits = from_f16(written.real);
    }
    // A literal has 32 bits. They are the upper half of a double.
    if (written.is_literal && type == TYPE_f64 && written.bits <= UINT32_MAX) written.bits <<= 32;
    if (written.is_literal && type == TYPE_i64) written.bits = (u64)(i64)(i32)written.bits;
    return written;
}
