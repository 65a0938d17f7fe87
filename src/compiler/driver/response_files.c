#include "compiler/driver/response_files.h"

#include "compiler/support/file.h"
#include "compiler/support/report.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

enum { MOST_NESTED_FILES = 32 };

// Each word is unquoted in place, since it can only shrink.
strings split_words(const char *quoted) {
    char *text = format("%s", quoted);
    strings words = {0};
    if (starts_with(text, "\xEF\xBB\xBF")) text += 3;
    for (;;) {
        while (isspace((unsigned char)*text)) text++;
        if (!*text) return words;
        char *word = text, *end = text, quote = 0;
        for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
            if (*text == '\\' && text[1])
                *end++ = *++text;
            else if (*text == quote)
                quote = 0;
            else if (!quote && strchr("'\"", *text))
                quote = *text;
            else
                *end++ = *text;
        }
        APPEND(words, copy_text(word, (size_t)(end - word)));
    }
}

static void expand(strings arguments, int depth, strings *out) {
    FOR_EACH (argument, arguments) {
        const char *path = *argument + 1;
        if (**argument != '@' || access(path, F_OK) != 0)
            APPEND(*out, *argument);
        else if (depth == MOST_NESTED_FILES)
            fatal("response files are nested more than %d deep; see whether '%s' names itself", MOST_NESTED_FILES,
                  path);
        else
            expand(split_words(read_file(path).data), depth + 1, out);
    }
}

strings expand_response_files(strings arguments) {
    strings expanded = {0};
    expand(arguments, 0, &expanded);
    return expanded;
}
