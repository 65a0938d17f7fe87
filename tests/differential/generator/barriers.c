// Control flow that all items of a group take together, with barriers in it. Each construct ends under the rules that
// it began with, and each jump first brings in the rules of its target.
#include "groups.h"

enum { MOST_NESTING = 3, MOST_HELPERS = 2 };

typedef struct {
    const char *statement; // NULL if there is no such target
    rules expected;
} target;

typedef struct {
    unsigned nesting;
    rules at_end; // of the block
    target on_break, on_continue, on_goto, on_return;
    const type *result; // of a helper
} context;

typedef struct {
    const char *name;
    const type *result, *parameter;
    rules expected;
} helper;

static helper helpers[MOST_HELPERS];
static unsigned helper_count, statements_left, calls_left;

static void print_block(context outer);

static void barrier(context at) {
    printf("BARRIER();\n");
    in_force = one_in(3) ? at.at_end : draw_rules();
}

static void work(context at) { (void)at, print_work(NULL); }
static void private_work(context at) { (void)at, print_statements(1, NULL); }
static void uniform_work(context at) { (void)at, print_uniform_statement(); }
static void collective(context at) { (void)at, print_collective(); }
static void exchanged_value(context at) { (void)at, print_exchanged_value(); }
static void classic(context at) { (void)at, one_in(2) ? print_tree() : print_scan(); }

// A helper's caller would not learn of it.
static void swap(context at) {
    if (!at.result) print_swap();
}

static void call(context at) {
    (void)at;
    if (!helper_count || !calls_left) return;
    calls_left--;
    const helper *callee = &helpers[below(helper_count)];
    const char *name = new_name("v");
    change_rules(callee->expected);
    printf("%s %s = %s(sum, zero", callee->result->name, name, callee->name);
    print_exchange_list(false);
    expand(with_uniforms(", @, $e);\n"), callee->parameter, 2);
    declare((object){name, callee->result, .is_writable = true});
}

static void open_if(void) { expand(text("if (%s) ", uniform_condition()), boolean, 2); }

static void jump(context at) {
    const target targets[] = {at.on_break, at.on_break, at.on_continue, at.on_continue,
                              at.on_goto,  at.on_goto,  at.on_return};
    target to = ONE_OF(targets);
    if (!to.statement) return;
    rules before = in_force;
    open_if();
    printf("{\n");
    size_t size = scope_size();
    if (one_in(3)) print_work(NULL);
    if (at.result || to.statement != at.on_return.statement) change_rules(to.expected);
    expand(text("%s\n}\n", to.statement), at.result, 2);
    resize_scope(size);
    in_force = before;
}

static void branch(context at) {
    open_if();
    print_block(at);
    if (one_in(2)) return;
    printf("else ");
    print_block(at);
}

static void loop(context at) {
    size_t size = scope_size();
    printf("{\n");
    const char *counter = declare_uniform("0", false);
    const char *limit = one_in(3) ? text("%u", 1 + below(4)) : with_uniforms("@ % 5");
    at.on_break = (target){"break;", in_force};
    at.on_continue = (target){"continue;", in_force};
    if (one_in(4)) {
        printf("do ");
        print_block(at);
        expand(text("while (++%s < 4 && (%s));\n", counter, uniform_condition()), boolean, 2);
    } else if (one_in(5)) { // each item has a counter of its own, and all take the same number of steps
        printf("for (size_t own = l; own < (size_t)size * (%s); own += size, %s++) ", limit, counter);
        print_block(at);
    } else {
        printf("for (; %s < %s; %s++) ", counter, limit, counter);
        print_block(at);
    }
    resize_scope(size);
    printf("}\n");
}

static void selection(context at) {
    printf("switch (%s %% 5) {\n", uniform_value(2));
    at.on_break = (target){"break;", in_force};
    for (unsigned value = below(2); value < 5; value += 1 + below(2)) {
        printf("%s:\n", value == 4 ? "default" : text("case %u", value));
        print_block(at);
        if (!one_in(4)) printf("break;\n");
    }
    printf("}\n");
}

static void labelled_block(context at) {
    const char *label = new_name("after");
    at.on_goto = (target){text("goto %s;", label), in_force};
    print_block(at);
    printf("%s:;\n", label);
}

static void irreducible_loop(context at) {
    const char *name = new_name("round");
    printf("{ uint32_t %s = 0;\n", name);
    open_if();
    printf("goto %s_middle;\n%s_top:\n", name, name);
    print_block(at);
    printf("%s_middle:\n", name);
    print_block(at);
    expand(text("if (++%s < 3 && (%s)) goto %s_top;\n}\n", name, uniform_condition(), name), boolean, 2);
}

static const struct {
    void (*print)(context at);
    unsigned weight;
    bool nests;
} kinds[] = {
    {barrier, 14, false},     {work, 14, false},         {private_work, 5, false},
    {uniform_work, 7, false}, {collective, 3, false},    {exchanged_value, 4, false},
    {classic, 1, false},      {swap, 2, false},          {call, 3, false},
    {jump, 7, false},         {branch, 4, true},         {loop, 6, true},
    {selection, 1, true},     {labelled_block, 1, true}, {irreducible_loop, 1, true},
};

static void print_statement(context at) {
    size_t chosen = 0;
    unsigned total = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i].nests && (at.nesting == MOST_NESTING || !statements_left)) continue;
        total += kinds[i].weight;
        if (below(total) < kinds[i].weight) chosen = i;
    }
    if (statements_left) statements_left--;
    kinds[chosen].print(at);
}

static void print_block(context outer) {
    size_t size = scope_size();
    outer.nesting++;
    outer.at_end = in_force;
    printf("{\n");
    for (unsigned count = statements_left ? 1 + below(6) : 1; count--;) print_statement(outer);
    bool observes_last = one_in(2);
    if (observes_last) change_rules(outer.at_end);
    close_scope(size);
    change_rules(outer.at_end);
    printf("}\n");
}

static void print_statements_together(context at, unsigned statements) {
    statements_left = statements;
    calls_left = at.result ? 1 : 2;
    begin_function(1);
    print_uniform_statement();
    while (statements_left) print_statement(at);
}

void print_group_body(unsigned statements) {
    size_t size = scope_size();
    print_kernel_prologue();
    context at = {.at_end = in_force, .on_return = {.statement = "sums[i] = total;\nreturn;"}};
    print_statements_together(at, statements);
    observe_exchanges();
    if (one_in(2)) print_work("sums[i] = total;\n");
    close_scope(size);
    printf("sums[i] = total;\n");
}

void forget_group_helpers(void) { helper_count = 0; }

void define_group_helper(void) {
    if (helper_count == MOST_HELPERS) return;
    helper made = {.name = new_name("together"), .result = any_type()};
    made.parameter = any_type();
    made.expected = in_force = draw_rules();
    size_t size = scope_size();
    printf("static %s%s %s(uint64_t *sum, uint32_t zero", one_in(2) ? "__attribute__((noinline)) " : "",
           made.result->name, made.name);
    print_exchange_list(true);
    printf(", uint32_t alike, %s given) {\n", made.parameter->name);
    declare((object){"alike", counter_type, .is_uniform = true, .is_assignable_by_all = true});
    declare((object){"given", made.parameter, .is_writable = true});
    print_helper_prologue();
    context at = {.nesting = 1, .at_end = in_force, .on_return = {"return $e;", in_force}, .result = made.result};
    print_statements_together(at, 2 + below(5));
    change_rules(made.expected);
    observe_scope(size);
    expand("return $e;\n}\n\n", made.result, 3);
    resize_scope(size);
    helpers[helper_count++] = made;
}
