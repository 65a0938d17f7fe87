#include "compiler/driver/clang.h"

#include "compiler/driver/installation.h"
#include "compiler/driver/sanitizers.h"

#include <stdlib.h>
#include <unistd.h>

void add_heddle_flags(command *job, const options *given) {
    ADD(job->arguments, "--start-no-unused-arguments", "-D__HEDDLE__=1", format("-I%s", installed_path("include")));
    if (given->is_checked) ADD(job->arguments, "-DHD_CHECKED=1");
    hd_family_id defined = HD_FAMILY_CPU;
    FOR_EACH (each, given->passes) {
        hd_family_id family = each->target.architecture->family;
        if (family != defined) ADD(job->arguments, format("-D%s=1", hd_families[family].present_macro));
        defined = family;
    }
    ADD(job->arguments, "--end-no-unused-arguments");
}

// Clang writes to us and cannot see the terminal.
static bool wants_colours(void) {
    const char *terminal = getenv("TERM"), *refusal = getenv("NO_COLOR");
    return isatty(STDERR_FILENO) && terminal && !equals(terminal, "dumb") && !(refusal && *refusal);
}

command clang_command(const options *given, unsigned audiences) {
    command job = {0};
    ADD(job.arguments, HEDDLE_CLANG);
    if (wants_colours()) ADD(job.arguments, "-fcolor-diagnostics");
    add_all(&job.arguments, flags_for(given, audiences));
    add_heddle_flags(&job, given);
    return job;
}

command kernel_pass_command(const options *given, unsigned audiences, const kernel_pass *pass) {
    strings usual = clang_command(given, audiences).arguments;
    command job = {0};
    for (size_t i = 0; i < usual.count; i++) {
        // Clang's driver would use a precompiled header that lies beside the file, and that was read for the host.
        if (equals(usual.items[i], "-include") && !equals(usual.items[i - 1], "-Xclang"))
            ADD(job.arguments, "-Xclang", "-include", "-Xclang");
        else
            APPEND(job.arguments, usual.items[i]);
    }
    ADD(job.arguments, "-DHD_DEVICE_PASS=1");
    const hd_architecture *architecture = pass->target.architecture;
    for (size_t i = 0; i < COUNT_OF(architecture->macros) && architecture->macros[i]; i++)
        ADD(job.arguments, format("-D%s", architecture->macros[i]));
    if (architecture->family == HD_FAMILY_CPU && !(audiences & FOR_HOST))
        add_all(&job.arguments, behaviour_check_flags(given));
    add_all(&job.arguments, pass->clang_options);
    return job;
}

void add_input(command *job, const input *file) {
    const char *language = file->piped ? c_language(file) : file->language;
    if (language) ADD(job->arguments, "-x", language);
    ADD(job->arguments, file->piped ? "-" : file->path);
    job->input = file->piped;
}

command plain_command(const options *given, const input *file) {
    command job = clang_command(given, ~(unsigned)FOR_INPUT);
    if (given->output) ADD(job.arguments, "-o", given->output);
    add_input(&job, file);
    job.shares_streams = true;
    return job;
}
