// A call's argument or result, described well enough to print it.
#pragma once

#include "runtime/parameters.h"

#include <heddle/event.h>
#include <heddle/graph.h>
#include <heddle/memory.h>

typedef enum {
    HD_SHOW_NOTHING,
    HD_SHOW_SIGNED,
    HD_SHOW_UNSIGNED,
    HD_SHOW_REAL,
    HD_SHOW_POINTER,
    HD_SHOW_TEXT,
    HD_SHOW_STRUCT,
    HD_SHOW_QUEUE,
    HD_SHOW_SPACE,
    HD_SHOW_STATUS,
    HD_SHOW_CODE, // a driver's result, whose `name` is the code's or NULL
} hd_form;

typedef struct {
    hd_form form;
    unsigned bytes;
} hd_value_type;

// A list of them ends at a NULL name.
typedef struct {
    const char *name;
    const void *place;
    hd_value_type type;
    hd_value_type output; // what a pointer leads to, if the call may store there
} hd_argument;

// An enum is compatible with its integer type, but not with another enum.
#define HD_IS_ENUM(value, type, other) \
    (__builtin_types_compatible_p(__typeof__(value), type) && !__builtin_types_compatible_p(__typeof__(value), other))

enum { HD_POINTER_CLASS = 5, HD_REAL_CLASS = 8 }; // of __builtin_classify_type; those below are integers

// clang-format off
#define HD_FORM_OF(value)                                                                                 \
    _Generic((value),                                                                                     \
        int: HD_SHOW_SIGNED, long: HD_SHOW_SIGNED, long long: HD_SHOW_SIGNED,                             \
        const char *: HD_SHOW_TEXT, hd_queue *: HD_SHOW_QUEUE,                                            \
        default: __builtin_choose_expr(HD_IS_ENUM(value, hd_space, hd_status), HD_SHOW_SPACE,             \
                 __builtin_choose_expr(__builtin_classify_type(value) < HD_POINTER_CLASS, HD_SHOW_UNSIGNED, \
                 __builtin_choose_expr(__builtin_classify_type(value) == HD_POINTER_CLASS, HD_SHOW_POINTER, \
                 __builtin_choose_expr(__builtin_classify_type(value) == HD_REAL_CLASS, HD_SHOW_REAL,     \
                                       HD_SHOW_STRUCT)))))
#define HD_TYPE_OF(value) {HD_FORM_OF(value), sizeof(__typeof__(value))}

#define HD_OUTPUT_OF(pointer)                                                                             \
    {_Generic((pointer),                                                                                  \
         int *: HD_SHOW_SIGNED, unsigned *: HD_SHOW_UNSIGNED, size_t *: HD_SHOW_UNSIGNED,                 \
         float *: HD_SHOW_REAL, double *: HD_SHOW_REAL, void **: HD_SHOW_POINTER,                         \
         hd_queue **: HD_SHOW_POINTER, hd_event **: HD_SHOW_POINTER, hd_graph **: HD_SHOW_POINTER,        \
         default: HD_SHOW_NOTHING),                                                                       \
     _Generic((pointer), int *: 4, unsigned *: 4, float *: 4, default: 8)}

#define HD_ARGUMENT(variable) {#variable, &(variable), HD_TYPE_OF(variable), HD_OUTPUT_OF(variable)}
#define HD_ARGUMENTS(...) (const hd_argument[]){HD_EACH(HD_ARGUMENT, __VA_ARGS__) __VA_OPT__(,) {0}}
// clang-format on
