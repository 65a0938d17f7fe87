// Statements and helper functions. Each function has `uint64_t *sum`, into which it mixes what it has computed.
#include "generator.h"

#include <string.h>

enum { DEPTH = 3, MOST_NESTING = 3, MOST_HELPERS = 4, MOST_PARAMETERS = 4 };

typedef struct {
    const char *name;
    const type *result;
    unsigned parameter_count;
    object parameters[MOST_PARAMETERS];
} helper;

static helper helpers[MOST_HELPERS];
static unsigned helper_count;

// Where a statement stands.
typedef struct {
    unsigned nesting;
    bool can_break, can_continue;
    const char *label; // after some enclosing block
    const type *result;
    const char *before_return;
} context;

static unsigned statements_left, calls_left;

static void print_block(context outer);

void observe(object whole) {
    object part = scalar_in(whole, one_in(2));
    expand(text("OBSERVE_%s(%s);\n", part.type->kind == REAL ? "REAL" : "INTEGER", part.text), boolean, 1);
}

static void declare_variable(const type *of, const char *name) {
    printf(";\n");
    declare((object){name, of, .is_writable = true});
}

static void variable(context at) {
    (void)at;
    const type *of = any_type();
    const char *name = new_name("v");
    expand(text("%s$T %s = $e", !is_record(of) && one_in(12) ? "volatile " : "", name), of, DEPTH + 1);
    declare_variable(of, name);
}

static void array(context at) {
    (void)at;
    const object *model = one_in(2) ? find_object(ARRAY, NULL) : NULL;
    const type *of = model ? model->type : any_type();
    unsigned length = 1 + below(is_record(of) ? 3 : 9);
    const char *name = new_name("a");
    printf("%s %s[%u] = ", of->name, name, length);
    print_initializer(of, 1 + below(length), one_in(4));
    printf(";\n");
    declare((object){name, of, length, .is_writable = true});
}

static void pointer(context at) {
    (void)at;
    const object *model = find_object(ARRAY, NULL);
    if (!model) return;
    object made = {new_name("p"), model->type, .is_writable = model->is_writable && one_in(2),
                   .is_pointer_variable = true};
    made.length = 1 + below(model->length < 4 ? model->length : 4);
    printf("%s%s *%s = ", made.is_writable ? "" : "const ", made.type->name, made.text);
    if (one_in(4)) { // through memory, where a compiler loses sight of its address space
        printf("(%s%s *[]){", made.is_writable ? "" : "const ", made.type->name);
        for (unsigned i = 0; i < 3; i++) {
            print_pointer(model, made.length, made.is_writable);
            printf(", ");
        }
        expand("}[(uint32_t)$i % 3]", boolean, 1);
    } else {
        print_pointer(model, made.length, made.is_writable);
    }
    printf(";\n");
    declare(made);
}

// To an array that was declared before the pointer, and so outlives it.
static void pointer_assignment(context at) {
    (void)at;
    const object *to = find_object(POINTER, NULL);
    if (!to) return;
    size_t size = scope_size();
    resize_scope(position_of(to));
    const object *model = find_object(ARRAY | (to->is_writable ? WRITES : 0), to->type);
    if (model->length >= to->length) {
        printf("%s = ", to->text);
        print_pointer(model, to->length, to->is_writable);
        printf(";\n");
    }
    resize_scope(size);
}

// On the item's own element, whose neighbours other items may be writing.
static void atomic_operation(context at) {
    (void)at;
    static const char *const operations[] = {"fetch_add", "fetch_sub", "fetch_and", "fetch_or",
                                             "fetch_xor", "fetch_min", "fetch_max", "exchange_n"};
    const object *array = find_object(OUTPUT, NULL);
    if (!array || array->type->kind != INTEGER || array->type->bits > 64 || strstr(array->type->name, "_BitInt"))
        return;
    const char *place = element_of(*array, true).text;
    expand(text("OBSERVE_INTEGER(__atomic_%s(&%s, $e, __ATOMIC_RELAXED));\n", ONE_OF(operations), place), array->type,
           2);
}

static void assignment(context at) {
    (void)at;
    const object *whole = find_object(WRITES, NULL);
    if (!whole) return;
    bool varies = one_in(2);
    print_store(one_in(3) ? element_of(*whole, varies) : scalar_in(*whole, varies), DEPTH + 1);
}

static void observation(context at) {
    (void)at;
    observe(*find_object(READS, NULL));
}

