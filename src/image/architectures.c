#include "image/architectures.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

const hd_family hd_families[HD_FAMILY_COUNT] = {
    [HD_FAMILY_CPU] = {.name = "cpu"},
    [HD_FAMILY_CUDA] = {.name = "cuda",
                        .flag = "--target-cuda",
                        .variables = {"HEDDLE_TARGET_CUDA"},
                        .bare_choice = "sm_50",
                        .example = "sm_80,sm_90",
                        .present_macro = "HD_HAS_TARGET_CUDA"},
    [HD_FAMILY_HIP] = {.name = "hip",
                       .flag = "--target-hip",
                       .variables = {"HEDDLE_TARGET_HIP", "HEDDLE_TARGET_AMD"},
                       .example = "gfx90a,gfx1100",
                       .present_macro = "HD_HAS_TARGET_HIP"},
    [HD_FAMILY_SPIRV] = {.name = "opencl",
                         .flag = "--target-spirv",
                         .variables = {"HEDDLE_TARGET_SPIRV"},
                         .bare_choice = "spir64",
                         .example = "spir64,intel_gpu",
                         .present_macro = "HD_HAS_TARGET_SPIRV"},
};

// clang-format off
#define X86(n) {"x86-64-v" #n, HD_FAMILY_CPU, {"HD_ARCH_CPU=1"}, n, .reach = HD_REACH_LATER}

