// Prints random kernels that have no undefined behaviour. Expressions have no effects, so their order is free.
// No call here takes two random arguments, or a seed's program would depend on the compiler that built the generator.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define ONE_OF(array) (array)[below(COUNT_OF(array))]

// random.c
void seed_random(uint64_t seed);
uint64_t random_bits(void);
unsigned below(size_t limit);
bool one_in(unsigned chances);

// names.c
__attribute__((format(printf, 1, 2))) const char *text(const char *format, ...); // lasts until the next kernel
const char *new_name(const char *stem);
void begin_names(uint64_t seed);

// types.c
typedef enum { BOOLEAN, INTEGER, REAL, STRUCT, UNION } type_kind;
enum { MOST_FIELDS = 12 };

typedef struct type type;
typedef struct {
    const type *type;
    unsigned length; // of an array, or 0
} field;

struct type {
    const char *name;
    type_kind kind;
    unsigned bits;
    bool is_signed;
    bool is_dense;        // it has no padding, and any bytes are a value of it
    const char *wrapping; // an unsigned type that holds this integer, and is not promoted to int
    unsigned field_count;
    field fields[MOST_FIELDS];
};

extern const type *const boolean, *const index_type, *const counter_type;
void define_types(bool is_plain); // those of the next kernel. A plain one has only what machines have
bool is_record(const type *of);
const type *any_integer(void);
const type *any_scalar(void);
const type *any_type(void);
const type *any_dense_type(void);

// scope.c
typedef struct {
    const char *text; // an lvalue, or for an array a pointer to its first element
    const type *type;
    unsigned length;
    bool is_writable, is_write_only, is_output, is_pointer_variable;
    bool is_uniform, is_assignable_by_all; // the latter: by all items at once, to a uniform value
    bool is_raw;                           // its bytes may be seen or set, so a NaN is settled on the way in and out
} object;

enum { READS = 1, WRITES = 2, ARRAY = 4, DENSE = 8, OUTPUT = 16, POINTER = 32, UNIFORM = 64, ASSIGNABLE_BY_ALL = 128 };
typedef unsigned demands; // some of those
void declare(object new_object);
size_t scope_size(void);
void resize_scope(size_t size); // what is dropped can be had back, until the next declaration
object object_at(size_t position);
size_t position_of(const object *found);
const object *find_object(demands wanted, const type *of); // NULL for any type; gives NULL if there is none
object element_of(object array, bool has_variable_index);
object scalar_in(object whole, bool has_variable_indices);

// expressions.c, which lists the $ codes of a pattern
void expand(const char *pattern, const type *of, int depth);
void print_value(const type *of, int depth);
void print_constant(const type *of);
void print_initializer(const type *of, unsigned length, bool is_constant);
void print_store(object to, int depth);
void print_pointer(const object *model, unsigned length, bool is_writable);

// statements.c
void forget_helpers(void);
void define_helper(void);
void observe(object whole);      // mixes some part of it into the checksum
void observe_scope(size_t size); // all that is declared past that size
void close_scope(size_t size);   // observes and drops it
void begin_function(unsigned most_calls);
void print_statements(unsigned count, const char *before_return); // without that, none of them returns
void print_body(unsigned statements, const type *result, const char *before_return);

// short_flow.c, with the type and the stride of the first array
void print_short_flow(const type *input, unsigned stride);
