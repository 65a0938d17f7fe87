// The arrays through which items exchange values.
#include "groups.h"

#include <string.h>

typedef struct {
    enum { DECLARED, AT_LAUNCH, IN_GLOBAL } home;
    const type *type;
    unsigned stride;
} exchange;

static exchange exchanges[EXCHANGES];
static unsigned dimensions;
static const char *local_index_type;
static bool can_swap; // the first two
rules in_force;

void draw_exchanges(const type *global_type, unsigned global_stride) {
    static const char *const index_types[] = {"uint32_t", "uint32_t", "int", "size_t"};
    dimensions = one_in(2) ? 1 : 2 + below(2);
    local_index_type = ONE_OF(index_types);
    for (unsigned e = 0; e < 2; e++) {
        exchanges[e] = (exchange){.home = e && one_in(2) ? AT_LAUNCH : DECLARED};
        exchanges[e].type = one_in(3) ? counter_type : any_type();
        exchanges[e].stride = one_in(2) ? 1 : 1 + below(3);
    }
    exchanges[2] = (exchange){IN_GLOBAL, global_type, global_stride};
    can_swap = one_in(3);
    if (can_swap) exchanges[1] = (exchange){exchanges[1].home, exchanges[0].type, exchanges[0].stride};
}

unsigned group_dimensions(void) { return dimensions; }

static const char *slots_of(unsigned e) { return text("%s, %u", exchanges[e].type->name, exchanges[e].stride); }
const char *most_items(void) { return text("LESSER(ROOM(%s), ROOM(%s))", slots_of(0), slots_of(1)); }

const char *launch_bytes(void) {
    return exchanges[1].home == AT_LAUNCH ? text("GROUP_ITEMS(on) * SLOT_BYTES(%s)", slots_of(1)) : "0";
}

static bool has_atomics(const type *of) {
    return of->is_dense && of->kind == INTEGER && (of->bits == 32 || of->bits == 64);
}

static rule draw_rule(const exchange *of) {
    if (one_in(3)) return below(has_atomics(of->type) ? RULES : ATOMIC_ADD);
    return one_in(2) ? OWN : READ_ANY;
}

rules draw_rules(void) {
    rules drawn;
    for (unsigned e = 0; e < EXCHANGES; e++) drawn.of[e] = draw_rule(&exchanges[e]);
    return drawn;
}

void change_rules(rules to) {
    if (memcmp(&to, &in_force, sizeof to) != 0) printf("BARRIER();\n");
    in_force = to;
}

void print_exchange_list(bool has_types) {
    printf(", %sinput", has_types ? "const uint8_t *" : "");
    for (unsigned e = 0; e < EXCHANGES; e++)
        printf(", %sshared%u", has_types ? text("%s *", exchanges[e].type->name) : "", e);
}

static void print_indices(void) {
    static const char *const indices[] = {"LOCAL_ID(0)", "LOCAL_ID(1) * LOCAL_SIZE(0) + LOCAL_ID(0)",
                                          "(LOCAL_ID(2) * LOCAL_SIZE(1) + LOCAL_ID(1)) * LOCAL_SIZE(0) + LOCAL_ID(0)"};
    static const char *const sizes[] = {"", " * LOCAL_SIZE(1)", " * LOCAL_SIZE(1) * LOCAL_SIZE(2)"};
    printf("const %s l = %s, size = LOCAL_SIZE(0)%s;\n", local_index_type, indices[dimensions - 1],
           sizes[dimensions - 1]);
    declare((object){"l", counter_type, .is_writable = false});
}

static void print_own_pointers(void) {
    for (unsigned e = 0; e < EXCHANGES; e++)
        printf("%s *own%u = shared%u + l * %u;\n", exchanges[e].type->name, e, e, exchanges[e].stride);
}

void print_helper_prologue(void) {
    print_indices();
    print_own_pointers();
}

void print_kernel_prologue(void) {
    print_indices();
    printf("const uint8_t *input = (const uint8_t *)array0;\n");
    printf("size_t group = (GROUP_ID(2) * GROUP_COUNT(1) + GROUP_ID(1)) * GROUP_COUNT(0) + GROUP_ID(0);\n");
    for (unsigned e = 0; e < EXCHANGES; e++) {
        const char *name = exchanges[e].type->name, *start = "LOCAL_MEMORY()";
        if (exchanges[e].home == IN_GLOBAL) start = text("array4 + group * size * %u", exchanges[e].stride);
        if (exchanges[e].home == DECLARED) {
            start = text("tile%u", e);
            printf("LOCAL %s %s[ROOM(%s) * %u];\n", name, start, slots_of(e), exchanges[e].stride);
        }
        printf("%s *shared%u = %s;\n", name, e, start);
    }
    print_own_pointers();
    in_force = (rules){{OWN, OWN, READ_ANY}};
    for (unsigned e = 0; e < 2; e++)
        for (unsigned i = 0; i < exchanges[e].stride; i++)
            print_store((object){text("own%u[%u]", e, i), exchanges[e].type, .is_raw = true}, 2);
}

