// The command line, sorted by which of the jobs each argument concerns.
#pragma once

#include "compiler/driver/target_flags.h"
#include "compiler/support/file.h"

// In the order in which they override each other.
typedef enum { GOAL_LINK, GOAL_OBJECT, GOAL_ASSEMBLY, GOAL_OTHER, GOAL_PREPROCESS, GOAL_DEPENDENCIES } goal;

typedef enum {
    FOR_INPUT = 1 << 0,
    FOR_ALL = 1 << 1,
    FOR_HOST = 1 << 2,        // instrumentation; sanitizers.h has what kernels get of it
    FOR_HOST_SOURCE = 1 << 3, // only the run that reads the host's source
    FOR_LAST_STEP = 1 << 4,   // they concern the output, or a file beside it
    FOR_LINKER = 1 << 5,
    FOR_GOAL = 1 << 6, // -c, -S, -emit-llvm and the like
    FOR_DEPENDENCIES = 1 << 7,
    FOR_CLANG_ALONE = 1 << 8, // ours too; passed on where clang does all of a job
} audience;

typedef struct {
    const char *path;
    const char *language; // from -x, or NULL
    const buffer *piped;  // the contents, where they can be read only once
} input;

typedef struct {
    audience audience;
    strings words; // a flag, and its value if that is apart
    input input;
} argument;

typedef struct {
    const char *kind; // "-M", "-MM", "-MD" or "-MMD"; NULL for none
    const char *path;
    strings targets; // -MT and -MQ, with their values
    bool adds_phony_rules, allows_missing;
} dependency_options;

typedef struct {
    LIST(argument) arguments;
    size_t input_count;
    kernel_pass_list passes;
    goal goal;
    const char *output;
    dependency_options dependencies;
    const char *optimization; // the last -O
    const char *debug_level;  // "none", "lines" or "full"
    const char *kept_files;   // where --save-temps puts them; NULL if it does not
    bool is_verbose, wants_help, wants_version, wants_target_flags;
    bool wants_lines, wants_report, is_checked;
} options;

options parse_options(strings words);

// The flags for the wanted audiences, in their order.
strings flags_for(const options *given, unsigned wanted);

// Whether any flag is one of `words`, as is_one_of reads them.
bool has_flag(const options *given, const char *words);

// "c" or "cpp-output" for a file that may define kernels, or NULL.
const char *c_language(const input *file);
