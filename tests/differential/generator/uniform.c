// Values that are the same for all items of a group, whether or not a compiler can see it.
#include "groups.h"

#include <string.h>

// In a form, @ stands for a uniform value, and # for the one before it again.
static const char *fill(const char *form, int depth) {
    const char *filled = "", *last = "";
    for (;;) {
        int length = (int)strcspn(form, "@#");
        if (!form[length]) return text("%s%s", filled, form);
        if (form[length] == '@') last = uniform_value(depth - 1);
        filled = text("%s%.*s%s", filled, length, form, last);
        form += length + 1;
    }
}

static const char *place_in(const object *whole, int depth) {
    return whole->length ? text("%s[%s %% %u]", whole->text, uniform_value(depth - 1), whole->length) : whole->text;
}

const char *uniform_value(int depth) {
    static const char *const sources[] = {"size",        "size / 2",       "GROUP_ID(0)",   "GROUP_ID(0)",
                                          "GROUP_ID(1)", "GROUP_COUNT(0)", "LOCAL_SIZE(0)", "LOCAL_SIZE(1)"};
    static const char *const operations[] = {"@ + @",  "@ - @", "@ * 5 + 1",    "@ ^ @",
                                             "@ >> 1", "@ % 7", "@ < @ ? @ : @"};
    static const char *const disguises[] = {"ITEM(0) / LOCAL_SIZE(0)", "ITEM(0) - LOCAL_ID(0)", "@ + l * zero",
                                            "l % 3 ? @ : # + zero", "@ + l / size"};
    const object *variable = find_object(UNIFORM, NULL);
    if (depth > 0 && one_in(7)) return text("((uint32_t)(%s))", fill(ONE_OF(disguises), depth));
    if (depth > 0 && one_in(3)) return text("(%s)", fill(ONE_OF(operations), depth));
    if (variable && (depth > 0 || !variable->length) && !one_in(3)) return place_in(variable, depth);
    return one_in(3) ? text("%uU", below(9)) : text("((uint32_t)(%s))", ONE_OF(sources));
}

const char *uniform_condition(void) {
    static const char *const plain[] = {"@ & 1", "@ % 3", "@ % 3 == 0", "@ < @", "@ != @", "@ & 1 || @ & 2"};
    static const char *const disguised[] = {"(l & 1 && @ & 1) || (# + zero) & 1",
                                            "($c || @ % 3) && (# + zero) % 3",
                                            "l >= size + zero || @ & 1",
                                            "l < size + zero && @ % 3",
                                            "$c ? @ & 1 : (# + zero) % 2",
                                            "l < 2 || l + zero > 1 ? @ & 1 : $c",
                                            "ITEM(0) < (GROUP_ID(0) + @ % 2) * LOCAL_SIZE(0)"};
    return fill(one_in(4) ? ONE_OF(disguised) : ONE_OF(plain), 2);
}

const char *declare_uniform(const char *value, bool is_assignable) {
    const char *name = new_name("u");
    expand(text("uint32_t %s = %s;\n", name, value), counter_type, 2);
    declare((object){name, counter_type, .is_uniform = true, .is_assignable_by_all = is_assignable});
    return name;
}

static void declare_array(void) {
    const char *name = new_name("u");
    printf("uint32_t %s[3] = %s;\n", name, fill("{@, @, @}", 2));
    declare((object){name, counter_type, 3, .is_uniform = true, .is_assignable_by_all = true});
}

// It is made of uniform values, but differs among the items.
static void declare_impostor(void) {
    const char *name = new_name("v");
    const char *const forms[] = {text("if (l < @ %% size) %s = @;\n", name), text("if ($c) %s += @;\n", name),
                                 text("while (%s %% 8 != l %% 8) %s++;\n", name, name),
                                 text("for (int k = 0; k < 5; k++) { %s += @; if (k == l %% 4) break; }\n", name)};
    printf("uint32_t %s = %s;\n", name, uniform_value(1));
    expand(fill(ONE_OF(forms), 2), boolean, 2);
    declare((object){name, counter_type, .is_writable = true});
}

static void assign(const object *whole) {
    const char *to = place_in(whole, 1), *value = uniform_value(2);
    switch (below(6)) {
    case 0: expand(text("if ($c) %s = %s;\nelse %s = %s + zero;\n", to, value, to, value), boolean, 2); break;
    case 1: printf("for (uint32_t k = 0; k < l %% 4; k++) %s += zero;\n", to); break;
    case 2: printf("%s = %s;\n", to, value); break;
    default: printf("%s += %s;\n", to, value);
    }
}

void print_uniform_statement(void) {
    const object *whole = find_object(ASSIGNABLE_BY_ALL, NULL);
    if (whole && one_in(2))
        assign(whole);
    else if (one_in(3))
        declare_impostor();
    else if (one_in(5))
        declare_array();
    else
        declare_uniform(uniform_value(2), true);
}

// Its barriers leave the rules in force as they are.
static void broadcast_by_hand(void) {
    const char *cell = new_name("cell");
    printf("LOCAL uint32_t %s;\nBARRIER();\n", cell);
    expand(text("if (l == %s %% size) %s = $e;\nBARRIER();\n", uniform_value(1), cell), counter_type, 2);
    declare_uniform(cell, true);
}

void print_collective(void) {
    static const struct {
        const char *form;
        bool is_uniform;
    } collectives[] = {
        {"COLLECTIVE(group_sum, uint32_t, $i)", true},
        {"COLLECTIVE(group_sum, uint64_t, $i) >> 20", true},
        {"COLLECTIVE(group_sum, int32_t, $c)", true},
        {"COLLECTIVE(group_min, int32_t, $i)", true},
        {"COLLECTIVE(group_min, uint64_t, $i)", true},
        {"COLLECTIVE(group_max, uint32_t, $i)", true},
        {"COLLECTIVE(group_max, int64_t, $i) >> 20", true},
        {"COLLECTIVE_FROM(group_broadcast, uint32_t, $i, @ % size)", true},
        {"COLLECTIVE_FROM(group_broadcast, int64_t, $i, @ % size) >> 20", true},
        {"COLLECTIVE(group_exclusive_sum, uint32_t, $i)", false},
        {"COLLECTIVE(group_exclusive_sum, uint64_t, $i)", false},
        {"COLLECTIVE(group_exclusive_sum, uint32_t, @)", false},
        {"COLLECTIVE(subgroup_sum, uint64_t, $i)", false},
        {"COLLECTIVE(subgroup_ballot, uint64_t, $c)", false},
        {"COLLECTIVE_FROM(subgroup_shuffle, uint64_t, $i, (uint32_t)$i % LANES(l, size))", false},
    };
    if (one_in(5)) {
        broadcast_by_hand();
        return;
    }
    size_t chosen = below(COUNT_OF(collectives));
    const char *value = fill(collectives[chosen].form, 2);
    if (collectives[chosen].is_uniform) {
        declare_uniform(value, true);
        return;
    }
    const char *name = new_name("v");
    expand(text("uint64_t %s = %s;\n", name, value), boolean, 2);
    declare((object){name, index_type, .is_writable = true});
}

const char *with_uniforms(const char *form) { return fill(form, 2); }
