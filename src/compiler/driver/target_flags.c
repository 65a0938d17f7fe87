#include "compiler/driver/target_flags.h"

#include "compiler/support/report.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define SEPARATORS ",; \t\r\n"

bool is_target_flag(const char *argument) { return strncasecmp(argument, "--target-", strlen("--target-")) == 0; }

static strings names_of(hd_family_id family) {
    strings names = {0};
    for (size_t i = 0; i < hd_architecture_count; i++)
        if (hd_architectures[i].family == family) APPEND(names, hd_architectures[i].name);
    return names;
}

// Reads "sm80", "8.0", "8" and "compute_90a" by their digits and their last letter.
static const char *nearest_name(hd_family_id family, const char *word) {
    long level = 0;
    for (const char *at = word; *at && level < 10000; at++)
        if (isdigit((unsigned char)*at)) level = 10 * level + (*at - '0');
    if (level < 20) level *= 10;
    int last = tolower((unsigned char)word[strlen(word) - 1]);

    const char *nearest = NULL;
    long least = LONG_MAX;
    for (const hd_architecture *each = hd_architectures; each < hd_architectures + hd_architecture_count; each++) {
        bool suffix_agrees =
            each->reach == HD_REACH_LATER ? !isalpha(last) : last == each->name[strlen(each->name) - 1];
        long distance = 2 * labs(level - (long)each->level) + !suffix_agrees;
        if (each->family != family || distance >= least) continue;
        nearest = each->name;
        least = distance;
    }
    return nearest;
}

static void choose_list(hd_family_id family, const char *list, const char *origin, bool *chosen) {
    char *rest;
    const char *word = strtok_r(format("%s", list), SEPARATORS, &rest);
    if (!word)
        fatal("%s names no architecture; write %s=%s, or %s alone", origin, hd_families[family].flag,
              hd_families[family].bare_choice, hd_families[family].flag);
    for (; word; word = strtok_r(NULL, SEPARATORS, &rest)) {
        const hd_architecture *architecture = hd_architecture_find(family, word);
        if (!architecture)
            fatal("unknown architecture '%s' in %s; did you mean '%s'?\nThe known ones are %s", word, origin,
                  nearest_name(family, word), join(names_of(family), ", "));
        chosen[architecture - hd_architectures] = true;
    }
}

static void choose_by_variable(hd_family_id family, bool *chosen) {
    const hd_family *about = &hd_families[family];
    const char *value = about->variable ? getenv(about->variable) : NULL;
    if (!value || hd_is_false_word(value)) return;
    choose_list(family, hd_is_true_word(value) ? about->bare_choice : value, about->variable, chosen);
}

static hd_family_id family_of_flag(const char *flag) {
    size_t length = strcspn(flag, "=");
    strings known = {0};
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT; family++) {
        const char *name = hd_families[family].flag;
        if (!name) continue;
        if (strlen(name) == length && strncasecmp(flag, name, length) == 0) return family;
        APPEND(known, format("%s[=ARCHITECTURES]", name));
    }
    fatal("unknown flag '%s'; the CPU is always built for, and GPUs are added with %s", flag, join(known, " or "));
}

architecture_list choose_architectures(strings flags) {
    bool *chosen = NEW_ARRAY(bool, hd_architecture_count), has_flag[HD_FAMILY_COUNT] = {false};
    FOR_EACH (flag, flags) {
        hd_family_id family = family_of_flag(*flag);
        const char *list = strchr(*flag, '=');
        choose_list(family, list ? list + 1 : hd_families[family].bare_choice, format("'%s'", *flag), chosen);
        has_flag[family] = true;
    }
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT; family++)
        if (!has_flag[family]) choose_by_variable(family, chosen);

    architecture_list architectures = {0};
    for (size_t i = 0; i < hd_architecture_count; i++)
        if (chosen[i]) APPEND(architectures, &hd_architectures[i]);
    return architectures;
}

void check_word_after_flag(const char *flag, const char *word) {
    const hd_family *about = &hd_families[family_of_flag(flag)];
    if (strncasecmp(word, about->prefix, strlen(about->prefix)) == 0 && !strchr(word, '.') && access(word, F_OK) != 0)
        fatal("'%s' is taken as a file; write %s=A,B with '=' and without spaces", word, about->flag);
}

void print_target_help(FILE *out) {
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT; family++) {
        const hd_family *about = &hd_families[family];
        if (!about->flag) continue;
        fprintf(out, "  %s[=A,B]  Also build kernels for these architectures (alone: %s).\n", about->flag,
                about->bare_choice);
        fprintf(out, "%23sWithout the flag, %s is read. Known:", "", about->variable);
        strings names = names_of(family);
        for (size_t i = 0; i < names.count; i++)
            fprintf(out, "%s%*s%s", i % 7 ? "" : "\n", i % 7 ? 1 : 25, "", names.items[i]);
        fputc('\n', out);
    }
}
