// The one table of targets: it feeds flags, macros, help text, and the matching of images to devices.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Stored in images: append only.
typedef enum { HD_FAMILY_CPU, HD_FAMILY_CUDA, HD_FAMILY_HIP, HD_FAMILY_SPIRV, HD_FAMILY_COUNT } hd_family_id;

// Stored in images: append only.
typedef enum {
    HD_FORMAT_NATIVE,
    HD_FORMAT_PTX,
    HD_FORMAT_CUBIN,
    HD_FORMAT_HSACO,
    HD_FORMAT_SPIRV,
    HD_FORMAT_BITCODE, // for the link; no device runs it
    HD_FORMAT_COUNT
} hd_format;

// From the least specific to the most.
typedef enum {
    HD_REACH_LATER,   // this device and all later ones
    HD_REACH_GENERIC, // the devices that name it as their `generic`: gfx11-generic
    HD_REACH_SERIES,  // later devices of the same series: sm_100f
    HD_REACH_EXACT,   // this device alone: sm_90a, gfx942
} hd_reach;

// An AMD GPU runs with each of these on or off. Code may be built for one setting, or for both.
enum { HD_MODE_SRAMECC = 1 << 0, HD_MODE_XNACK = 1 << 1 };
typedef struct {
    unsigned on, off;
} hd_modes;

// The levels of OpenCL devices.
enum { HD_LEVEL_ANY_OPENCL = 1, HD_LEVEL_INTEL_GPU = 2 };

typedef struct {
    const char *name;
    hd_family_id family;
    const char *macros[2]; // defined in its pass
    unsigned level;        // the compute capability, the gfx number, or the x86-64 level
    hd_reach reach;
    unsigned isa_version; // times ten: the lowest version of PTX, of AMD's code objects or of SPIR-V that serves
    bool embedded;        // Tegra: its machine code is not exchangeable with that of other chips
    unsigned generic;     // the level of the generic architecture that covers it, or 0
    unsigned modes;       // those that it has
} hd_architecture;

typedef struct {
    const char *name;          // of its back end, in selectors and device ids
    const char *flag;          // NULL if always built
    const char *variables[2];  // the flag's twins in the environment
    const char *bare_choice;   // what the flag means without a list; NULL if it needs one
    const char *example;       // of a list
    const char *present_macro; // defined in every pass
} hd_family;

extern const hd_family hd_families[HD_FAMILY_COUNT];
extern const hd_architecture hd_architectures[];
extern const size_t hd_architecture_count;

// NULL if the name, in any letter case, is not in the table.
const hd_architecture *hd_architecture_find(hd_family_id family, const char *name);

// The best architecture to build for a device of this level, which may be newer than the table. NULL if none fits.
const hd_architecture *hd_architecture_for_level(hd_family_id family, unsigned level);

// What an image is built for.
typedef struct {
    const hd_architecture *architecture;
    hd_modes modes;
} hd_target;

// Reads what follows an architecture's name: nothing, or such as ":sramecc+:xnack-". False if it is anything else.
bool hd_modes_parse(const char *suffixes, hd_modes *out);

// Reads "sm_80" or "gfx90a:xnack+". The architecture is NULL if it is unknown, or does not have those modes.
hd_target hd_target_parse(hd_family_id family, const char *text);

typedef struct {
    char text[48];
} hd_target_name;
hd_target_name hd_target_spell(hd_target target);

// 0 if such a device cannot run such an image. Otherwise, higher is better.
unsigned hd_target_rank(hd_target target, hd_format format, unsigned device_level, hd_modes device_modes);

// As in file names: "ptx".
const char *hd_format_name(hd_format format);