#define NVIDIA(n, suffix, reach, ptx, tegra) \
    {"sm_" #n suffix, HD_FAMILY_CUDA, {"HD_ARCH_NVIDIA_GPU=" #n}, n, reach, ptx, .embedded = tegra}
#define SM(n, ptx)    NVIDIA(n, "",  HD_REACH_LATER,  ptx, false)
#define TEGRA(n, ptx) NVIDIA(n, "",  HD_REACH_LATER,  ptx, true)
#define SM_A(n, ptx)  NVIDIA(n, "a", HD_REACH_EXACT,  ptx, false)
#define SM_F(n, ptx)  NVIDIA(n, "f", HD_REACH_SERIES, ptx, false)

// Version 5 of the code objects loads on older releases of ROCm. Generic architectures need version 6.
#define AMD(name, n, reach, version, covered_by, has) \
    {name, HD_FAMILY_HIP, {"HD_ARCH_AMD_GPU=0x" #n}, 0x##n, reach, version, .generic = 0x##covered_by, .modes = has}
#define GFX(n, covered_by, has) AMD("gfx" #n, n, HD_REACH_EXACT, 50, covered_by, has)
#define GENERIC(name, n, has)   AMD("gfx" name "-generic", n, HD_REACH_GENERIC, 60, 0, has)
enum { XNACK = HD_MODE_XNACK, BOTH = HD_MODE_XNACK | HD_MODE_SRAMECC };

#define SPIRV(name, level, reach, macro) {name, HD_FAMILY_SPIRV, {"HD_ARCH_SPIRV=1", macro}, level, reach, .isa_version = 12}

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

    GENERIC("9", 900, XNACK), GFX(900, 900, XNACK), GFX(902, 900, XNACK), GFX(904, 900, XNACK), GFX(906, 900, BOTH),
    GFX(908, 0, BOTH), GFX(909, 900, XNACK), GFX(90a, 0, BOTH), GFX(90c, 900, XNACK),
    GENERIC("9-4", 942, BOTH), GFX(942, 942, BOTH), GFX(950, 942, BOTH),
    GENERIC("10-1", 1010, XNACK), GFX(1010, 1010, XNACK), GFX(1011, 1010, XNACK), GFX(1012, 1010, XNACK),
    GFX(1013, 1010, XNACK),
    GENERIC("10-3", 1030, 0), GFX(1030, 1030, 0), GFX(1031, 1030, 0), GFX(1032, 1030, 0), GFX(1033, 1030, 0),
    GFX(1034, 1030, 0), GFX(1035, 1030, 0), GFX(1036, 1030, 0),
    GENERIC("11", 1100, 0), GFX(1100, 1100, 0), GFX(1101, 1100, 0), GFX(1102, 1100, 0), GFX(1103, 1100, 0),
    GFX(1150, 1100, 0), GFX(1151, 1100, 0), GFX(1152, 1100, 0), GFX(1153, 1100, 0),
    GENERIC("12", 1200, 0), GFX(1200, 1200, 0), GFX(1201, 1200, 0),

    SPIRV("spir64", HD_LEVEL_ANY_OPENCL, HD_REACH_LATER, NULL),
    SPIRV("intel_gpu", HD_LEVEL_INTEL_GPU, HD_REACH_EXACT, "HD_ARCH_INTEL_GPU=1"),
};
// clang-format on

const size_t hd_architecture_count = sizeof hd_architectures / sizeof *hd_architectures;

static const hd_architecture *find(hd_family_id family, const char *name, size_t length) {
    for (const hd_architecture *each = hd_architectures; each < hd_architectures + hd_architecture_count; each++)
        if (each->family == family && strlen(each->name) == length && strncasecmp(each->name, name, length) == 0)
            return each;
    return NULL;
}

const hd_architecture *hd_architecture_find(hd_family_id family, const char *name) {
    return find(family, name, strlen(name));
}

// Code that later devices run too is preferred, where the family has any.
const hd_architecture *hd_architecture_for_level(hd_family_id family, unsigned level) {
    const hd_architecture *portable = NULL, *exact = NULL;
    for (const hd_architecture *each = hd_architectures; each < hd_architectures + hd_architecture_count; each++) {
        if (each->family != family) continue;
        if (each->reach == HD_REACH_LATER && each->level <= level) portable = each;
        if (each->reach == HD_REACH_EXACT && each->level == level) exact = each;
    }
    return portable ? portable : exact;
}

// By bit, which is also the order in which AMD spells them.
static const char *const mode_names[] = {":sramecc", ":xnack"};
enum { MODE_COUNT = sizeof mode_names / sizeof *mode_names };

bool hd_modes_parse(const char *suffixes, hd_modes *out) {
    *out = (hd_modes){0};
    while (*suffixes) {
        unsigned bit = 0;
        while (bit < MODE_COUNT && strncasecmp(suffixes, mode_names[bit], strlen(mode_names[bit])) != 0) bit++;
        if (bit == MODE_COUNT || (out->on | out->off) >> bit & 1) return false;
        suffixes += strlen(mode_names[bit]);
        if (*suffixes != '+' && *suffixes != '-') return false;
        *(*suffixes++ == '+' ? &out->on : &out->off) |= 1U << bit;
    }
    return true;
}

hd_target hd_target_parse(hd_family_id family, const char *text) {
    size_t length = strcspn(text, ":");
    hd_target target = {.architecture = find(family, text, length)};
    bool is_valid = target.architecture && hd_modes_parse(text + length, &target.modes) &&
                    !((target.modes.on | target.modes.off) & ~target.architecture->modes);
    return is_valid ? target : (hd_target){0};
}

hd_target_name hd_target_spell(hd_target target) {
    hd_target_name name;
    int length = snprintf(name.text, sizeof name.text, "%s", target.architecture->name);
    for (unsigned bit = 0; bit < MODE_COUNT; bit++)
        if ((target.modes.on | target.modes.off) >> bit & 1)
            length += snprintf(name.text + length, sizeof name.text - (size_t)length, "%s%c", mode_names[bit],
                               target.modes.on >> bit & 1 ? '+' : '-');
    return name;
}

// A copy of the table's entry for exactly this device, or zeros.
static hd_architecture describe(hd_family_id family, unsigned level) {
    const hd_architecture *nearest = hd_architecture_for_level(family, level);
    return nearest && nearest->level == level ? *nearest : (hd_architecture){0};
}

static bool in_one_series(hd_family_id family, unsigned a, unsigned b) {
    return a == b || (a / 10 == b / 10 && !describe(family, a).embedded && !describe(family, b).embedded);
}

static bool reaches(const hd_architecture *from, hd_format format, unsigned level) {
    if (from->reach == HD_REACH_EXACT) return from->level == level;
    if (from->reach == HD_REACH_GENERIC) return from->level == describe(from->family, level).generic;
    bool bound_to_series = from->reach == HD_REACH_SERIES || format == HD_FORMAT_CUBIN;
    return from->level <= level && (!bound_to_series || in_one_series(from->family, from->level, level));
}

unsigned hd_target_rank(hd_target target, hd_format format, unsigned device_level, hd_modes device_modes) {
    if (!reaches(target.architecture, format, device_level)) return 0;
    if (target.modes.on & ~device_modes.on || target.modes.off & ~device_modes.off) return 0;

    // The nearest architecture saw the most fitting macros. Among equals, machine code saves the driver's compile.
    unsigned rank = target.architecture->level * (HD_REACH_EXACT + 1) + target.architecture->reach;
    return (rank << MODE_COUNT | target.modes.on | target.modes.off) * 2 + (format == HD_FORMAT_CUBIN);
}

const char *hd_format_name(hd_format format) {
    static const char *const names[HD_FORMAT_COUNT] = {"native", "ptx", "cubin", "hsaco", "spv", "bc"};
    return names[format];
}
