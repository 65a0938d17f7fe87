#include "compiler/targets/nvptx/ptxas.h"

#include "compiler/passes/debugging.h"
#include "compiler/support/process.h"
#include "compiler/support/report.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_program(const char *path) { return is_regular_file(path) && access(path, X_OK) == 0; }

static strings candidates(void) {
    strings paths = {0};
    const char *chosen = getenv("HEDDLE_PTXAS");
    if (chosen && *chosen) {
        if (hd_is_false_word(chosen)) return paths;
        if (!is_program(chosen))
            fatal("HEDDLE_PTXAS is '%s', which is not a program; give the path of ptxas, or OFF for none", chosen);
        ADD(paths, chosen);
        return paths;
    }
    static const char *const homes[] = {"CUDA_HOME", "CUDA_PATH"};
    for (size_t i = 0; i < COUNT_OF(homes); i++)
        if (getenv(homes[i])) ADD(paths, format("%s/bin/ptxas", getenv(homes[i])));
    char *folders = format("%s", getenv("PATH") ? getenv("PATH") : "");
    for (const char *folder; (folder = strsep(&folders, ":"));)
        if (*folder) ADD(paths, format("%s/ptxas", folder));
    ADD(paths, "/usr/local/cuda/bin/ptxas");
    return paths;
}

static bool does_not_know_target(const command *failed) {
    return buffer_contains(failed->errors, "is not defined for option") ||
           buffer_contains(failed->errors, "Unsupported .version");
}

const char *assemble_ptx(const hd_architecture *architecture, strings options, const char *ptx_path,
                         const char *cubin_path) {
    strings paths = candidates(), tried = {0};
    FOR_EACH (path, paths) {
        if (!is_program(*path) || contains(tried, *path)) continue;
        APPEND(tried, *path);
        command job = {0};
        ADD(job.arguments, *path, format("-arch=%s", architecture->name), "-O3", "-v", "-o", cubin_path, ptx_path);
        if (debugging.has_lines) ADD(job.arguments, "-lineinfo");
        add_all(&job.arguments, options);
        if (command_run(&job)) return job.errors.data ? job.errors.data : "";
        if (!does_not_know_target(&job))
            fatal("%s refused the kernels for %s; HEDDLE_PTXAS=OFF builds without it. It said:\n%s", *path,
                  architecture->name, job.errors.data);
    }
    return NULL;
}

// 0 where ptxas leaves it out.
static unsigned long number_before(const char *text, const char *unit) {
    const char *at = strstr(text, unit);
    while (at && at > text && isdigit((unsigned char)at[-1])) at--;
    return at ? strtoul(at, NULL, 10) : 0;
}

strings figures_in_log(const hd_kernel_traits *traits, hd_entry_kind kind, const void *context) {
    strings figures = {0};
    ADD(figures, items_per_thread(traits, kind));
    const char *start = strstr(context, format("Function properties for %s\n", traits->entries[kind]));
    const char *last_line = start ? strstr(start, ": Used ") : NULL;
    if (!last_line) {
        ADD(figures, "registers and stack unknown (ptxas did not tell)",
            format("%u bytes of local memory", traits->local_bytes));
        return figures;
    }
    const char *text = copy_text(start, (size_t)(strchrnul(last_line, '\n') - start));
    unsigned long frame = number_before(text, " bytes stack frame"),
                  with_calls = number_before(text, " bytes cumulative stack");
    ADD(figures, format("%lu registers", number_before(text, " registers")),
        format("%lu bytes of stack", with_calls > frame ? with_calls : frame),
        format("%lu bytes spilled", number_before(text, " bytes spill stores")),
        local_memory_figure(traits, number_before(text, " bytes smem")));
    return figures;
}