static const char *bytes_of(const object *whole) {
    return whole->length ? text("%s, %u * sizeof(%s)", whole->text, whole->length, whole->type->name)
                         : text("&%s, sizeof(%s)", whole->text, whole->type->name);
}

static void block_operation(context at) {
    (void)at;
    const object *to = find_object(DENSE | WRITES, NULL), *from = find_object(DENSE, NULL);
    if (!to) return;
    const char *numbers = one_in(2) ? "$k, $k" : "(uint32_t)$i, (uint32_t)$i", *target = bytes_of(to);
    if (one_in(5))
        expand(text("OBSERVE_INTEGER(compare_bytes(%s, %s, %s));\n", target, bytes_of(from), numbers), counter_type, 1);
    else if (one_in(3))
        expand(text("set_bytes(%s, (uint8_t)$i, %s);\n", target, numbers), counter_type, 1);
    else
        expand(text("%s_bytes(%s, %s, %s);\n", one_in(2) ? "move" : "copy", target, bytes_of(from), numbers),
               counter_type, 1);
}

static void print_array_argument(object parameter) {
    const object *model = find_object(ARRAY | (parameter.is_writable ? WRITES : 0), parameter.type);
    if (model && model->length >= parameter.length) {
        print_pointer(model, parameter.length, parameter.is_writable);
    } else {
        printf("(%s[%u])", parameter.type->name, parameter.length);
        print_initializer(parameter.type, parameter.length, false);
    }
}

static void call(context at) {
    (void)at;
    if (!helper_count || !calls_left) return;
    calls_left--;
    const helper *callee = &helpers[below(helper_count)];
    const char *name = new_name("v");
    printf("%s %s = %s(sum", callee->result->name, name, callee->name);
    for (unsigned i = 0; i < callee->parameter_count; i++) {
        printf(", ");
        if (callee->parameters[i].length)
            print_array_argument(callee->parameters[i]);
        else
            print_value(callee->parameters[i].type, 1);
    }
    printf(")");
    declare_variable(callee->result, name);
}

static void print_return(context at) {
    printf("%s", at.before_return);
    expand(at.result ? "return $e;\n" : "return;\n", at.result, DEPTH);
}

static void jump(context at) {
    expand("if ($c) {\n", boolean, DEPTH);
    if (at.can_continue && one_in(3))
        printf("continue;\n");
    else if (at.can_break && one_in(2))
        printf("break;\n");
    else if (at.label && !one_in(4))
        printf("goto %s;\n", at.label);
    else if (at.before_return && (at.nesting || at.result))
        print_return(at);
    printf("}\n");
}

static void branch(context at) {
    expand("if ($c) ", boolean, DEPTH);
    print_block(at);
    if (one_in(2)) return;
    printf("else ");
    print_block(at);
}

static void loop(context at) {
    const char *counter = new_name("n");
    const char *limit = one_in(2) ? text("%u", 1 + below(6)) : "(uint32_t)$i % 7";
    bool tests_last = one_in(4);
    expand(text("{ uint32_t %s = 0, %s_end = %s;\n", counter, counter, limit), boolean, 2);
    size_t size = scope_size();
    declare((object){counter, counter_type, .is_writable = false});
    at.can_break = at.can_continue = true;
    printf("%s", tests_last ? "do " : text("for (; %s < %s_end; %s++) ", counter, counter, counter));
    print_block(at);
    if (tests_last) expand(text("while (++%s < %s_end && $c);\n", counter, counter), boolean, 2);
    resize_scope(size);
    printf("}\n");
}

// Long and simple enough to be unrolled, vectorised or put in closed form.
static void tight_loop(context at) {
    const char *counter = new_name("n");
    expand(text("for (uint32_t %s = 0, end = (uint32_t)$i %% 70; %s < end; %s++) {\n", counter, counter, counter),
           boolean, 1);
    size_t size = scope_size();
    declare((object){counter, counter_type, .is_writable = false});
    assignment(at);
    resize_scope(size);
    printf("}\n");
}

