#include "compiler/driver/dependencies.h"

#include <ctype.h>
#include <string.h>

strings dependency_flags(const dependency_options *wanted, const char *path, const char *default_target) {
    strings flags = {0};
    if (!wanted->kind) return flags;
    ADD(flags, wanted->kind, "-MF", path);
    add_all(&flags, wanted->targets);
    if (!wanted->targets.count) ADD(flags, "-MQ", default_target);
    if (wanted->adds_phony_rules) ADD(flags, "-MP");
    if (wanted->allows_missing) ADD(flags, "-MG");
    return flags;
}

const char *dependency_path(const dependency_options *wanted, const input *source, const char *output) {
    if (wanted->path) return wanted->path;
    return output ? with_extension(output, ".d") : format("%s.d", path_stem(source->path));
}

const char *dependency_target(const input *source, const char *output) {
    return output ? output : format("%s.o", path_stem(source->path));
}

// The words of the first rule, still escaped for make. Gives the rule's end.
static const char *split_rule(const char *text, strings *words) {
    for (;;) {
        while (*text == ' ' || starts_with(text, "\\\n")) text += *text == ' ' ? 1 : 2;
        if (!*text || *text == '\n') return text;
        const char *start = text++;
        while (*text && (!isspace((unsigned char)*text) || text[-1] == '\\')) text++;
        APPEND(*words, copy_text(start, (size_t)(text - start)));
    }
}

void merge_dependencies(const dependency_options *wanted, strings pass_files, const char *path) {
    const char *host = read_file(pass_files.items[0]).data;
    strings known = {0}, parts = {0}, phony_rules = {0};
    const char *end = split_rule(host, &known);
    APPEND(parts, copy_text(host, (size_t)(end - host)));
    for (size_t pass = 1; pass < pass_files.count; pass++) {
        strings words = {0};
        split_rule(read_file(pass_files.items[pass]).data, &words);
        FOR_EACH (word, words) {
            if (contains(known, *word)) continue;
            APPEND(known, *word);
            ADD(parts, " \\\n  ", *word);
            ADD(phony_rules, *word, ":\n");
        }
    }
    APPEND(parts, end);
    if (wanted->adds_phony_rules) add_all(&parts, phony_rules);
    const char *merged = join(parts, "");
    write_file(path, merged, strlen(merged));
}
