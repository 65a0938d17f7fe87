#include "compiler/driver/kernel_flags.h"

// What kernels need, whatever the user's flags say. At -O0, C99 inline functions would have no body.
void add_kernel_flags(command *job, const options *given) {
    if (equals(given->optimization, "-Ofast")) ADD(job->arguments, "-ffast-math");
    ADD(job->arguments, "-O2", "-Wp,-U_FORTIFY_SOURCE", "-fno-stack-protector", "-fno-exceptions", "-fno-rounding-math",
        "-ffp-exception-behavior=ignore", "-Qunused-arguments", "-Wno-overriding-option");

    // Code behind HD_DEVICE_PASS leaves other code unused in this pass alone.
    ADD(job->arguments, "-Wno-unused", "-Wno-unused-parameter", "-Wno-unused-but-set-parameter", "-Wno-unused-macros");

    // The pragmas mean nothing in kernels, but host code must still find <omp.h> included. From version 5 on, that
    // header needs the pragmas itself.
    if (has_flag(given, "-fopenmp*")) ADD(job->arguments, "-Wno-source-uses-openmp");
    if (has_flag(given, "-fopenmp -fopenmp=*")) ADD(job->arguments, "-D_OPENMP=201511");
}

const char *lower_settings(const options *given) { return given->debug_level; }
