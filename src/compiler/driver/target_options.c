#include "compiler/driver/target_options.h"

#include "compiler/driver/response_files.h"
#include "compiler/support/report.h"

#include <string.h>

// Each is a list for is_one_of.
static const struct {
    const char *direct;     // options of the generator
    const char *forwarding; // their value holds such options
    const char *ignored;    // with their value
} generator_options[HD_FAMILY_COUNT] = {
    [HD_FAMILY_CPU] = {"", "", ""},
    [HD_FAMILY_CUDA] = {"-maxrregcount=* --maxrregcount=*", "-Xcuda-ptxas -Xptxas", ""},
    [HD_FAMILY_HIP] = {"-mcumode -mno-cumode -mwavefrontsize64 -mtgsplit -mno-tgsplit", "", ""},
    [HD_FAMILY_SPIRV] = {"-cl-* -ze-*", "-options", "-device"},
};

static const char *take_value(strings words, size_t *at) {
    if (++*at == words.count)
        fatal("'%s' in -Xsycl-target-backend needs a value after it; quote the two together", words.items[*at - 1]);
    return words.items[*at];
}

target_options sort_target_options(hd_family_id family, const char *text) {
    target_options sorted = {0};
    strings words = split_words(text);
    for (size_t at = 0; at < words.count; at++) {
        const char *word = words.items[at];
        if (is_one_of(word, "--cuda-gpu-arch=* --offload-arch=*"))
            APPEND(sorted.architectures, strchr(word, '=') + 1);
        else if (is_one_of(word, generator_options[family].direct))
            APPEND(sorted.for_generator, word);
        else if (is_one_of(word, generator_options[family].forwarding))
            add_all(&sorted.for_generator, split_words(take_value(words, &at)));
        else if (is_one_of(word, generator_options[family].ignored))
            take_value(words, &at);
        else
            APPEND(sorted.for_clang, word);
    }
    return sorted;
}
