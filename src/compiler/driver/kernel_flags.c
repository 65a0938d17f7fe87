#include "compiler/driver/kernel_flags.h"

#include "compiler/driver/sanitizers.h"

// Without any -O, kernels keep their speed, as they do under nvcc.
static bool is_for_stepping(const options *given) {
    return equals(given->debug_level, "full") && has_flag(given, "-O*") && is_one_of(given->optimization, "-O0 -Og");
}

// What kernels need, whatever the user's flags say. At -O0, C99 inline functions would have no body.
void add_kernel_flags(command *job, const options *given) {
    if (equals(given->optimization, "-Ofast")) ADD(job->arguments, "-ffast-math");
    ADD(job->arguments, "-O2", "-Wp,-U_FORTIFY_SOURCE", "-fno-stack-protector", "-fno-exceptions", "-fno-rounding-math",
        "-ffp-exception-behavior=ignore", "-Qunused-arguments", "-Wno-overriding-option");

    // With them, a debugger stops only at instructions that clang chose, and not at what the passes put in their place.
    ADD(job->arguments, "-gno-key-instructions");

    // Code behind HD_DEVICE_PASS leaves other code unused in this pass alone.
    ADD(job->arguments, "-Wno-unused", "-Wno-unused-parameter", "-Wno-unused-but-set-parameter", "-Wno-unused-macros");

    // The pragmas mean nothing in kernels, but host code must still find <omp.h> included. From version 5 on, that
    // header needs the pragmas itself.
    if (has_flag(given, "-fopenmp*")) ADD(job->arguments, "-Wno-source-uses-openmp");
    if (has_flag(given, "-fopenmp -fopenmp=*")) ADD(job->arguments, "-D_OPENMP=201511");
}

const char *lower_settings(const options *given) {
    strings words = {0};
    if (!equals(given->debug_level, "none")) ADD(words, "lines");
    if (equals(given->debug_level, "full")) ADD(words, "variables");
    if (is_for_stepping(given)) ADD(words, "stepping");
    if (sanitizes_addresses(given)) ADD(words, "address");
    if (behaviour_check_flags(given).count) ADD(words, "undefined");
    if (given->wants_report) ADD(words, "report");
    return join(words, " ");
}
