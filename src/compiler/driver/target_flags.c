#include "compiler/driver/target_flags.h"

#include "compiler/driver/installation.h"
#include "compiler/driver/target_names.h"
#include "compiler/driver/target_options.h"
#include "compiler/support/process.h"
#include "compiler/support/report.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define OPTIONS_FLAG "-Xsycl-target-backend"

enum { HELP_INDENT = 6, HELP_WIDTH = 100 };

typedef struct {
    sycl_target scope;
    target_options options;
} scoped_options;

typedef struct {
    kernel_pass_list passes;
    bool has_flag[HD_FAMILY_COUNT];
    const char *bare_origin[HD_FAMILY_COUNT]; // what asked for the family, and named no architecture
    LIST(scoped_options) options;
} choice;

static bool is_named(const char *argument, const char *flag) {
    return strcspn(argument, "=") == strlen(flag) && strncasecmp(argument, flag, strlen(flag)) == 0;
}

static bool has_flag(target_flag_list flags, const char *flag) {
    FOR_EACH (each, flags)
        if (is_named(each->flag, flag)) return true;
    return false;
}

bool is_target_flag(const char *argument) {
    return strncasecmp(argument, "--target-", strlen("--target-")) == 0 || equals(argument, "-fsycl") ||
           is_named(argument, "-fsycl-targets") || is_named(argument, OPTIONS_FLAG);
}

static bool is_same_target(hd_target a, hd_target b) {
    return a.architecture == b.architecture && a.modes.on == b.modes.on && a.modes.off == b.modes.off;
}

static void add_target(choice *chosen, hd_target target) {
    FOR_EACH (each, chosen->passes)
        if (is_same_target(each->target, target)) return;
    APPEND(chosen->passes, (kernel_pass){target, .name = format("%s", hd_target_spell(target).text)});
}

static void add_list(choice *chosen, hd_family_id family, const char *list, const char *origin) {
    strings words = split_list(list);
    if (!words.count)
        fatal("%s names no architecture; write %s=%s", origin, hd_families[family].flag, hd_families[family].example);
    FOR_EACH (word, words) add_target(chosen, parse_target(family, *word, origin));
}

static void add_sycl_targets(choice *chosen, const char *list, const char *origin) {
    strings words = split_list(list);
    if (!words.count) fatal("%s names no target; write -fsycl-targets=nvidia_gpu_sm_80,spir64", origin);
    FOR_EACH (word, words) {
        sycl_target named = parse_sycl_target(*word, origin);
        chosen->has_flag[named.family] = true;
        if (named.target.architecture)
            add_target(chosen, named.target);
        else if (named.family != HD_FAMILY_CPU)
            chosen->bare_origin[named.family] = origin;
    }
}

// In a process of its own, since drivers start threads and take over signals.
static void add_native_targets(choice *chosen) {
    command probe = {0};
    ADD(probe.arguments, installed_path("libexec/heddle/heddle-probe"));
    if (!command_run(&probe))
        fatal("--target-native cannot list this machine's devices; name the targets instead.\n%s", probe.errors.data);
    write_descriptor(STDERR_FILENO, probe.errors.data, probe.errors.size, "standard error");
    strings words = split_list(probe.output.data);
    FOR_EACH (word, words) add_target(chosen, parse_sycl_target(*word, "--target-native").target);
}

static hd_family_id family_of_flag(const char *flag) {
    strings known = {0};
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT; family++) {
        if (!hd_families[family].flag) continue;
        if (is_named(flag, hd_families[family].flag)) return family;
        APPEND(known, hd_families[family].flag);
    }
    fatal("unknown flag '%s'; the CPU is always built for, and other devices are added with %s or --target-native",
          flag, join(known, ", "));
}

// "--target-cuda sm_80" would otherwise fail as a missing file.
static void check_next_word(hd_family_id family, const char *word) {
    if (!word) return;
    strings words = split_list(word);
    if (words.count && hd_target_parse(family, words.items[0]).architecture && access(word, F_OK) != 0)
        fatal("'%s' is taken as a file; write %s=%s with '=' and without spaces", word, hd_families[family].flag,
              hd_families[family].example);
}

static void read_flag(choice *chosen, target_flag given) {
    const char *origin = format("'%s'", given.flag), *list = strchr(given.flag, '=');
    if (is_named(given.flag, OPTIONS_FLAG) || equals(given.flag, "-fsycl")) return;
    if (strcasecmp(given.flag, "--target-native") == 0) {
        add_native_targets(chosen);
    } else if (is_named(given.flag, "-fsycl-targets")) {
        add_sycl_targets(chosen, list ? list + 1 : "", origin);
    } else {
        hd_family_id family = family_of_flag(given.flag);
        check_next_word(family, given.next_word);
        chosen->has_flag[family] = true;
        if (list)
            add_list(chosen, family, list + 1, origin);
        else
            chosen->bare_origin[family] = origin;
    }
}

static void read_variable(choice *chosen, hd_family_id family, const char *variable) {
    const char *value = variable ? getenv(variable) : NULL;
    if (!value || hd_is_false_word(value)) return;
    if (hd_is_true_word(value))
        chosen->bare_origin[family] = variable;
    else
        add_list(chosen, family, value, variable);
}

static bool covers(sycl_target scope, hd_target target) {
    return scope.target.architecture ? is_same_target(scope.target, target)
                                     : scope.family == target.architecture->family;
}

