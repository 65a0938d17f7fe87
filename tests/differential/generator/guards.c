// Work between two barriers, under the guards and loops that group kernels have.
#include "groups.h"

static void print_work_block(const char *before_return) {
    size_t size = scope_size();
    printf("{\n");
    for (unsigned count = 1 + below(3); count--;) open_exchange(below(EXCHANGES));
    print_statements(one_in(2) ? 0 : 1 + below(3), before_return);
    close_scope(size);
    printf("}\n");
}

static void print_loop(void) {
    static const char *const types[] = {"uint32_t", "int", "size_t"};
    static const char *const ranges[][3] = {{"l", "@ % (3 * (uint32_t)size)", "size"},
                                            {"ITEM(0)", "@ % (3 * EXTENT(0))", "EXTENT(0)"},
                                            {"ITEM(0)", "2 * EXTENT(0) + 5", "GROUP_COUNT(0) * LOCAL_SIZE(0)"},
                                            {"LOCAL_ID(0)", "2 * LOCAL_SIZE(0)", "LOCAL_SIZE(0)"},
                                            {"0", "@ % 9", "1"},
                                            {"0", "12", "1"},
                                            {"l % 4", "(uint32_t)$i % 7", "1"}};
    const char *const *range = ONE_OF(ranges), *name = new_name("n"), *its_type = ONE_OF(types);
    expand(text("for (%s %s = %s, %s_end = %s; ", its_type, name, range[0], name, with_uniforms(range[1])), boolean, 2);
    printf("%s < %s_end; %s += %s) ", name, name, name, range[2]);
    size_t size = scope_size();
    declare((object){name, counter_type, .is_writable = false});
    print_work_block(NULL);
    resize_scope(size);
}

static const char *guard(void) {
    static const char *const indices[] = {"l",
                                          "l",
                                          "l",
                                          "LOCAL_ID(0)",
                                          "LOCAL_ID(0)",
                                          "(int)LOCAL_ID(0)",
                                          "LOCAL_ID(1)",
                                          "ITEM(0)",
                                          "(uint32_t)ITEM(0)",
                                          "l + 2",
                                          "(uint32_t)l - 2",
                                          "2 * l",
                                          "(uint8_t)l",
                                          "(int8_t)l",
                                          "l % 4",
                                          "size - l"};
    static const char *const relations[] = {"<", "<", "<", ">=", ">=", "==", "==", "<=", ">", "!="};
    static const char *const bounds[] = {
        "@ % ((uint32_t)size + 2)", "@ % ((uint32_t)size + 2)", "@", "size / 2", "0", "3", "(int)(@ % 16) - 4",
        "(int64_t)@ - 4",           "@ % (EXTENT(0) + 2)"};
    const char *index = ONE_OF(indices), *relation = ONE_OF(relations), *bound = with_uniforms(ONE_OF(bounds));
    const char *test = one_in(5) ? text("%s %s %s", bound, relation, index) : text("%s %s %s", index, relation, bound);
    if (!one_in(4)) return test;
    const char *connective = one_in(3) ? "||" : "&&";
    return text("(%s) %s (%s)", test, connective, one_in(2) ? "$c" : guard());
}

// Plain enough that the CPU may run the items' steps side by side.
static void print_sweep(void) {
    static const char *const types[] = {"uint32_t", "int", "size_t"};
    static const char *const ranges[][4] = {
        {"l", "@ % (EXTENT(0) + 9)", "size", "k"},
        {"ITEM(0)", "EXTENT(0) + @ % SPARE_ITEMS", "EXTENT(0)", "k"},
        {"LOCAL_ID(0)", "EXTENT(0) - @ % 2", "LOCAL_SIZE(0)", "k"},
        {"0", "@ % 9", "1", "ITEM(0) + k"},
        {"0", "(uint32_t)$i % 5", "1", "ITEM(0) + k"},
    };
    static const char *const edges[] = {"", "", "if (ITEM(0) < EXTENT(0) - @ % 5) ", "if (l < @ % 64) "};
    static const char *const exits[] = {"break", "continue"};
    const char *const *range = ONE_OF(ranges), *its_type = ONE_OF(types), *edge = ONE_OF(edges);
    const char *name = new_name("v");
    printf("uint32_t %s = %s;\n", name, one_in(2) ? "0" : "l");
    declare((object){name, counter_type, .is_writable = true});
    const char *start = text("%s{\n%s k = %s;\n", edge, its_type, range[0]);
    expand(with_uniforms(text("%sfor (%s end = %s; k < end; k += %s) {\n", start, its_type, range[1], range[2])),
           boolean, 1);
    printf("%s = %s * 3 + input[%s];\n", name, name, range[3]);
    if (one_in(3)) printf("if (%s %% 5 == 0) %s;\n%s ^= k;\n", name, ONE_OF(exits), name);
    if (one_in(4)) print_work_block(NULL);
    printf("}\n%s}\n", one_in(2) ? text("%s += k;\n", name) : "");
}

void print_work(const char *before_return) {
    if (one_in(8)) {
        print_sweep();
        return;
    }
    if (one_in(4)) {
        print_loop();
        return;
    }
    bool is_guarded = !one_in(3);
    if (is_guarded) expand(text("if (%s) ", guard()), boolean, 2);
    print_work_block(before_return);
    if (!is_guarded || !one_in(5)) return;
    printf("else ");
    print_work_block(NULL);
}
