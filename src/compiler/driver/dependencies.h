// Make rules for -M and -MD. A header that only a kernel pass includes is a dependency too.
#pragma once

#include "compiler/driver/options.h"

// The flags that have one pass write its rule to `path`. `default_target` counts unless -MT or -MQ was given.
strings dependency_flags(const dependency_options *wanted, const char *path, const char *default_target);

// Where -MD puts the rule of a compile whose -o is `output`, or NULL.
const char *dependency_path(const dependency_options *wanted, const input *source, const char *output);

// The rule's target where no flag names one.
const char *dependency_target(const input *source, const char *output);

// Writes the first file's rule, with what the others add to it.
void merge_dependencies(const dependency_options *wanted, strings pass_files, const char *path);
