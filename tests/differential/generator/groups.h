// Kernels with work-groups. Each of their functions has `l`, the item's index in its group, the group's `size`, the
// bytes of an `input`, and `zero`, whose value no compiler knows.
#pragma once

#include "generator.h"

// uniform.c: values of type uint32_t that all items of a group agree on. These are patterns for `expand`.
const char *uniform_value(int depth);
const char *uniform_condition(void);
const char *with_uniforms(const char *form); // in which each @ becomes one
const char *declare_uniform(const char *value, bool is_assignable);
void print_uniform_statement(void);
void print_collective(void);

// exchanges.c: arrays with a slot for each item of the group. No race is possible, since between two barriers all
// items keep to one rule for each array.
enum { EXCHANGES = 3 };
typedef enum { READ_ANY, OWN, OWN_MIRRORED, OWN_STRIPES, ONE_WRITES, ATOMIC_ADD, ATOMIC_MAX, ATOMIC_XOR, RULES } rule;
typedef struct {
    rule of[EXCHANGES];
} rules;

extern rules in_force;

void draw_exchanges(const type *global_type, unsigned global_stride);
rules draw_rules(void);
void change_rules(rules to); // with a barrier, unless they are in force
void print_exchange_list(bool has_types);
void print_kernel_prologue(void);
void print_helper_prologue(void);
void open_exchange(unsigned e); // uses what the rule lets this item touch, and may leave it in scope
void print_swap(void);
void print_tree(void);
void print_scan(void);
void print_exchanged_value(void);
void observe_exchanges(void);
const char *launch_bytes(void);
const char *most_items(void);
unsigned group_dimensions(void);

// guards.c
void print_work(const char *before_return); // with no barrier. Items may return from it, unless that is NULL

// barriers.c
void forget_group_helpers(void);
void define_group_helper(void);
void print_group_body(unsigned statements);
