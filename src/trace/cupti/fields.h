// The parameters of CUDA's driver calls. cmake/Cupti.cmake generates the table from the toolkit's headers; without
// them it is empty.
#pragma once

#include "runtime/trace/argument.h"

// A list of them ends at a NULL name.
typedef struct {
    const char *name;
    size_t offset; // in the struct that CUPTI gives
    hd_value_type type, output;
} cuda_field;

// By CUPTI's number of the call, which no release changes.
extern const cuda_field *const cuda_fields[];
extern const size_t cuda_field_lists;

// clang-format off
#define MEMBER(call, name) (((call *)0)->name)
#define VALUE_FIELD(call, name) {#name, offsetof(call, name), .type = HD_TYPE_OF(MEMBER(call, name))}
#define OUTPUT_FIELD(call, name) {#name, offsetof(call, name), HD_TYPE_OF(MEMBER(call, name)), HD_TYPE_OF(*MEMBER(call, name))}

// To C a CUdeviceptr is a number.
#define ADDRESS_FIELD(call, name) {#name, offsetof(call, name), .type = {HD_SHOW_POINTER, sizeof(void *)}}
#define ADDRESS_OUTPUT_FIELD(call, name) \
    {#name, offsetof(call, name), {HD_SHOW_POINTER, sizeof(void *)}, {HD_SHOW_POINTER, sizeof(void *)}}
// clang-format on
