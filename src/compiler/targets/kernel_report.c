#include "compiler/targets/kernel_report.h"

#include "compiler/support/settings.h"

#include <inttypes.h>
#include <stdio.h>

bool wants_report(void) { return has_setting("report"); }

void report_kernels(kernel_list kernels, const char *target_name, const hd_kernel_traits *traits,
                    entry_figures *figures, const void *context) {
    for (size_t k = 0; wants_report() && k < kernels.count; k++) {
        for (hd_entry_kind kind = 0; kind < HD_ENTRY_KINDS; kind++) {
            if (!*traits[k].entries[kind]) continue;
            fprintf(stderr, "%s: %s for %s%s: %s, sub-groups of %u\n", kernels.items[k].place,
                    kernels.items[k].signature.name, target_name, kind == HD_ENTRY_WIDE ? " (wide)" : "",
                    join(figures(&traits[k], kind, context), ", "), traits[k].subgroup_size);
        }
    }
}

const char *items_per_thread(const hd_kernel_traits *traits, hd_entry_kind kind) {
    if (traits->pack_items)
        return format("reduces %u x %u items per thread at a time", traits->least_chunk, traits->pack_items);
    if (kind == HD_ENTRY_WIDE && traits->uses & HD_USES_GROUPS)
        return format("1 item per thread in groups of %u", traits->wide_items);
    unsigned items = kind == HD_ENTRY_WIDE ? traits->wide_items : 1;
    return format("%u item%s per thread", items, items == 1 ? "" : "s");
}

// Variables that are too large to be fixed come with each launch.
const char *local_memory_figure(const hd_kernel_traits *traits, uint64_t fixed_bytes) {
    return format("%" PRIu64 " bytes of local memory", fixed_bytes + traits->spare_bytes);
}

static strings without_assembler(const hd_kernel_traits *traits, hd_entry_kind kind, const void *unused) {
    (void)unused;
    strings figures = {0};
    ADD(figures, items_per_thread(traits, kind), "registers and stack unknown (the driver decides)",
        format("%u bytes of local memory", traits->local_bytes));
    return figures;
}

void report_unassembled(const target_job *job, const hd_kernel_traits *traits) {
    report_kernels(job->kernels, hd_target_spell(job->target).text, traits, without_assembler, NULL);
}
