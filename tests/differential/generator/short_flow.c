// The bodies of short kernels whose branches and loops a pack of items may take in lockstep.
#include "generator.h"

enum { MOST_NESTING = 3, MOST_ROUNDS = 6 }; // which is within the inputs' spare items

static const type *kept, *first_input; // the first is that of the variable `kept`
static unsigned input_stride, statements_left;

static void print_block(unsigned nesting, bool is_in_loop);

static void print_condition(void) {
    static const char *const conditions[] = {"$c",      "$c",        "$c && $c",     "kept > 1",   "x + $n < EXTENT(0)",
                                             "x >= $n", "pitch % 3", "ITEM(1) != 1", "x % 40 < 20"};
    expand(ONE_OF(conditions), counter_type, 1);
}

static void print_update(void) {
    static const char *const shifts[] = {"(uint64_t)$i", "(int)$i", "(uint8_t)$i"};
    if (kept->kind == INTEGER && one_in(4))
        expand(text("{ __auto_type by = %s; kept = by >= 0 && by < $W ? ($T)(($U)kept %s by) : 0; }\n", ONE_OF(shifts),
                    kept->is_signed ? "<<" : ">>"),
               kept, 1);
    else
        expand(kept->kind == INTEGER ? "kept = ($T)(($U)kept * 3 + ($U)$e);\n" : "kept = kept + $e;\n", kept,
               (int)below(2));
}

static void print_loop(unsigned nesting) {
    static const char *const counters[] = {"size_t", "int", "unsigned"};
    const char *counter = new_name("k"), *of = ONE_OF(counters);
    printf("for (%s %s = 0; %s < (%s)((pitch + ITEM(1) + %u) %% %d); %s++) {\n", of, counter, counter, of,
           below(MOST_ROUNDS), MOST_ROUNDS, counter);
    size_t outer = scope_size();
    declare((object){text("((size_t)%s)", counter), index_type, .is_writable = false});
    const char *window = text("array0[i * %u + %s]", input_stride, counter);
    declare((object){window, first_input, .is_raw = true});
    if (kept == first_input && kept->kind == INTEGER) printf("kept ^= %s;\n", window);
    if (kept == first_input && kept->kind == REAL) printf("kept += %s;\n", window);
    print_block(nesting + 1, true);
    resize_scope(outer);
    printf("}\n");
}

static void print_branch(unsigned nesting, bool is_in_loop) {
    printf("if (");
    print_condition();
    printf(") {\n");
    print_block(nesting + 1, is_in_loop);
    static const char *const exits[] = {"return", "break", "continue", "continue", "continue"};
    if (one_in(4)) printf("%s;\n", exits[is_in_loop ? below(COUNT_OF(exits)) : 0]);
    printf("}\n");
    if (!one_in(3)) return;
    printf("else {\n");
    print_block(nesting + 1, is_in_loop);
    printf("}\n");
}

static void print_block(unsigned nesting, bool is_in_loop) {
    for (unsigned count = 1 + below(2); count-- && statements_left;) {
        statements_left--;
        unsigned kind = below(nesting < MOST_NESTING ? 6 : 3);
        if (kind < 2)
            print_update();
        else if (kind == 2)
            print_store(scalar_in(*find_object(WRITES, NULL), false), 1);
        else if (kind == 3 && !is_in_loop)
            print_loop(nesting);
        else
            print_branch(nesting, is_in_loop);
    }
}

void print_short_flow(const type *input, unsigned stride) {
    first_input = input;
    input_stride = stride;
    kept = input->kind == INTEGER || input->kind == REAL ? input : counter_type;
    statements_left = 2 + below(5);
    expand("$T kept = $e;\n", kept, 0);
    declare((object){"kept", kept, .is_writable = false});
    if (one_in(2))
        print_loop(0);
    else
        print_branch(0, false);
    print_block(0, false);
    printf("sums[i] = %s;\n", kept->kind == REAL ? "({ uint64_t total = 0, *sum = &total; OBSERVE_REAL(kept); total; })"
                                                 : "(uint64_t)kept");
}
