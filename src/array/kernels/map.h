// Makes a table of maps from a list of `X(OPERATION, FORM, result type, expression of a and b)`.
#pragma once

#include "array/kernels/tables.h"

#include <string.h>

#define IN_ROW(type, rows) \
    ((type *)(rows).data + (int64_t)hd_global_id(1) * (rows).row + (int64_t)hd_global_id(2) * (rows).plane)

// Declares `name` as the item's value of an input.
#define LOAD_ALONG(type, name, input) type name = IN_ROW(const type, job.in[input])[hd_global_id(0)]
#define LOAD_UNIFORM(type, name, input)                            \
    type name##_loaded = *IN_ROW(const type, job.in[input]), name; \
    memcpy(&name, &job.constants[input], sizeof name);             \
    name = job.is_constant[input] ? name : name##_loaded

#define STORE(type, value) IN_ROW(type, job.out)[hd_global_id(0)] = (type)(value)

#define BINARY_KERNEL(name, load_a, load_b, result, expression) \
    HD_KERNEL static void KERNEL(name)(map_job job) {           \
        load_a(element, a, 0);                                  \
        load_b(element, b, 1);                                  \
        STORE(result, expression);                              \
    }

// The forms. Where one lacks a kernel for a uniform input, the host swaps the inputs or spreads that one out.
#define DEFINE_UNARY(name, result, expression)        \
    HD_KERNEL static void KERNEL(name)(map_job job) { \
        LOAD_ALONG(element, a, 0);                    \
        STORE(result, expression);                    \
    }
#define DEFINE_BINARY(name, ...) BINARY_KERNEL(name, LOAD_ALONG, LOAD_ALONG, __VA_ARGS__)
#define DEFINE_ALSO_SECOND(name, ...) \
    DEFINE_BINARY(name, __VA_ARGS__) BINARY_KERNEL(name##_second, LOAD_ALONG, LOAD_UNIFORM, __VA_ARGS__)
#define DEFINE_ALSO_EITHER(name, ...) \
    DEFINE_ALSO_SECOND(name, __VA_ARGS__) BINARY_KERNEL(name##_first, LOAD_UNIFORM, LOAD_ALONG, __VA_ARGS__)

#define LIST_UNARY(name) KERNEL(name)
#define LIST_BINARY(name) KERNEL(name)
#define LIST_ALSO_SECOND(name) KERNEL(name), [UNIFORM_SECOND] = KERNEL(name##_second)
#define LIST_ALSO_EITHER(name) KERNEL(name), KERNEL(name##_first), KERNEL(name##_second)

#define DEFINE_MAP(operation, form, ...) DEFINE_##form(operation, __VA_ARGS__)
#define LIST_MAP(operation, form, ...) [HD_OP_##operation] = {{LIST_##form(operation)}},

#define MAP_TABLE(family, list) list(DEFINE_MAP) const map_table OF_DTYPE(family) = {list(LIST_MAP)}