static bool is_built(const choice *chosen, sycl_target scope) {
    FOR_EACH (each, chosen->passes)
        if (covers(scope, each->target)) return true;
    const hd_architecture *architecture = scope.target.architecture;
    const char *bare_choice = hd_families[scope.family].bare_choice;
    return chosen->bare_origin[scope.family] &&
           (!architecture || (bare_choice && equals(architecture->name, bare_choice)));
}

static sycl_target scope_of(const choice *chosen, const char *flag) {
    const char *triple = strchr(flag, '=');
    if (triple) {
        sycl_target scope = parse_sycl_target(triple + 1, format("'%s'", flag));
        if (is_built(chosen, scope)) return scope;
        fatal("'%s' is for a target that is not built; add -fsycl-targets=%s", flag, triple + 1);
    }
    LIST(sycl_target) built = {0};
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT; family++)
        if (family != HD_FAMILY_CPU && is_built(chosen, (sycl_target){.family = family}))
            APPEND(built, (sycl_target){.family = family});
    if (built.count == 1) return built.items[0];
    fatal("%s needs exactly one kind of target beside the CPU, and there are %zu; name it, as in -fsycl-targets=TRIPLE "
          "%s=TRIPLE OPTIONS",
          flag, built.count, flag);
}

static void read_options(choice *chosen, target_flag given) {
    sycl_target scope = scope_of(chosen, given.flag);
    target_options options = sort_target_options(scope.family, given.next_word);
    FOR_EACH (list, options.architectures) {
        if (scope.family == HD_FAMILY_CPU) fatal("'%s' takes no architecture: all of the CPU's are built", given.flag);
        add_list(chosen, scope.family, *list, format("'%s %s'", given.flag, given.next_word));
        chosen->bare_origin[scope.family] = NULL;
    }
    APPEND(chosen->options, (scoped_options){scope, options});
}

static void add_bare_choice(choice *chosen, hd_family_id family) {
    const hd_family *about = &hd_families[family];
    const char *origin = chosen->bare_origin[family];
    if (!origin) return;
    if (!about->bare_choice)
        fatal("%s needs an architecture, since no code runs on all such GPUs; write %s=%s, or --target-native", origin,
              about->flag, about->example);
    add_list(chosen, family, about->bare_choice, origin);
}

static int by_table_order(const void *left, const void *right) {
    const kernel_pass *a = left, *b = right;
    ptrdiff_t distance = a->target.architecture - b->target.architecture;
    return distance ? (int)distance : strcmp(a->name, b->name);
}

kernel_pass_list choose_passes(target_flag_list flags) {
    choice chosen = {0};
    APPEND(chosen.passes, (kernel_pass){{.architecture = hd_architectures}, .name = hd_families[HD_FAMILY_CPU].name});
    FOR_EACH (each, flags) read_flag(&chosen, *each);
    if (has_flag(flags, "-fsycl") && !has_flag(flags, "-fsycl-targets"))
        add_sycl_targets(&chosen, "spir64", "'-fsycl'");
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT; family++)
        for (size_t i = 0; i < COUNT_OF(hd_families[family].variables) && !chosen.has_flag[family]; i++)
            read_variable(&chosen, family, hd_families[family].variables[i]);
    FOR_EACH (each, flags)
        if (is_named(each->flag, OPTIONS_FLAG)) read_options(&chosen, *each);
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT; family++) add_bare_choice(&chosen, family);

    qsort(chosen.passes.items, chosen.passes.count, sizeof(kernel_pass), by_table_order);
    FOR_EACH (pass, chosen.passes) {
        FOR_EACH (each, chosen.options) {
            if (!covers(each->scope, pass->target)) continue;
            add_all(&pass->clang_options, each->options.for_clang);
            add_all(&pass->generator_options, each->options.for_generator);
        }
    }
    return chosen.passes;
}

strings flags_for_passes(kernel_pass_list passes) {
    strings flags = {0};
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT; family++) {
        strings names = {0};
        FOR_EACH (pass, passes)
            if (pass->target.architecture->family == family) APPEND(names, pass->name);
        if (names.count && hd_families[family].flag)
            APPEND(flags, format("%s=%s", hd_families[family].flag, join(names, ",")));
    }
    return flags;
}

static void print_wrapped(FILE *out, strings words) {
    int column = HELP_WIDTH;
    FOR_EACH (word, words) {
        if (column + (int)strlen(*word) >= HELP_WIDTH) column = fprintf(out, "\n%*s", HELP_INDENT - 1, "");
        column += fprintf(out, " %s", *word);
    }
    fputc('\n', out);
}

void print_target_help(FILE *out) {
    for (const hd_family *about = hd_families; about < hd_families + HD_FAMILY_COUNT; about++) {
        if (!about->flag) continue;
        if (about->bare_choice)
            fprintf(out, "  %s[=%s]  (alone: %s)\n", about->flag, about->example, about->bare_choice);
        else
            fprintf(out, "  %s=%s\n", about->flag, about->example);
        fprintf(out, "%*sAlso build kernels for these. Without the flag, %s is read. Known:", HELP_INDENT, "",
                about->variables[0]);
        print_wrapped(out, architecture_names((hd_family_id)(about - hd_families)));
    }
    fputs("  --target-native      Also build kernels for the devices of this machine.\n"
          "  -fsycl-targets=LIST  The same choices, as DPC++ spells them.\n"
          "  " OPTIONS_FLAG "[=TRIPLE] OPTIONS\n"
          "                       Options for one target.\n",
          out);
}
