// The flags and variables that choose targets.
#pragma once

#include "compiler/support/memory.h"
#include "image/architectures.h"

#include <stdio.h>

// One reading of the source for a target. The CPU's serves all of its architectures.
typedef struct {
    hd_target target;
    const char *name;
    strings clang_options, generator_options;
} kernel_pass;
typedef LIST(kernel_pass) kernel_pass_list;

typedef struct {
    const char *flag;
    const char *next_word; // its value, if it takes one. NULL at the end of the line
} target_flag;
typedef LIST(target_flag) target_flag_list;

bool is_target_flag(const char *argument);

// The CPU's pass, and those that the flags choose, or the variables where there is no flag. They come in the table's
// order, so that the flags' order changes nothing.
kernel_pass_list choose_passes(target_flag_list flags);

// One for each family that has a pass.
strings flags_for_passes(kernel_pass_list passes);

void print_target_help(FILE *out);