static void pointer_loop(context at) {
    const object *model = find_object(ARRAY, NULL);
    if (!model) return;
    object cursor = {new_name("p"), model->type, 1, .is_writable = model->is_writable};
    printf("for (%s%s *%s = ", cursor.is_writable ? "" : "const ", cursor.type->name, cursor.text);
    print_pointer(model, model->length, cursor.is_writable);
    const char *name = cursor.text;
    expand(text(", *%s_end = %s + (uint32_t)$i %% %u; ", name, name, model->length + 1), boolean, 1);
    printf("%s %s %s_end; %s++) {\nOBSERVE_INTEGER(%s_end - %s);\n", name, one_in(2) ? "<" : "!=", name, name, name,
           name);
    size_t size = scope_size();
    declare(cursor);
    at.can_break = at.can_continue = true;
    print_block(at);
    resize_scope(size);
    printf("}\n");
}

static void selection(context at) {
    expand(one_in(2) ? "switch ((uint32_t)$i % 8) {\n" : "switch ($i & 7) {\n", boolean, 2);
    at.can_break = true;
    for (unsigned value = below(3); value < 8; value += 1 + below(3)) {
        printf("%s:\n", value == 7 ? "default" : text("case %u", value));
        print_block(at);
        if (!one_in(4)) printf("break;\n");
    }
    printf("}\n");
}

static void labelled_block(context at) {
    at.label = new_name("after");
    print_block(at);
    printf("%s:;\n", at.label);
}

// It has two ways in, so it is no natural loop.
static void irreducible_loop(context at) {
    const char *name = new_name("round");
    expand(text("{ uint32_t %s = 0;\nif ($c) goto %s_middle;\n%s_top:\n", name, name, name), boolean, 2);
    print_block(at);
    printf("%s_middle:\n", name);
    print_block(at);
    expand(text("if (++%s < 3 && $c) goto %s_top;\n}\n", name, name), boolean, 2);
}

static const struct {
    void (*print)(context at);
    unsigned weight;
    bool nests;
} kinds[] = {
    {variable, 5, false},
    {array, 2, false},
    {pointer, 2, false},
    {assignment, 9, false},
    {observation, 1, false},
    {block_operation, 2, false},
    {call, 3, false},
    {jump, 3, false},
    {branch, 3, true},
    {loop, 3, true},
    {selection, 1, true},
    {labelled_block, 1, true},
    {irreducible_loop, 1, true},
    {pointer_assignment, 2, false},
    {atomic_operation, 1, false},
    {tight_loop, 1, false},
    {pointer_loop, 1, true},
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

void observe_scope(size_t size) {
    for (size_t i = size; i < scope_size(); i++) observe(object_at(i));
}

void close_scope(size_t size) {
    observe_scope(size);
    resize_scope(size);
}

static void print_block(context outer) {
    size_t size = scope_size();
    outer.nesting++;
    printf("{\n");
    for (unsigned count = statements_left ? 1 + below(4) : 1; count--;) print_statement(outer);
    close_scope(size);
    printf("}\n");
}

// Devices inline all calls, so there are few.
void begin_function(unsigned most_calls) {
    calls_left = most_calls;
    variable((context){0});
    variable((context){0});
}

void print_statements(unsigned count, const char *before_return) {
    statements_left = count;
    while (statements_left) print_statement((context){.nesting = 1, .before_return = before_return});
}

void print_body(unsigned statements, const type *result, const char *before_return) {
    context at = {.result = result, .before_return = before_return};
    size_t size = scope_size();
    statements_left = statements;
    begin_function(result ? 1 : 3);
    while (statements_left) print_statement(at);
    observe_scope(size);
    print_return(at);
    resize_scope(size);
}

void forget_helpers(void) { helper_count = 0; }

void define_helper(void) {
    if (helper_count == MOST_HELPERS) return;
    helper made = {.name = new_name("helper")};
    made.result = any_type();
    made.parameter_count = 1 + below(MOST_PARAMETERS);
    size_t size = scope_size();
    printf("static %s%s %s(uint64_t *sum", one_in(2) ? "__attribute__((noinline)) " : "", made.result->name, made.name);
    for (unsigned i = 0; i < made.parameter_count; i++) {
        object parameter = {new_name("v"), .length = one_in(4) ? 2 : 0};
        parameter.type = any_type();
        parameter.is_writable = !one_in(3);
        printf(", %s%s %s%s", parameter.is_writable ? "" : "const ", parameter.type->name, parameter.length ? "*" : "",
               parameter.text);
        declare(made.parameters[i] = parameter);
    }
    printf(") {\n");
    print_body(1 + below(5), made.result, "");
    printf("}\n\n");
    resize_scope(size);
    helpers[helper_count++] = made;
}
