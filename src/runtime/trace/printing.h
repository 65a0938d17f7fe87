// Arguments and results as text.
#pragma once

#include "runtime/error.h"
#include "runtime/trace/argument.h"

// Appends "a=1, b=0x10".
void hd_print_arguments(hd_message *to, const hd_argument *arguments);

// Appends "HD_OK, *out=0x10". What the call has stored is shown only if it succeeded. `result` may be NULL.
void hd_print_result(hd_message *to, const hd_argument *result, const hd_argument *arguments);

bool hd_is_failure(const hd_argument *result);
