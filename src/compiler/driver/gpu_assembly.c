// Every pass is read as x86 code, whose front end refuses some of a GPU's constraints, and CUDA's "%laneid". They are
// disguised in the preprocessed text, and targets/gpu/assembly.c restores them. Only a file that needs this pays for
// it.
#include "compiler/driver/gpu_assembly.h"

#include <ctype.h>
#include <string.h>

// Pairs of the GPU's letter and its disguise, which x86 allows for any operand and does not tie to one register.
static const char *const disguises[HD_FAMILY_COUNT] = {[HD_FAMILY_CUDA] = "fxdvhRbQ", [HD_FAMILY_HIP] = "sRax"};

static bool is_word(char c) { return isalnum((unsigned char)c) || c == '_'; }

// Of a token, or of as much as matters here.
static size_t length_at(const char *at) {
    size_t length = 1;
    if (*at == '#') return strcspn(at, "\n");
    if (*at == '"' || *at == '\'') {
        while (at[length] && at[length] != *at && at[length] != '\n')
            length += 1 + (at[length] == '\\' && at[length + 1]);
        return length + (at[length] == *at);
    }
    while (is_word(*at) && (is_word(at[length]) || (isdigit((unsigned char)*at) && at[length] == '\''))) length++;
    return length;
}

// In C, only a constraint is a string that a parenthesis follows.
static bool is_constraint(const char *string, size_t length) {
    const char *next = string + length;
    while (isspace((unsigned char)*next) || *next == '#') next += length_at(next);
    return *next == '(' && length == 3 + strspn(string + 1, "=+&");
}

static char *double_percents(char *out, const char *string, size_t length) {
    for (size_t i = 0; i < length; i++) {
        *out++ = string[i];
        if (string[i] != '%') continue;
        if (string[i + 1] == '%' || string[i + 1] == '_' || isalpha((unsigned char)string[i + 1])) *out++ = '%';
        i += string[i + 1] == '%';
    }
    return out;
}

static buffer disguise(buffer source, const char *pairs) {
    char *text = allocate(2 * source.size + 1), *out = text;
    bool is_in_template = false;
    for (const char *at = source.data; *at;) {
        size_t length = length_at(at);
        out = *at == '"' && is_in_template ? double_percents(out, at, length) : mempcpy(out, at, length);
        if (*at == '"' && is_constraint(at, length))
            for (const char *pair = pairs; *pair; pair += 2)
                if (at[length - 2] == pair[0]) out[-2] = pair[1];
        if (*at == ':' || *at == ')') is_in_template = false;
        if (length <= strlen("__asm__") && is_word(*at))
            is_in_template |= is_one_of(copy_text(at, length), "asm __asm __asm__");
        at += length;
    }
    return (buffer){text, (size_t)(out - text)};
}

// The input is the last argument. The first run has shown the warnings, and has read what -include names.
static command read_instead(const command *parse, buffer text) {
    buffer *input = NEW_ARRAY(buffer, 1);
    *input = text;
    command job = {.input = input, .output_path = parse->output_path};
    const char **words = parse->arguments.items;
    for (size_t i = 0; i + 1 < parse->arguments.count; i++) {
        if (equals(words[i], "-Xclang") && equals(words[i + 1], "-include"))
            i += 3;
        else
            APPEND(job.arguments, words[i]);
    }
    ADD(job.arguments, "-w", "-x", "cpp-output", "-");
    return job;
}

void retry_with_gpu_assembly(lane *ended, hd_family_id family) {
    if (!ended->failed || ended->finished != 1 || !disguises[family]) return;
    command *parse = ended->steps.items, preprocess = {.input = parse->input};
    add_all(&preprocess.arguments, parse->arguments);
    ADD(preprocess.arguments, "-E");
    if (!run_job(&preprocess)) return;
    buffer text = disguise(preprocess.output, disguises[family]);
    if (equals(text.data, preprocess.output.data)) return;

    *parse = read_instead(parse, text);
    ended->failed = false;
    ended->finished = 0;
    run_lanes(ended, 1);
}
