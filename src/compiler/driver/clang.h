// Command lines for clang.
#pragma once

#include "compiler/driver/options.h"
#include "compiler/support/process.h"

enum { FOR_HOST_COMPILE = FOR_ALL | FOR_HOST | FOR_HOST_SOURCE };

// Clang with the user's flags for these audiences, and with Heddle's headers and macros.
command clang_command(const options *given, unsigned audiences);

// What heddle-cc adds to the user's flags in every run.
void add_heddle_flags(command *job, const options *given);

// Clang with the user's flags for these audiences, as it reads the source for a target.
command kernel_pass_command(const options *given, unsigned audiences, const kernel_pass *pass);

void add_input(command *job, const input *file);

// Clang by itself, on one input, with all of the user's flags.
command plain_command(const options *given, const input *file);
