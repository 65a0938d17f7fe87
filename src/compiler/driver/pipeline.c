// The jobs for a file with kernels:
//
//   host:        clang (source) -> lower host (stubs) -> clang (optimise) -+
//   each target: clang (source) -> lower device (image) -------------------+-> lower embed -> clang (code)
#include "compiler/driver/clang.h"
#include "compiler/driver/compile.h"
#include "compiler/driver/dependencies.h"
#include "compiler/driver/diagnostics.h"
#include "compiler/driver/gpu_assembly.h"
#include "compiler/driver/installation.h"
#include "compiler/driver/jobs.h"
#include "compiler/driver/kernel_flags.h"
#include "compiler/driver/lower.h"
#include "compiler/driver/scratch.h"

#include <stdio.h>
#include <unistd.h>

// Each pass's files are named by a prefix and a fixed ending: see lower/main.c.
static const char *prefix_of(const compilation *unit, const char *pass) {
    const char *kept = unit->given->kept_files;
    if (!kept) return scratch_path(pass);
    return format("%s%s.%s", *kept ? kept : "./", unit->source->piped ? "stdin" : path_stem(unit->source->path), pass);
}

static const char *rule_path(const char *pass) { return scratch_path(format("%s.d", pass)); }

// Debug information and names give the signatures. The output goes through a pipe, since flags that record the command
// line would otherwise put a temporary name into the object.
static void add_source_to_bitcode(command *job, const compilation *unit, const char *pass) {
    const options *given = unit->given;
    if (!equals(given->debug_level, "full")) ADD(job->arguments, "-g");
    ADD(job->arguments, "-fno-discard-value-names", "-Xclang", "-disable-llvm-passes", "-c", "-emit-llvm", "-o", "-");
    add_all(&job->arguments,
            dependency_flags(&given->dependencies, rule_path(pass), dependency_target(unit->source, given->output)));
    add_input(job, unit->source);
    job->output_path = format("%s.bc", prefix_of(unit, pass));
}

// Clang would name these after the pipe.
static void name_coverage_files(command *job, const compilation *unit) {
    const char *stem = unit->side_prefix ? format("%s%s", unit->side_prefix, path_stem(unit->source->path))
                                         : with_extension(unit->output, "");
    if (*stem != '/') stem = format("%s/%s", get_current_dir_name(), stem);
    if (has_flag(unit->given, "--coverage -coverage -ftest-coverage"))
        ADD(job->arguments, "-Xclang", format("-coverage-notes-file=%s.gcno", stem));
    if (has_flag(unit->given, "--coverage -coverage -fprofile-arcs"))
        ADD(job->arguments, "-Xclang", format("-coverage-data-file=%s.gcda", stem));
}

static command lower_command(const compilation *unit, const char *stage) {
    return stage_command(unit->given, stage, lower_settings(unit->given));
}

// A fat object's bitcode would be taken before the kernels are in it. Without any, it is still a valid object.
static command bitcode_command(const options *given, unsigned audiences) {
    command job = clang_command(given, audiences);
    ADD(job.arguments, "-Qunused-arguments");
    if (has_flag(given, "-ffat-lto-objects")) ADD(job.arguments, "-fno-lto", "-fno-fat-lto-objects");
    return job;
}

static lane host_lane(const compilation *unit) {
    const options *given = unit->given;
    const char *prefix = prefix_of(unit, "host");
    command parse = clang_command(given, FOR_HOST_COMPILE | (given->goal == GOAL_LINK ? 0 : FOR_LINKER));
    if (given->goal == GOAL_LINK) ADD(parse.arguments, "-Qunused-arguments");
    name_coverage_files(&parse, unit);
    add_source_to_bitcode(&parse, unit, "host");

    command lower = lower_command(unit, "host");
    ADD(lower.arguments, prefix);

    command optimize = bitcode_command(given, FOR_ALL | FOR_HOST);
    name_coverage_files(&optimize, unit);
    ADD(optimize.arguments, "-c", "-emit-llvm", format("%s.stubs.bc", prefix), "-o", format("%s.optimized.bc", prefix));

    lane steps = {0};
    APPEND(steps.steps, parse);
    APPEND(steps.steps, lower);
    APPEND(steps.steps, optimize);
    return steps;
}

