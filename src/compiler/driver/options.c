#include "compiler/driver/options.h"

#include "compiler/driver/response_files.h"
#include "compiler/support/report.h"

#include <string.h>
#include <sys/stat.h>

// Clang's flags whose value is the next word. Without this list the value would be taken for an input.
static const char takes_value[] =
    "-o -x -I -D -U -L -l -A -B -F -T -e -u -z -MF -MT -MQ -MJ -include -include-pch -imacros -isystem -isystem-after "
    "-iquote -idirafter -iprefix -iwithprefix -iwithprefixbefore -iwithsysroot -isysroot -imultilib -ivfsoverlay "
    "-cxx-isystem -Xclang -Xlinker -Xassembler -Xpreprocessor -Xanalyzer -Xarch_* -mllvm -arch -target -rpath -dumpdir "
    "-dumpbase -resource-dir -working-directory -serialize-diagnostics --serialize-diagnostics --sysroot --param "
    "--config --output --language --std --include --include-directory --define-macro --undefine-macro "
    "--library-directory --for-linker --prefix -Xsycl-target-backend*";

static const struct {
    audience audience;
    const char *flags;
} audiences[] = {
    {FOR_GOAL, "-c -S -E -emit-llvm -fsyntax-only -emit-ast --analyze -###"},
    {FOR_DEPENDENCIES, "-M -MM -MD -MMD -MP -MG -MF* -MT* -MQ* -Wp,-MD,* -Wp,-MMD,*"},
    {FOR_CLANG_ALONE, "-save-temps* --save-temps*"},
    {FOR_HOST_SOURCE, "-v --verbose -H -MJ* -include-pch -serialize-diagnostics --serialize-diagnostics"},
    {FOR_LAST_STEP, "-ftime-trace* -fstack-usage -fembed-bitcode* -fsave-optimization-record* -foptimization-record*"},
    {FOR_LINKER, "-l* -L* -Wl,* -Xlinker -T* -z -shared -rdynamic -pie -no-pie -s -fuse-ld=* --ld-path=*"},
    {FOR_HOST, "-fsanitize* -fno-sanitize* -fprofile* -fcs-profile* -fcoverage* -ftest-coverage --coverage -coverage "
               "-fmemory-profile* -finstrument-function* -pg -p -fxray* -flto* -ffat-lto-objects -fopenmp* -ftrapv* "
               "-fsplit-stack -fno-inline -fno-inline-functions -fpatchable-function-entry* -fpass-plugin* "
               "-fwhole-program-vtables -gsplit-dwarf* -Rpass*"},
};

static audience audience_of(const char *flag) {
    for (size_t i = 0; i < COUNT_OF(audiences); i++)
        if (is_one_of(flag, audiences[i].flags)) return audiences[i].audience;
    return FOR_ALL;
}

// The value of a flag that may be joined to it or apart; NULL for another flag.
static const char *value_of(strings words, const char *flag) {
    if (!starts_with(words.items[0], flag)) return NULL;
    const char *joined = words.items[0] + strlen(flag);
    if (starts_with(flag, "--") && *joined) return *joined == '=' ? joined + 1 : NULL;
    return words.count > 1 ? words.items[1] : joined;
}

static void note_goal(options *given, const char *flag) {
    goal asked = GOAL_LINK;
    if (equals(flag, "-c")) asked = GOAL_OBJECT;
    if (equals(flag, "-S")) asked = GOAL_ASSEMBLY;
    if (is_one_of(flag, "-fsyntax-only -emit-ast --analyze")) asked = GOAL_OTHER;
    if (equals(flag, "-E")) asked = GOAL_PREPROCESS;
    if (is_one_of(flag, "-M -MM")) asked = GOAL_DEPENDENCIES;
    if (asked > given->goal) given->goal = asked;
}

static void note_dependencies(dependency_options *dependencies, strings words) {
    const char *flag = words.items[0];
    if (is_one_of(flag, "-M -MM")) dependencies->kind = flag;
    if (is_one_of(flag, "-MD -MMD") && !dependencies->kind) dependencies->kind = flag;
    if (starts_with(flag, "-Wp,")) {
        dependencies->kind = starts_with(flag, "-Wp,-MD") ? "-MD" : "-MMD";
        dependencies->path = flag + strlen("-Wp,,") + strlen(dependencies->kind);
    }
    if (starts_with(flag, "-MF")) dependencies->path = value_of(words, "-MF");
    if (is_one_of(flag, "-MT* -MQ*")) add_all(&dependencies->targets, words);
    dependencies->adds_phony_rules |= equals(flag, "-MP");
    dependencies->allows_missing |= equals(flag, "-MG");
}

