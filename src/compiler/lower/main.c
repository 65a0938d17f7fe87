// heddle-lower: the steps that need LLVM. heddle-cc runs one for each pass, so they go in parallel.
//
//   heddle-lower STAGE dump|quiet SETTINGS P ...
//
// To compile a file:
//   host                                       P.bc -> P.stubs.bc, P.images (signatures alone)
//   device LIBRARY FAMILY TARGET [OPTION]...   P.bc -> P.kept.bc, P.images, and P.native.bc for the CPU
//   embed  none|lines|full [FAMILY TARGET P OPTIONS]...
//                                              P.optimized.bc and each pass's files -> P.final.bc
// To finish the kernels that call other files' functions:
//   gather                                     P, a linker's output -> P.units
//   link   LIBRARY UNITS UNIT IMAGE [OPTION]...   that image's bitcode -> P.images, and P.native.bc for the CPU
//   finish UNITS UNIT [P]...                   each pass's files -> P.final.bc
#include "compiler/lower/stages.h"
#include "compiler/support/report.h"
#include "compiler/support/settings.h"

#include <stdlib.h>

static hd_target parse_target(const char *family_name, const char *name) {
    hd_family_id family = 0;
    while (family + 1 < HD_FAMILY_COUNT && !equals(hd_families[family].name, family_name)) family++;
    return family == HD_FAMILY_CPU ? (hd_target){.architecture = hd_architectures} : hd_target_parse(family, name);
}

static strings rest_of(char **words) {
    strings rest = {0};
    add_strings(&rest, (const char *const *)words);
    return rest;
}

static pass_list parse_passes(strings words) {
    pass_list passes = {0};
    for (size_t i = 0; i + 4 <= words.count; i += 4)
        APPEND(passes, (finished_pass){parse_target(words.items[i], words.items[i + 1]), words.items[i + 2],
                                       words.items[i + 3]});
    return passes;
}

static size_t number(const char *word) { return strtoul(word, NULL, 10); }

int main(int argc, char **argv) {
    if (argc < 5) fatal("heddle-lower is run by heddle-cc; use that");
    const char *stage = argv[1], *prefix = argv[4];
    settings = argv[3];
    char **words = argv + 5;
    int count = argc - 5;
    ir_start(equals(argv[2], "dump") ? prefix : NULL);
    if (equals(stage, "host"))
        lower_host(prefix);
    else if (equals(stage, "device") && count >= 3)
        lower_device(prefix, words[0], parse_target(words[1], words[2]), rest_of(words + 3));
    else if (equals(stage, "embed") && count >= 1)
        embed(prefix, words[0], parse_passes(rest_of(words + 1)));
    else if (equals(stage, "gather"))
        gather_bitcode(prefix);
    else if (equals(stage, "link") && count >= 4)
        lower_linked(prefix, words[0], split_containers(read_file(words[1])), number(words[2]), number(words[3]),
                     rest_of(words + 4));
    else if (equals(stage, "finish") && count >= 2)
        finish(prefix, split_containers(read_file(words[0])).items[number(words[1])], rest_of(words + 2));
    else
        fatal("heddle-lower does not match this heddle-cc; install Heddle again");
    return 0;
}
