#include "compiler/driver/link.h"

#include "compiler/driver/clang.h"
#include "compiler/driver/compile.h"
#include "compiler/driver/device_link.h"
#include "compiler/driver/installation.h"
#include "compiler/driver/scratch.h"

#include <stdio.h>

static const char *object_path(const options *given, const input *source, size_t position) {
    const char *stem = path_stem(source->path);
    return given->kept_files ? format("%s%s.%zu.o", *given->kept_files ? given->kept_files : "./", stem, position)
                             : scratch_path(format("%s.%zu.o", stem, position));
}

static bool is_header(const input *file) {
    return file->language ? ends_with(file->language, "-header") : ends_with(file->path, ".h");
}

// A program that does not use the runtime does not need it. libm is for the host's copies of kernels' helpers, and
// comes first so that its sinpi and the like win over the runtime's.
static strings runtime_flags(void) {
    strings flags = {0};
    const char *folder = installed_path("lib");
    ADD(flags, format("-L%s", folder), "-Xlinker", "-rpath", "-Xlinker", folder, "-Wl,--push-state,--as-needed", "-lm",
        "-lheddle", "-Wl,--pop-state");
    return flags;
}

bool build_program(const options *given) {
    command job = {0};
    ADD(job.arguments, HEDDLE_CLANG);
    const char *language = "none";
    bool compiled_all = true, compiled_any = false, links = !given->input_count;
    FOR_EACH (each, given->arguments) {
        add_all(&job.arguments, each->words);
        if (each->audience != FOR_INPUT) continue;
        input file = each->input;
        if (c_language(&file)) {
            const char *object = object_path(given, &file, (size_t)(each - given->arguments.items));
            compiled_all &=
                compile(&(compilation){given, &file, object, format("%s-", given->output ? given->output : "a")});
            compiled_any = true;
            file = (input){.path = object};
        }
        const char *needed = file.language ? file.language : "none";
        if (!equals(needed, language)) ADD(job.arguments, "-x", needed);
        language = needed;
        ADD(job.arguments, file.path);
        links |= !is_header(&file);
    }
    if (!compiled_all) return false;

    add_heddle_flags(&job, given);
    if (compiled_any) ADD(job.arguments, "-Qunused-arguments");
    bool is_static = has_flag(given, "-static --static -static-pie");
    link_line line = {.inputs = job.arguments};
    if (links && !is_static && !has_flag(given, "-r -nostdlib -nodefaultlibs")) line.libraries = runtime_flags();
    if (link_and_finish_kernels(given, line)) return true;
    if (is_static)
        fputs("heddle-cc: note: Heddle's runtime loads GPU drivers and so is a shared library; a program that uses it "
              "must be linked without -static\n",
              stderr);
    return false;
}
