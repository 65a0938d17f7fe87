#pragma once

#include <stdbool.h>
#include <string.h>

// An empty list chooses all.
static inline bool is_chosen(char **chosen, const char *work) {
    for (char **name = chosen; *name; name++)
        if (strcmp(*name, work) == 0) return true;
    return !*chosen;
}