static void note_flag(options *given, const argument *flag) {
    const char *name = flag->words.items[0];
    note_goal(given, name);
    if (flag->audience == FOR_DEPENDENCIES) note_dependencies(&given->dependencies, flag->words);
    if (starts_with(name, "-O")) given->optimization = name;
    if (is_one_of(name, "-g0 -ggdb0")) given->debug_level = "none";
    if (is_one_of(name, "-g1 -ggdb1 -gmlt -gline-tables-only -gline-directives-only")) given->debug_level = "lines";
    if (is_one_of(name, "-g -g2 -g3 -ggdb -ggdb2 -ggdb3 -glldb -gdwarf -gdwarf-* --debug")) given->debug_level = "full";
    given->is_verbose |= is_one_of(name, "-v --verbose");
    given->wants_help |= is_one_of(name, "--help -help");
    given->wants_version |= equals(name, "--version");
}

// True for one that clang must not see. It would take -lineinfo for a library.
static bool note_own_flag(options *given, const char *name) {
    bool *setting = NULL;
    if (is_one_of(name, "-lineinfo --generate-line-info")) setting = &given->wants_lines;
    if (equals(name, "--kernel-report")) setting = &given->wants_report;
    if (equals(name, "--checked")) setting = &given->is_checked;
    if (equals(name, "--print-target-flags")) setting = &given->wants_target_flags;
    if (setting) *setting = true;
    return setting;
}

static bool can_be_read_only_once(const char *path) {
    struct stat status;
    return equals(path, "-") || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode));
}

static void note_input(options *given, const char *path, const char *language) {
    input file = {path, language, NULL};
    if (c_language(&file) && can_be_read_only_once(path)) {
        buffer *contents = allocate(sizeof *contents);
        *contents = read_file(path);
        file.piped = contents;
    }
    APPEND(given->arguments, (argument){.audience = FOR_INPUT, .input = file});
    given->input_count++;
}

// CMake passes a precompiled header as "-Xclang -include-pch -Xclang FILE".
static size_t word_count(strings words, size_t at) {
    if (!is_one_of(words.items[at], takes_value)) return 1;
    if (at + 1 == words.count) fatal("'%s' needs a value after it", words.items[at]);
    return equals(words.items[at + 1], "-include-pch") && at + 3 < words.count ? 4 : 2;
}

static void add_wanted_lines(options *given) {
    if (!given->wants_lines || !equals(given->debug_level, "none")) return;
    given->debug_level = "lines";
    argument flag = {.audience = FOR_ALL};
    ADD(flag.words, "-gline-tables-only");
    APPEND(given->arguments, flag);
}

options parse_options(strings words) {
    words = expand_response_files(words);
    options given = {.optimization = "-O0", .debug_level = "none"};
    target_flag_list target_flags = {0};
    const char *language = NULL;
    for (size_t at = 0; at < words.count;) {
        const char *word = words.items[at];
        size_t count = word_count(words, at);
        argument flag = {audience_of(count == 4 ? "-include-pch" : word), {words.items + at, count, count}, {0}};
        at += count;

        const char *output = value_of(flag.words, starts_with(word, "--") ? "--output" : "-o");
        const char *named_language = value_of(flag.words, starts_with(word, "--") ? "--language" : "-x");
        if (*word != '-' || equals(word, "-")) {
            note_input(&given, word, language);
        } else if (is_target_flag(word)) {
            size_t next = at - count + 1;
            APPEND(target_flags, (target_flag){word, next < words.count ? words.items[next] : NULL});
        } else if (output) {
            given.output = output;
        } else if (named_language) {
            language = equals(named_language, "none") ? NULL : named_language;
        } else if (!note_own_flag(&given, word)) {
            note_flag(&given, &flag);
            APPEND(given.arguments, flag);
        }
    }
    add_wanted_lines(&given);
    given.passes = choose_passes(target_flags);
    if (has_flag(&given, "-save-temps* --save-temps*"))
        given.kept_files =
            has_flag(&given, "-save-temps=obj --save-temps=obj") && given.output ? path_folder(given.output) : "";
    return given;
}

strings flags_for(const options *given, unsigned wanted) {
    strings flags = {0};
    FOR_EACH (each, given->arguments)
        if (each->audience & wanted) add_all(&flags, each->words);
    return flags;
}

bool has_flag(const options *given, const char *words) {
    FOR_EACH (each, given->arguments)
        if (each->words.count && is_one_of(each->words.items[0], words)) return true;
    return false;
}

const char *c_language(const input *file) {
    if (file->language) return is_one_of(file->language, "c cpp-output") ? file->language : NULL;
    if (ends_with(file->path, ".c") || equals(file->path, "-")) return "c";
    return ends_with(file->path, ".i") ? "cpp-output" : NULL;
}
