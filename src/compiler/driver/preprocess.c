// -E gives the host's text. Tools such as ccache take it for all that an object depends on, so for a file with kernels
// it ends with a digest of what the other passes read, and names the headers that only they include.
#include "compiler/driver/preprocess.h"

#include "compiler/driver/clang.h"
#include "compiler/driver/dependencies.h"
#include "compiler/driver/diagnostics.h"
#include "compiler/driver/installation.h"
#include "compiler/driver/jobs.h"
#include "compiler/driver/scratch.h"
#include "compiler/link_markers.h"
#include "compiler/markers.h"
#include "compiler/support/report.h"

#include <inttypes.h>
#include <string.h>

#define HOST_ONLY_NOTE "/* heddle: kernel passes read other text than this */"

void check_preprocessed_source(const char *path, buffer text) {
    if (buffer_contains(text, HOST_ONLY_NOTE))
        fatal("'%s' was preprocessed for the host, but its kernels depend on HD_DEVICE_PASS or HD_ARCH_* macros; "
              "compile the original source",
              path);
}

typedef struct {
    strings files; // quoted, from the line markers
    strings code;  // the other lines that are not blank
} preprocessed;

// Heddle's own headers differ between passes only in what their macros use, and that shows in the user's lines.
static preprocessed split(buffer text) {
    preprocessed parts = {0};
    const char *own_headers = format("\"%s", installed_path("include/heddle/"));
    bool is_own = false;
    char *rest;
    for (char *line = strtok_r(copy_text(text.data, text.size), "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        const char *open = strchr(line, '"'), *close = strrchr(line, '"');
        if (starts_with(line, "# ") && open) {
            const char *file = copy_text(open, (size_t)(close - open) + 1);
            if (!contains(parts.files, file)) APPEND(parts.files, file);
            is_own = starts_with(file, own_headers);
        } else if (!is_own && line[strspn(line, " \t")]) {
            APPEND(parts.code, line);
        }
    }
    return parts;
}

static const char *describe_passes(buffer host_text, kernel_pass_list passes, const lane *lanes) {
    preprocessed host = split(host_text);
    const char *host_code = join(host.code, "\n");
    strings lines = {0};
    bool differs = false;
    for (size_t i = 0; i < passes.count; i++) {
        buffer text = lanes[i].steps.items[0].output;
        preprocessed pass = split(text);
        FOR_EACH (file, pass.files)
            if (!contains(host.files, *file)) ADD(lines, format("# 1 %s\n", *file));
        ADD(lines,
            format("/* heddle: %s %016" PRIx64 " */\n", passes.items[i].name, hd_checksum(text.data, text.size)));
        differs |= !equals(host_code, join(pass.code, "\n"));
    }
    if (differs) ADD(lines, HOST_ONLY_NOTE "\n");
    return join(lines, "");
}

static command preprocess_command(const options *given, const input *source, const kernel_pass *pass, strings *rules) {
    command job = pass ? kernel_pass_command(given, FOR_ALL | FOR_HOST, pass)
                       : clang_command(given, FOR_HOST_COMPILE | FOR_LINKER);
    ADD(job.arguments, "-E");
    if (given->dependencies.kind) {
        const char *rule = scratch_path(format("%s.d", pass ? pass->name : "host"));
        const char *target = dependency_target(source, given->goal == GOAL_DEPENDENCIES ? NULL : given->output);
        add_all(&job.arguments, dependency_flags(&given->dependencies, rule, target));
        APPEND(*rules, rule);
    }
    add_input(&job, source);
    return job;
}

// NULL if a pass fails.
static const char *run_kernel_passes(const options *given, const input *source, buffer host_text, strings *rules,
                                     strings *seen) {
    kernel_pass_list passes = given->passes;
    lane *lanes = NEW_ARRAY(lane, passes.count);
    for (size_t i = 0; i < passes.count; i++)
        APPEND(lanes[i].steps, preprocess_command(given, source, &passes.items[i], rules));
    run_lanes(lanes, passes.count);
    for (size_t i = 0; i < passes.count; i++) {
        if (!lanes[i].failed) continue;
        print_new_diagnostics(lanes[i].steps.items[0].errors, seen);
        return NULL;
    }
    return describe_passes(host_text, passes, lanes);
}

static bool has_marks(buffer text) {
    return buffer_contains(text, KERNEL_SECTION) || buffer_contains(text, FUNCTION_SECTION);
}

bool preprocess(const options *given, const input *source) {
    strings rules = {0}, seen = {0};
    command host = preprocess_command(given, source, NULL, &rules);
    run_job(&host);
    print_new_diagnostics(host.errors, &seen);
    if (!host.succeeded) return false;

    bool wants_text = given->goal == GOAL_PREPROCESS;
    bool may_have_kernels = wants_text ? has_marks(host.output) && !has_flag(given, "-dM")
                                       : rules.count && buffer_contains(read_file(rules.items[0]), "heddle.h");
    const char *ending = may_have_kernels ? run_kernel_passes(given, source, host.output, &rules, &seen) : "";
    if (!ending) return false;

    const dependency_options *wanted = &given->dependencies;
    const char *output = given->output ? given->output : "-";
    if (wanted->kind)
        merge_dependencies(wanted, rules,
                           wants_text || wanted->path ? dependency_path(wanted, source, given->output) : output);
    if (wants_text) {
        size_t ending_size = strlen(ending);
        char *text = memcpy(allocate(host.output.size + ending_size + 1), host.output.data, host.output.size);
        memcpy(text + host.output.size, ending, ending_size + 1);
        write_file(output, text, host.output.size + ending_size);
    }
    return true;
}
