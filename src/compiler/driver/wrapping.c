#include "compiler/driver/wrapping.h"

#include "compiler/driver/device_link.h"
#include "compiler/driver/installation.h"
#include "compiler/driver/jobs.h"
#include "compiler/driver/response_files.h"
#include "compiler/support/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Its value names the file of options. So they stay out of compile_commands.json, and a change of them is a change of
// the command.
#define MARK "-DHD_OPTIONS_="

// The configuration has chosen, whatever the shell that builds has set.
static void forget_target_variables(void) {
    for (const hd_family *about = hd_families; about < hd_families + HD_FAMILY_COUNT; about++)
        for (size_t i = 0; i < COUNT_OF(about->variables) && about->variables[i]; i++) unsetenv(about->variables[i]);
}

static strings words_from(strings words, size_t first) {
    return (strings){words.items + first, words.count - first, 0};
}

static strings with_heddle(const char *folder, const char *options_name, strings original) {
    size_t first = 1;
    while (first < original.count && !strchr("-@", *original.items[first])) first++; // as in CC="ccache gcc"
    strings files = {0}, changed = {0};
    ADD(files, format("@%s/defaults", folder));
    add_all(&files, words_from(original, first));
    ADD(files, format("@%s/%s", folder, options_name));
    ADD(changed, installed_path("bin/heddle-cc"));
    add_all(&changed, expand_response_files(files));
    forget_target_variables();
    return changed;
}

void wrap_compile(strings words) {
    strings line = {0};
    size_t at = 1;
    for (; at < words.count && !equals(words.items[at], "--"); at++) APPEND(line, words.items[at]);
    if (at + 1 >= words.count) fatal("--wrap-compile is for Heddle's CMake package; configure the project again");
    strings original = words_from(words, at + 1), expanded = expand_response_files(original);
    const char *options_name = NULL;
    FOR_EACH (word, expanded)
        if (starts_with(*word, MARK)) options_name = *word + strlen(MARK);
    add_all(&line, options_name ? with_heddle(words.items[0], options_name, original) : original);
    APPEND(line, NULL);
    execvp(line.items[0], (char *const *)line.items);
    fatal("cannot run %s: %s", line.items[0], strerror(errno));
}

bool wrap_link(strings words) {
    if (!words.count) fatal("--wrap-link is for Heddle's CMake package; configure the project again");
    link_line line = {0};
    strings output = {0};
    for (size_t at = 0; at < words.count; at++) {
        if (equals(words.items[at], "-o") && at + 1 < words.count)
            ADD(output, "-o", words.items[++at]);
        else
            APPEND(line.inputs, words.items[at]);
    }
    forget_target_variables();
    options given = parse_options(output);
    jobs_begin(false);
    return link_and_finish_kernels(&given, line);
}
