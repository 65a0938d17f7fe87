#include "compiler/driver/sanitizers.h"

#include <string.h>

static const char behaviour_checks[] =
    "undefined integer alignment bool builtin bounds array-bounds enum float-* implicit-* integer-divide-by-zero null "
    "nonnull-attribute returns-nonnull-attribute pointer-overflow shift* signed-integer-overflow unsigned-* "
    "unreachable vla-bound";

// The flags that turn any of these on or off, with one name in each.
static strings choices_among(const options *given, const char *names) {
    strings choices = {0}, flags = flags_for(given, FOR_HOST);
    FOR_EACH (flag, flags) {
        if (!is_one_of(*flag, "-fsanitize=* -fno-sanitize=*")) continue;
        char *start = format("%s", *flag), *list = start;
        strsep(&list, "=");
        for (const char *name; (name = strsep(&list, ","));)
            if (is_one_of(name, names) || (equals(name, "all") && choices.count))
                APPEND(choices, format("%s=%s", start, name));
    }
    return choices;
}

bool sanitizes_addresses(const options *given) {
    strings choices = choices_among(given, "address");
    return choices.count && starts_with(choices.items[choices.count - 1], "-fsanitize");
}

// A kernel may not trap, and its functions have no addresses to check.
strings behaviour_check_flags(const options *given) {
    strings choices = choices_among(given, behaviour_checks), flags = flags_for(given, FOR_HOST);
    if (!choices.count || is_one_of(choices.items[choices.count - 1], "-fno-sanitize=all -fno-sanitize=undefined") ||
        has_flag(given, "-fsanitize-trap* -fsanitize-undefined-trap-on-error -fsanitize-minimal-runtime"))
        return (strings){0};
    ADD(choices, "-fno-sanitize=function,object-size,local-bounds");
    FOR_EACH (flag, flags)
        if (is_one_of(*flag, "-fsanitize-recover* -fno-sanitize-recover*")) APPEND(choices, *flag);
    return choices;
}
