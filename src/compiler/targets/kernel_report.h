// --kernel-report: a line on standard error for each entry point. The driver prints the passes' lines in their order.
#pragma once

#include "compiler/targets/target.h"

bool wants_report(void);

// What a target can tell of one entry point, as phrases.
typedef strings entry_figures(const hd_kernel_traits *traits, hd_entry_kind kind, const void *context);

// Prints nothing unless the report is wanted.
void report_kernels(kernel_list kernels, const char *target_name, const hd_kernel_traits *traits,
                    entry_figures *figures, const void *context);

// The same where the device's driver generates the code.
void report_unassembled(const target_job *job, const hd_kernel_traits *traits);

const char *items_per_thread(const hd_kernel_traits *traits, hd_entry_kind kind);

// Of a GPU's entry point, whose code holds `fixed_bytes` itself.
const char *local_memory_figure(const hd_kernel_traits *traits, uint64_t fixed_bytes);
