// heddle-cc: a stand-in for cc that also builds kernels. It only runs other programs, and so starts fast.
#include "compiler/driver/clang.h"
#include "compiler/driver/compile.h"
#include "compiler/driver/jobs.h"
#include "compiler/driver/link.h"
#include "compiler/driver/preprocess.h"
#include "compiler/driver/wrapping.h"
#include "compiler/support/report.h"

#include <string.h>

// Build systems take the first number here for clang's version, and choose their flags by it.
static void print_version(FILE *out) {
    fputs("heddle-cc (clang version " HEDDLE_CLANG_VERSION "), Heddle " HEDDLE_VERSION "\n", out);
}

static void print_help(void) {
    puts("usage: heddle-cc [FLAGS] FILE...\n\n"
         "Compiles and links as cc does. Kernels are always built for the CPU.\n");
    print_target_help(stdout);
    puts("  -g                   Give kernels lines. With -O0 or -Og too, build the CPU's for stepping through.\n"
         "  -lineinfo            As -gline-tables-only, unless -g asks for more.\n"
         "  --kernel-report      Print each kernel's registers, memory, items per thread and vectorisation.\n"
         "  --checked            Check views and launches, show missing waits on the CPU, and list leaks.\n"
         "  --save-temps[=obj]   Keep each pass's files, here or beside the output.\n"
         "  --print-target-flags Print the flags that the other flags and the variables come to.\n"
         "  -v                   Print the commands that are run.\n"
         "  --version, --help\n\n"
         "Every other flag goes to clang: see " HEDDLE_CLANG " --help.");
}

static const char *default_output(const options *given, const input *source) {
    bool is_bitcode = has_flag(given, "-emit-llvm");
    if (given->goal == GOAL_ASSEMBLY) return format("%s.%s", path_stem(source->path), is_bitcode ? "ll" : "s");
    return format("%s.%s", path_stem(source->path), is_bitcode ? "bc" : "o");
}

static bool translate(const options *given, const input *source) {
    const char *language = c_language(source);
    bool is_preprocessing = given->goal >= GOAL_PREPROCESS;
    if (!language || given->goal == GOAL_OTHER || (is_preprocessing && !equals(language, "c"))) {
        command plain = plain_command(given, source);
        return run_job(&plain);
    }
    if (is_preprocessing) return preprocess(given, source);
    return compile(&(compilation){given, source, given->output ? given->output : default_output(given, source), NULL});
}

// For questions such as -dumpmachine and -###, which build nothing.
static bool ask_clang(const options *given) {
    command job = clang_command(given, ~(unsigned)FOR_INPUT);
    if (given->output) ADD(job.arguments, "-o", given->output);
    FOR_EACH (each, given->arguments)
        if (each->audience == FOR_INPUT) add_input(&job, &each->input);
    job.shares_streams = true;
    return run_job(&job);
}

// Objects and libraries may stand on a -c line, and are passed over.
static size_t count_sources(const options *given) {
    size_t count = 0;
    FOR_EACH (each, given->arguments) {
        const char *dot = each->audience == FOR_INPUT ? strrchr(each->input.path, '.') : ".o";
        count += each->input.language || !dot || !is_one_of(dot, ".o .a .so");
    }
    return count;
}

static bool build(const options *given) {
    bool has_libraries = given->goal == GOAL_LINK && has_flag(given, "-l* -Wl,* -Xlinker");
    if ((!given->input_count && !has_libraries) || has_flag(given, "-### -print-* --print-* -dumpmachine -dumpversion"))
        return ask_clang(given);
    if (given->goal == GOAL_LINK) return build_program(given);
    if (given->output && count_sources(given) > 1 && given->goal != GOAL_OTHER)
        fatal("-o names one file, but %zu sources would each make one; compile them one by one", count_sources(given));
    bool succeeded = true;
    FOR_EACH (each, given->arguments)
        if (each->audience == FOR_INPUT) succeeded &= translate(given, &each->input);
    return succeeded;
}

int main(int argc, char **argv) {
    size_t count = argc > 0 ? (size_t)argc - 1 : 0;
    strings rest = {(const char **)argv + 2, count - 1, 0};
    if (count && equals(argv[1], "--wrap-compile")) wrap_compile(rest);
    if (count && equals(argv[1], "--wrap-link")) return wrap_link(rest) ? 0 : 1;
    options given = parse_options((strings){(const char **)argv + 1, count, count});
    if (given.wants_target_flags) return puts(join(flags_for_passes(given.passes), " ")) < 0;
    if (given.wants_help || given.wants_version) {
        if (given.wants_help)
            print_help();
        else
            print_version(stdout);
        return 0;
    }
    if (!count) fatal("no input files; see heddle-cc --help");
    if (given.is_verbose) print_version(stderr);
    jobs_begin(given.is_verbose);
    return build(&given) ? 0 : 1;
}
