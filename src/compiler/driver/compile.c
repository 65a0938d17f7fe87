// Most files have no kernels, so a file is first compiled as plain C, and the result is searched for signs of one.
#include "compiler/driver/compile.h"

#include "compiler/driver/clang.h"
#include "compiler/driver/dependencies.h"
#include "compiler/driver/jobs.h"
#include "compiler/driver/preprocess.h"
#include "compiler/link_markers.h"
#include "compiler/markers.h"
#include "compiler/support/report.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Only a guess, which saves the plain attempt.
static bool seems_to_define(const char *source, const char *mark) {
    for (const char *at = source; (at = strstr(at, mark)); at++)
        if (at[strcspn(at, ";{")] == '{') return true;
    return false;
}

// A use of the item's index without any kernel is a forgotten HD_KERNEL, which the pipeline reports.
static bool has_kernel_code(buffer compiled) {
    static const char *const signs[] = {KERNEL_SECTION,     FUNCTION_SECTION,  CONSTANT_SECTION,
                                        GLOBAL_ID_FUNCTION, LOCAL_ID_FUNCTION, GROUP_ID_FUNCTION};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (buffer_contains(compiled, signs[i])) return true;
    return false;
}

static bool can_read_back(const char *output) { return access(output, F_OK) != 0 || is_regular_file(output); }

strings output_flags(const compilation *unit) {
    strings flags = flags_for(unit->given, FOR_GOAL);
    if (unit->given->goal == GOAL_LINK) ADD(flags, "-c", "-Qunused-arguments", "-dumpdir", unit->side_prefix);
    ADD(flags, "-o", unit->output);
    return flags;
}

static command plain_compile(const compilation *unit) {
    const options *given = unit->given;
    command job = clang_command(given, FOR_HOST_COMPILE | FOR_LAST_STEP | FOR_LINKER | FOR_CLANG_ALONE);
    add_all(&job.arguments, output_flags(unit));
    add_all(&job.arguments,
            dependency_flags(&given->dependencies, dependency_path(&given->dependencies, unit->source, given->output),
                             dependency_target(unit->source, given->output)));
    add_input(&job, unit->source);
    return job;
}

static void refuse_to_overwrite(const char *source, const char *output) {
    struct stat a, b;
    if (is_regular_file(output) && stat(source, &a) == 0 && stat(output, &b) == 0 && a.st_dev == b.st_dev &&
        a.st_ino == b.st_ino)
        fatal("the output would overwrite the source '%s'; name another file after -o", source);
}

bool compile(const compilation *unit) {
    const input *source = unit->source;
    buffer text = source->piped ? *source->piped : read_file(source->path);
    refuse_to_overwrite(source->path, unit->given->output ? unit->given->output : unit->output);
    if (equals(c_language(source), "cpp-output")) check_preprocessed_source(source->path, text);
    if (seems_to_define(text.data, "HD_KERNEL") || seems_to_define(text.data, "HD_FUNCTION") ||
        !can_read_back(unit->output))
        return compile_with_kernels(unit);

    command plain = plain_compile(unit);
    bool is_to_file = !equals(unit->output, "-");
    if (run_job(&plain) && has_kernel_code(is_to_file ? read_file(unit->output) : plain.output)) {
        if (is_to_file) unlink(unit->output);
        return compile_with_kernels(unit);
    }
    write_descriptor(STDERR_FILENO, plain.errors.data, plain.errors.size, "standard error");
    write_file("-", plain.output.data, plain.output.size);
    return plain.succeeded;
}
