// Only the linker knows which objects a link holds, after archives, scripts and link-time optimisation. So it is asked:
//
//   link -> done, unless an object lacks its finisher
//   trial link -> lower gather -> each unfinished file and target: lower link -> each file: lower finish, clang -> link
#include "compiler/driver/device_link.h"

#include "compiler/driver/diagnostics.h"
#include "compiler/driver/installation.h"
#include "compiler/driver/jobs.h"
#include "compiler/driver/lower.h"
#include "compiler/driver/response_files.h"
#include "compiler/driver/scratch.h"
#include "compiler/link_markers.h"
#include "compiler/support/containers.h"

#include <string.h>
#include <unistd.h>

static const char *trial_path(void) { return scratch_path("trial"); }
static const char *units_path(void) { return scratch_path("trial.units"); }

// It would name our temporary objects, and a build tool that misses those links again each time.
static strings without_dependency_file(strings words) {
    strings kept = {0};
    FOR_EACH (word, words) {
        if (starts_with(*word, "--dependency-file=") && kept.count && equals(word[-1], "-Xlinker"))
            kept.count--;
        else if (!starts_with(*word, "-Wl,--dependency-file"))
            APPEND(kept, *word);
    }
    return kept;
}

static command link_command(link_line line, strings more, const char *output) {
    command job = {0};
    add_all(&job.arguments, more.count ? without_dependency_file(line.inputs) : line.inputs);
    if (more.count) ADD(job.arguments, "-x", "none");
    add_all(&job.arguments, more);
    add_all(&job.arguments, line.libraries);
    if (output) ADD(job.arguments, "-o", output);
    return job;
}

static bool show_result(const command *ended) {
    write_descriptor(STDERR_FILENO, ended->errors.data, ended->errors.size, "standard error");
    write_file("-", ended->output.data, ended->output.size);
    return ended->succeeded;
}

// True if the linker complained of one that is not in the list yet.
static bool add_missing_finishers(const command *ended, strings *names) {
    size_t count = names->count, prefix_length = strlen(FINISHER_PREFIX);
    for (const char *at = ended->errors.data; at && (at = strstr(at, FINISHER_PREFIX)); at++) {
        if (strspn(at + prefix_length, "0123456789abcdef") < LINK_ID_DIGITS) continue;
        const char *name = copy_text(at, prefix_length + LINK_ID_DIGITS);
        if (!contains(*names, name)) APPEND(*names, name);
    }
    return names->count > count;
}

// No flag makes every linker put up with a hidden symbol that is undefined.
static const char *write_placeholders(strings names) {
    strings lines = {0};
    FOR_EACH (name, names) APPEND(lines, format(".weak %s\n%s:\n", *name, *name));
    ADD(lines, ".byte 0\n.section .note.GNU-stack,\"\",%progbits\n");
    const char *path = scratch_path("placeholders.s"), *text = join(lines, "");
    write_file(path, text, strlen(text));
    return path;
}

// An undefined function is let pass, so that it can be reported with its kernel and line. A linker may stop listing
// symbols after a few, which takes more rounds.
static bool link_on_trial(link_line line, strings missing) {
    for (;;) {
        strings more = {0};
        ADD(more, "-Wl,--no-gc-sections,--no-fatal-warnings", "-w");
        if (equals(line.inputs.items[0], HEDDLE_CLANG)) ADD(more, "-Qunused-arguments");
        if (missing.count) ADD(more, write_placeholders(missing), "-Wl,--unresolved-symbols=ignore-all");
        command trial = link_command(line, more, trial_path());
        if (run_job(&trial)) return true;
        if (!add_missing_finishers(&trial, &missing)) return show_result(&trial);
    }
}

static bool gather(const options *given, container_list *units) {
    command job = stage_command(given, "gather", "");
    ADD(job.arguments, trial_path());
    if (!run_job(&job)) return show_result(&job);
    *units = split_containers(read_file(units_path()));
    return true;
}

// Kept files are told apart by the link id only where two sources have one name.
static const char *prefix_of(const options *given, container_list units, const hd_container *unit, const char *pass) {
    const char *stem = path_stem(unit->source), *kept = given->kept_files;
    FOR_EACH (other, units)
        if (other < unit && other->kernel_count && equals(path_stem(other->source), stem))
            stem = format("%s." LINK_ID_FORMAT, stem, (unsigned long long)unit->link_id);
    const char *name = format("%s.linked.%s", stem, pass);
    return kept ? format("%s%s", *kept ? kept : "./", name) : scratch_path(name);
}

typedef LIST(lane) lane_list;

static bool run_all(lane_list lanes) {
    run_lanes(lanes.items, lanes.count);
    bool succeeded = true;
    strings seen = {0};
    FOR_EACH (each, lanes) {
        for (size_t step = 0; step < each->finished; step++)
            print_new_diagnostics(each->steps.items[step].errors, &seen);
        succeeded &= !each->failed;
    }
    return succeeded;
}

// Each file's targets and settings are those that it was compiled with.
static bool finish_kernels(const options *given, container_list units, strings *objects) {
    lane_list passes = {0}, files = {0};
    FOR_EACH (unit, units) {
        if (!unit->kernel_count) continue;
        const char *index = format("%td", unit - units.items), *prefix = prefix_of(given, units, unit, "host");
        command finish = stage_command(given, "finish", unit->settings), generate = {0};
        ADD(finish.arguments, prefix, units_path(), index);
        for (uint32_t i = 0; i < unit->image_count; i++) {
            const char *pass_prefix = prefix_of(given, units, unit, pass_name_of(unit->images[i].target));
            command lower = stage_command(given, "link", unit->settings);
            ADD(lower.arguments, pass_prefix, installed_path("lib/heddle/device.bc"), units_path(), index,
                format("%u", i));
            add_all(&lower.arguments, split_words(unit->images[i].driver_options));
            lane pass = {0};
            APPEND(pass.steps, lower);
            APPEND(passes, pass);
            ADD(finish.arguments, pass_prefix);
        }
        APPEND(*objects, format("%s.o", prefix));
        ADD(generate.arguments, HEDDLE_CLANG, "-O2", "-fPIC", "-Xclang", "-disable-llvm-passes", "-Wno-override-module",
            "-c", format("%s.final.bc", prefix), "-o", format("%s.o", prefix));
        lane file = {0};
        APPEND(file.steps, finish);
        APPEND(file.steps, generate);
        APPEND(files, file);
    }
    return run_all(passes) && run_all(files);
}

bool link_and_finish_kernels(const options *given, link_line line) {
    strings missing = {0}, objects = {0};
    const char *output = given->output ? given->output : "a.out";
    command first = link_command(line, objects, given->output);
    run_job(&first);
    bool may_be_unfinished = first.succeeded && has_flag(given, "-r") && is_regular_file(output) &&
                             buffer_contains(read_file(output), FINISHER_PREFIX); // -r makes no complaint
    if (!may_be_unfinished && !add_missing_finishers(&first, &missing)) return show_result(&first);

    container_list units = {0};
    if (link_on_trial(line, missing) && gather(given, &units) && finish_kernels(given, units, &objects)) {
        command last = link_command(line, objects, given->output);
        run_job(&last);
        return show_result(&last);
    }
    if (is_regular_file(output)) unlink(output); // as a linker does: make must not take an old one for new
    return false;
}
