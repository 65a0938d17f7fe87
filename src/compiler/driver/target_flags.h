// The --target-* flags and their variables.
#pragma once

#include "compiler/support/memory.h"
#include "image/architectures.h"

#include <stdio.h>

typedef LIST(const hd_architecture *) architecture_list;

bool is_target_flag(const char *argument);

// The GPU architectures that the flags choose, or the variables where there is no flag. They come in the table's
// order, so that the flags' order changes nothing.
architecture_list choose_architectures(strings flags);

// Refuses "--target-cuda sm_80", which would otherwise fail as a missing file.
void check_word_after_flag(const char *flag, const char *word);

void print_target_help(FILE *out);
