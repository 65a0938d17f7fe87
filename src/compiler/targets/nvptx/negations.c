// ptxas 13 negates in 32 bits and does not cut the result back, so -32768 becomes 32768 for whatever reads it with a
// sign. It does so for neg.s16, abs.s16, and sub.s16 from a zero, but not for sub.u16.
#include "compiler/targets/nvptx/negations.h"

#include "compiler/support/memory.h"

#include <stdio.h>
#include <string.h>

static const char *respell(const char *line) {
    char operation[8], result[32], operand[32];
    if (starts_with(line, "\tsub.s16 ")) return format("\tsub.u16 %s", line + strlen("\tsub.s16 "));
    int end = 0;
    sscanf(line, "\t%3[a-z].s16 %31[^,], %31[^;,];%n", operation, result, operand, &end);
    if (end && equals(operation, "neg")) return format("\tsub.u16 \t%s, 0, %s;%s", result, operand, line + end);
    if (end && equals(operation, "abs"))
        return format("\t{ .reg .b16 negated; sub.u16 negated, 0, %s; max.s16 %s, negated, %s; }%s", operand, result,
                      operand, line + end);
    return line;
}

buffer wrap_negations(buffer ptx) {
    strings lines = {0};
    for (const char *line; (line = strsep(&ptx.data, "\n"));)
        APPEND(lines, strstr(line, ".s16") ? respell(line) : line);
    char *text = join(lines, "\n");
    return (buffer){text, strlen(text)};
}