static object slot(unsigned e, const char *index, bool is_writable) {
    return (object){text("(shared%u + (%s) * %u)", e, index, exchanges[e].stride),
                    exchanges[e].type,
                    exchanges[e].stride,
                    is_writable,
                    .is_output = is_writable,
                    .is_raw = true};
}

static const char *any_slot(void) {
    static const char *const forms[] = {
        "(l + 1) % size", "(l + @ % 64) % size", "size - 1 - l", "@ % size", "l / 2", "(uint32_t)$i % size", "0"};
    const char *name = new_name("other");
    expand(text("uint32_t %s = %s;\n", name, with_uniforms(ONE_OF(forms))), boolean, 2);
    return name;
}

static void use(object reached) {
    if (reached.is_writable && !one_in(4))
        print_store(one_in(3) ? element_of(reached, true) : scalar_in(reached, false), 3);
    else
        observe(reached);
}

void open_exchange(unsigned e) {
    static const char *const atomics[] = {[ATOMIC_ADD] = "add", [ATOMIC_MAX] = "max", [ATOMIC_XOR] = "xor"};
    const exchange *of = &exchanges[e];
    object reached = slot(e, in_force.of[e] == OWN ? "l" : "size - 1 - l", true);
    switch (in_force.of[e]) {
    case READ_ANY: reached = slot(e, any_slot(), false); break;
    case OWN: reached.text = one_in(2) ? text("own%u", e) : reached.text; break;
    case OWN_MIRRORED: break;
    case OWN_STRIPES:
        printf("for (%s k = l; k < size * %u; k += size) {\n", local_index_type, of->stride);
        use((object){text("(shared%u + k)", e), of->type, 1, .is_writable = true, .is_raw = true});
        printf("}\n");
        return;
    case ONE_WRITES:
        printf("if (l == size / 3) {\n");
        use(slot(e, any_slot(), true));
        printf("}\n");
        return;
    default:
        reached = element_of(slot(e, any_slot(), true), false);
        expand(text("ATOMIC(%s, &%s, $e);\n", atomics[in_force.of[e]], reached.text), of->type, 2);
        return;
    }
    declare(reached);
    use(reached);
}

void print_swap(void) {
    if (!can_swap) return;
    printf("SWAP(shared0, shared1);\nSWAP(own0, own1);\n");
    in_force = (rules){{in_force.of[1], in_force.of[0], in_force.of[2]}};
}

static void combine(object into, object from) {
    size_t size = scope_size();
    declare(into);
    declare(from);
    if (into.type->kind == INTEGER)
        printf("%s[0] = (%s)%s[0] * 3 + (%s)%s[0];\n", into.text, into.type->wrapping, into.text, into.type->wrapping,
               from.text);
    else
        printf("%s[0] = %s[%u];\n", into.text, from.text, from.length - 1);
    if (one_in(3)) print_statements(1, NULL);
    close_scope(size);
}

// These two start and end with a barrier, so they may break the rules.
void print_tree(void) {
    unsigned e = below(EXCHANGES);
    const char *step = new_name("step");
    printf("BARRIER();\nfor (%s %s = size / 2; %s > 0; %s /= 2) {\nif (l < %s) {\n", local_index_type, step, step, step,
           step);
    combine(slot(e, "l", true), slot(e, text("l + %s", step), false));
    printf("}\nBARRIER();\n}\n");
}

void print_scan(void) {
    unsigned e = below(EXCHANGES);
    const char *step = new_name("step"), *name = exchanges[e].type->name;
    printf("BARRIER();\nfor (%s %s = 1; %s < size; %s *= 3) {\n%s before[1];\n", local_index_type, step, step, step,
           name);
    printf("if (l >= %s) before[0] = %s[0];\nBARRIER();\n", step, slot(e, text("l - %s", step), false).text);
    printf("if (l >= %s) {\n", step);
    combine(slot(e, "l", true), (object){"before", exchanges[e].type, .length = 1});
    printf("}\nBARRIER();\n}\n");
}

// It keeps its value while the slot changes.
void print_exchanged_value(void) {
    unsigned e = below(EXCHANGES);
    const type *of = exchanges[e].type;
    if (in_force.of[e] == READ_ANY && of->kind == INTEGER && one_in(2)) {
        declare_uniform(text("%s[0]", slot(e, with_uniforms("@ % size"), false).text), true);
    } else if (in_force.of[e] == READ_ANY || in_force.of[e] == OWN) {
        const char *name = new_name("v"), *index = in_force.of[e] == OWN ? "l" : any_slot();
        printf("%s %s = %s[0];\n", of->name, name, slot(e, index, false).text);
        declare((object){name, of, .is_writable = true});
    }
}

void observe_exchanges(void) {
    rules readable = in_force;
    for (unsigned e = 0; e < 2; e++) readable.of[e] = in_force.of[e] == OWN ? OWN : READ_ANY;
    change_rules(readable);
    for (unsigned e = 0; e < 2; e++) observe(slot(e, "l", false));
}
