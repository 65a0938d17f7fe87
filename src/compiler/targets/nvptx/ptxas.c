#include "compiler/targets/nvptx/ptxas.h"

#include "compiler/support/process.h"
#include "compiler/support/report.h"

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

bool assemble_ptx(const hd_architecture *architecture, strings options, const char *ptx_path, const char *cubin_path) {
    strings paths = candidates(), tried = {0};
    FOR_EACH (path, paths) {
        if (!is_program(*path) || contains(tried, *path)) continue;
        APPEND(tried, *path);
        command job = {0};
        ADD(job.arguments, *path, format("-arch=%s", architecture->name), "-O3", "-o", cubin_path, ptx_path);
        add_all(&job.arguments, options);
        if (command_run(&job)) return true;
        if (!does_not_know_target(&job))
            fatal("%s refused the kernels for %s; HEDDLE_PTXAS=OFF builds without it. It said:\n%s", *path,
                  architecture->name, job.errors.data);
    }
    return false;
}
