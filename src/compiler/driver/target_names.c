#include "compiler/driver/target_names.h"

#include "compiler/support/report.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATORS ",; \t\r\n"

// DPC++ puts these before an architecture's name.
static const char *const alias_prefixes[HD_FAMILY_COUNT] = {[HD_FAMILY_CUDA] = "nvidia_gpu_",
                                                            [HD_FAMILY_HIP] = "amd_gpu_"};

static const struct {
    const char *spellings;
    hd_family_id family;
    const char *architecture;
} triples[] = {
    {"native_cpu", HD_FAMILY_CPU, NULL},
    {"nvptx64 nvptx64-nvidia-cuda nvptx64-nvidia-cuda-sycldevice nvptx64-nvidia-nvcl-sycldevice", HD_FAMILY_CUDA, NULL},
    {"amdgcn amdgcn-amd-amdhsa amdgcn-amd-amdhsa-sycldevice", HD_FAMILY_HIP, NULL},
    {"spir64 spir64-unknown-unknown spir64-unknown-unknown-sycldevice spir64-unknown-linux-sycldevice spirv64 "
     "spirv64-unknown-unknown spir64_x86_64 spir64_x86_64-unknown-unknown spir64_x86_64-unknown-unknown-sycldevice",
     HD_FAMILY_SPIRV, "spir64"},
    {"spir64_gen spir64_gen-unknown-unknown spir64_gen-unknown-unknown-sycldevice", HD_FAMILY_SPIRV, "intel_gpu"},
};

// The driver compiles for the chip, so all of these are one architecture. So are numbers, as in intel_gpu_12_60_7.
#define INTEL_GPU "intel_gpu"
static const char intel_chips[] = "bdw skl kbl cfl apl bxt glk whl aml cml icl icllp ehl jsl tgl tgllp rkl adl_s rpl_s "
                                  "adl_p adl_n dg1 acm_g10 acm_g11 "
                                  "acm_g12 dg2_g10 dg2_g11 dg2_g12 pvc pvc_vg mtl_u mtl_s mtl_h arl_u arl_s arl_h "
                                  "bmg_g21 bmg_g31 lnl_m ptl_h ptl_u wcl";

static bool is_intel_gpu(const char *word) {
    if (!starts_with(word, INTEL_GPU "_")) return false;
    const char *chip = word + strlen(INTEL_GPU "_");
    return is_one_of(chip, intel_chips) || (isdigit((unsigned char)*chip) && !chip[strspn(chip, "0123456789_")]);
}

strings split_list(const char *list) {
    strings words = {0};
    char *rest;
    for (char *word = strtok_r(format("%s", list), SEPARATORS, &rest); word; word = strtok_r(NULL, SEPARATORS, &rest))
        APPEND(words, word);
    return words;
}

strings architecture_names(hd_family_id family) {
    strings names = {0};
    for (size_t i = 0; i < hd_architecture_count; i++)
        if (hd_architectures[i].family == family) APPEND(names, hd_architectures[i].name);
    return names;
}

static char *lower_case(const char *word) {
    char *lower = format("%s", word);
    hd_normalize_word(word, lower, strlen(word) + 1);
    return lower;
}

static const char *without_alias(hd_family_id family, const char *word) {
    if (family == HD_FAMILY_SPIRV && is_intel_gpu(word)) return INTEL_GPU;
    const char *prefix = alias_prefixes[family];
    return prefix && starts_with(word, prefix) ? word + strlen(prefix) : word;
}

// "sm80", "8.0", "8" and "compute_80" all give 80. "gfx11-generic" gives 1100.
static long number_in(const char *word) {
    long number = 0, least = strstr(word, "generic") ? 900 : 20;
    for (const char *at = word; *at && number < 10000; at++)
        if (isdigit((unsigned char)*at)) number = 10 * number + (*at - '0');
    while (number && number < least) number *= 10;
    return number;
}

static int last_letter(const char *word) {
    char last = word[strlen(word) - 1];
    return isalpha((unsigned char)last) ? last : 0;
}

static const char *nearest_name(hd_family_id family, const char *word) {
    if (!number_in(word) && hd_families[family].bare_choice) return hd_families[family].bare_choice;
    strings names = architecture_names(family);
    const char *nearest = NULL;
    long least = LONG_MAX;
    FOR_EACH (name, names) {
        long distance = 2 * labs(number_in(word) - number_in(*name)) + (last_letter(word) != last_letter(*name));
        if (distance >= least) continue;
        nearest = *name;
        least = distance;
    }
    return nearest;
}

static _Noreturn void refuse_modes(const hd_architecture *architecture, const char *word, const char *origin) {
    if (!architecture->modes) fatal("'%s' in %s: %s takes no suffix; write it alone", word, origin, architecture->name);
    fatal("'%s' in %s has an unknown or repeated suffix; %s takes %s:xnack+ or :xnack-", word, origin,
          architecture->name, architecture->modes & HD_MODE_SRAMECC ? ":sramecc+ or :sramecc-, and " : "");
}

hd_target parse_target(hd_family_id family, const char *word, const char *origin) {
    const char *lower = lower_case(word), *name = without_alias(family, lower);
    hd_target target = hd_target_parse(family, name);
    if (target.architecture) return target;

    name = copy_text(name, strcspn(name, ":"));
    if (hd_architecture_find(family, name)) refuse_modes(hd_architecture_find(family, name), word, origin);
    for (hd_family_id other = 0; other < HD_FAMILY_COUNT; other++)
        if (hd_families[other].flag && hd_target_parse(other, without_alias(other, lower)).architecture)
            fatal("'%s' in %s is another kind of device; write %s=%s", word, origin, hd_families[other].flag, word);
    if (family == HD_FAMILY_SPIRV && strstr(lower, "intel"))
        fatal("unknown architecture '%s' in %s; did you mean '" INTEL_GPU "', which serves all of Intel's GPUs?\n"
              "The known chips, as in " INTEL_GPU "_pvc, are %s",
              word, origin, join(split_list(intel_chips), ", "));
    fatal("unknown architecture '%s' in %s; did you mean '%s'?\nThe known ones are %s", word, origin,
          nearest_name(family, *name ? name : lower), join(architecture_names(family), ", "));
}

sycl_target parse_sycl_target(const char *word, const char *origin) {
    const char *lower = lower_case(word);
    for (size_t i = 0; i < COUNT_OF(triples); i++) {
        if (!is_one_of(lower, triples[i].spellings)) continue;
        hd_family_id family = triples[i].family;
        return (sycl_target){family, hd_target_parse(family, triples[i].architecture ? triples[i].architecture : "")};
    }
    for (hd_family_id family = 0; family < HD_FAMILY_COUNT; family++)
        if (hd_families[family].flag &&
            (without_alias(family, lower) != lower || hd_target_parse(family, lower).architecture))
            return (sycl_target){family, parse_target(family, word, origin)};
    if (starts_with(lower, INTEL_GPU)) parse_target(HD_FAMILY_SPIRV, word, origin);
    fatal("unknown target '%s' in %s; use an alias such as nvidia_gpu_sm_80, amd_gpu_gfx90a or intel_gpu_pvc, or one "
          "of spir64, spir64_gen, nvptx64-nvidia-cuda and amdgcn-amd-amdhsa",
          word, origin);
}
