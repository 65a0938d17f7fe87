#include "image/architectures.h"

#include <strings.h>

const hd_family hd_families[HD_FAMILY_COUNT] = {
    [HD_FAMILY_CPU] = {.name = "cpu", .prefix = "x86-64-v", .pass_macro = "HD_ARCH_CPU"},
    [HD_FAMILY_CUDA] = {.name = "cuda",
                        .prefix = "sm_",
                        .flag = "--target-cuda",
                        .variable = "HEDDLE_TARGET_CUDA",
                        .bare_choice = "sm_50",
                        .present_macro = "HD_HAS_TARGET_CUDA",
                        .pass_macro = "HD_ARCH_NVIDIA_GPU"},
};

// clang-format off
#define X86(level)          {"x86-64-v" #level, HD_FAMILY_CPU,  level, HD_REACH_LATER,  0,   false}
#define SM(level, ptx)      {"sm_" #level,      HD_FAMILY_CUDA, level, HD_REACH_LATER,  ptx, false}
#define TEGRA(level, ptx)   {"sm_" #level,      HD_FAMILY_CUDA, level, HD_REACH_LATER,  ptx, true}
#define SM_A(level, ptx)    {"sm_" #level "a",  HD_FAMILY_CUDA, level, HD_REACH_EXACT,  ptx, false}
#define SM_F(level, ptx)    {"sm_" #level "f",  HD_FAMILY_CUDA, level, HD_REACH_SERIES, ptx, false}

// In rising order within each family.
const hd_architecture hd_architectures[] = {
    X86(2), X86(3), X86(4),
    SM(50, 60), SM(52, 60), TEGRA(53, 60),
    SM(60, 60), SM(61, 60), TEGRA(62, 60),
    SM(70, 60), TEGRA(72, 61), SM(75, 63),
    SM(80, 70), SM(86, 71), TEGRA(87, 74), TEGRA(88, 90), SM(89, 78),
    SM(90, 78), SM_A(90, 80),
    SM(100, 86), SM_A(100, 86), SM_F(100, 88),
    TEGRA(101, 86), SM_A(101, 86), SM_F(101, 88),
    SM(103, 88), SM_A(103, 88), SM_F(103, 88),
    TEGRA(110, 90), SM_A(110, 90), SM_F(110, 90),
    SM(120, 87), SM_A(120, 87), SM_F(120, 88),
    SM(121, 88), SM_A(121, 88), SM_F(121, 88),
};
// clang-format on

const size_t hd_architecture_count = sizeof hd_architectures / sizeof *hd_architectures;

const hd_architecture *hd_architecture_find(hd_family_id family, const char *name) {
    for (const hd_architecture *each = hd_architectures; each < hd_architectures + hd_architecture_count; each++)
        if (each->family == family && strcasecmp(each->name, name) == 0) return each;
    return NULL;
}

const hd_architecture *hd_architecture_for_level(hd_family_id family, unsigned level) {
    const hd_architecture *best = NULL;
    for (const hd_architecture *each = hd_architectures; each < hd_architectures + hd_architecture_count; each++)
        if (each->family == family && each->reach == HD_REACH_LATER && each->level <= level) best = each;
    return best;
}

static bool is_embedded(hd_family_id family, unsigned level) {
    const hd_architecture *architecture = hd_architecture_for_level(family, level);
    return architecture && architecture->level == level && architecture->embedded;
}

static bool in_one_series(hd_family_id family, unsigned a, unsigned b) {
    return a == b || (a / 10 == b / 10 && !is_embedded(family, a) && !is_embedded(family, b));
}

unsigned hd_architecture_rank(const hd_architecture *architecture, hd_format format, unsigned device_level) {
    if (architecture->level > device_level) return 0;
    if (architecture->reach == HD_REACH_EXACT && architecture->level != device_level) return 0;
    bool bound_to_series = architecture->reach == HD_REACH_SERIES || format == HD_FORMAT_CUBIN;
    if (bound_to_series && !in_one_series(architecture->family, architecture->level, device_level)) return 0;

    // The nearest architecture saw the most fitting macros. Among equals, machine code saves the driver's compile.
    return architecture->level * 8 + architecture->reach * 2 + (format == HD_FORMAT_CUBIN);
}

const char *hd_format_name(hd_format format) {
    static const char *const names[HD_FORMAT_COUNT] = {"native", "ptx", "cubin"};
    return names[format];
}