static lane kernel_lane(const compilation *unit, const kernel_pass *pass) {
    command parse = kernel_pass_command(unit->given, FOR_ALL, pass);
    add_kernel_flags(&parse, unit->given);
    // The bitcode may be stored, and without -g an object must not depend on the folder that it was built in.
    if (equals(unit->given->debug_level, "none")) ADD(parse.arguments, "-fdebug-compilation-dir=.");
    add_source_to_bitcode(&parse, unit, pass->name);

    command lower = lower_command(unit, "device");
    ADD(lower.arguments, prefix_of(unit, pass->name), installed_path("lib/heddle/device.bc"),
        hd_families[pass->target.architecture->family].name, pass->name);
    add_all(&lower.arguments, pass->generator_options);

    lane steps = {0};
    APPEND(steps.steps, parse);
    APPEND(steps.steps, lower);
    return steps;
}

static lane final_lane(const compilation *unit, kernel_pass_list passes) {
    const options *given = unit->given;
    const char *prefix = prefix_of(unit, "host");
    command embed = lower_command(unit, "embed");
    ADD(embed.arguments, prefix, given->debug_level);
    FOR_EACH (pass, passes)
        ADD(embed.arguments, hd_families[pass->target.architecture->family].name, pass->name,
            prefix_of(unit, pass->name), quoted_line(pass->generator_options, 0));

    // Unoptimised host functions are marked as such, so only the kernels gain from the higher level.
    command generate = bitcode_command(given, FOR_ALL | FOR_HOST | FOR_LAST_STEP);
    if (passes.count && is_one_of(given->optimization, "-O0 -O -O1 -Og")) ADD(generate.arguments, "-O2");
    ADD(generate.arguments, "-Xclang", "-disable-llvm-passes", format("%s.final.bc", prefix));
    add_all(&generate.arguments, output_flags(unit));

    lane steps = {0};
    APPEND(steps.steps, embed);
    APPEND(steps.steps, generate);
    return steps;
}

static bool report(const lane *ended, const char *kernel_pass_name, strings *seen) {
    for (size_t step = 0; step < ended->finished; step++) {
        const command *job = &ended->steps.items[step];
        if (print_new_diagnostics(job->errors, seen) && kernel_pass_name && step == 0)
            fprintf(stderr, "heddle-cc: note: the above arose while compiling kernels for %s\n", kernel_pass_name);
        if (!kernel_pass_name) write_file("-", job->output.data, job->output.size);
    }
    return !ended->failed;
}

static void write_dependencies(const compilation *unit, kernel_pass_list passes) {
    const dependency_options *wanted = &unit->given->dependencies;
    if (!wanted->kind || !is_regular_file(rule_path("host"))) return; // preprocessed input has none
    strings rules = {0};
    ADD(rules, rule_path("host"));
    FOR_EACH (pass, passes) ADD(rules, rule_path(pass->name));
    merge_dependencies(wanted, rules, dependency_path(wanted, unit->source, unit->given->output));
    unlink(rule_path("host"));
}

// A function that only a target's pass defines counts, so that it is reported.
static bool has_device_code(const compilation *unit, const lane *lanes) {
    hd_container host = read_container(format("%s.images", prefix_of(unit, "host")));
    bool found = host.kernel_count || host.function_count;
    kernel_pass_list passes = unit->given->passes;
    for (size_t i = 0; i < passes.count && !found; i++)
        found = !lanes[1 + i].failed &&
                read_container(format("%s.images", prefix_of(unit, passes.items[i].name))).function_count;
    return found;
}

static bool run_pipeline(const compilation *unit) {
    kernel_pass_list passes = unit->given->passes;
    lane *lanes = NEW_ARRAY(lane, 1 + passes.count);
    lanes[0] = host_lane(unit);
    for (size_t i = 0; i < passes.count; i++) lanes[1 + i] = kernel_lane(unit, &passes.items[i]);
    run_lanes(lanes, 1 + passes.count);
    for (size_t i = 0; i < passes.count && !lanes[0].failed; i++)
        retry_with_gpu_assembly(&lanes[1 + i], passes.items[i].target.architecture->family);

    strings seen = {0};
    if (!report(&lanes[0], NULL, &seen)) return false;
    if (!has_device_code(unit, lanes)) passes.count = 0;
    bool succeeded = true;
    for (size_t i = 0; i < passes.count; i++) succeeded &= report(&lanes[1 + i], passes.items[i].name, &seen);
    if (!succeeded) return false;

    write_dependencies(unit, passes);
    lane last = final_lane(unit, passes);
    run_lanes(&last, 1);
    return report(&last, NULL, &seen);
}

bool compile_with_kernels(const compilation *unit) {
    if (run_pipeline(unit)) return true;
    if (is_regular_file(unit->output)) unlink(unit->output); // as cc does: make must not take an old one for new
    return false;
}
