// Formats the records that kernels' calls of printf have left. A stray store may have damaged them.
#pragma once

#include "runtime/error.h"

#include <stdint.h>
#include <stdio.h>

// Prints the records that bear `mark`, each whole. The first that could not be printed as meant is explained in
// `complaint`, which is otherwise left empty.
void hd_print_records(FILE *out, const uint64_t *records, size_t words, uint32_t mark, hd_message *complaint);
