#include "compiler/targets/nvptx/lines.h"

#include "compiler/support/memory.h"

#include <ctype.h>
#include <string.h>

// With no time, or 0, ptxas would put the source's into the cubin, and equal sources would give different objects.
#define FIXED_TIME_AND_SIZE ", 1, 0"

// PTX is ASCII, and its texts have no escapes. What would need one becomes a question mark.
static const char *without_escapes(const char *line) {
    char *plain = allocate(strlen(line) + 1);
    for (char *to = plain; *line; to++) {
        *to = *line++;
        if (*to != '\\') continue;
        *to = '?';
        line += isdigit((unsigned char)*line) ? strlen("000") : 1;
    }
    return plain;
}

// Nothing refers to these labels, but ptxas would end a block at each, and so generate other code.
buffer tidy_lines(buffer ptx) {
    strings kept = {0};
    char *rest = ptx.data;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (is_one_of(line, "$L__tmp* $L__func_begin* $L__func_end* \t.section\t.debug_*")) continue;
        APPEND(kept, starts_with(line, "\t.file\t") ? format("%s" FIXED_TIME_AND_SIZE, without_escapes(line)) : line);
    }
    char *text = join(kept, "\n");
    return (buffer){text, strlen(text)};
}
