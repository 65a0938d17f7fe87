// The one table of targets: it feeds flags, macros, help text, and the matching of images to devices.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Stored in images: append only.
typedef enum { HD_FAMILY_CPU, HD_FAMILY_CUDA, HD_FAMILY_COUNT } hd_family_id;

// Stored in images: append only.
typedef enum { HD_FORMAT_NATIVE, HD_FORMAT_PTX, HD_FORMAT_CUBIN, HD_FORMAT_COUNT } hd_format;

typedef enum {
    HD_REACH_LATER,  // this device and all later ones
    HD_REACH_SERIES, // later devices of the same series: sm_100f
    HD_REACH_EXACT,  // this device alone: sm_90a
} hd_reach;

typedef struct {
    const char *name;
    hd_family_id family;
    unsigned level; // the compute capability, or the x86-64 level
    hd_reach reach;
    unsigned isa_version; // the lowest PTX version that knows it, times ten
    bool embedded;        // Tegra: its machine code is not exchangeable with that of other chips
} hd_architecture;

typedef struct {
    const char *name;          // in flags, selectors and device ids
    const char *prefix;        // of its architectures' names
    const char *flag;          // NULL if always built
    const char *variable;      // the flag's twin in the environment
    const char *bare_choice;   // what the flag means without a list
    const char *present_macro; // defined in every pass
    const char *pass_macro;    // defined in its own passes
} hd_family;

extern const hd_family hd_families[HD_FAMILY_COUNT];
extern const hd_architecture hd_architectures[];
extern const size_t hd_architecture_count;

// NULL if the name, in any letter case, is not in the table.
const hd_architecture *hd_architecture_find(hd_family_id family, const char *name);

// The best architecture to build for a device of this level, which may be newer than the table. NULL if too old.
const hd_architecture *hd_architecture_for_level(hd_family_id family, unsigned level);

// 0 if a device of this level cannot run such an image. Otherwise, higher is better.
unsigned hd_architecture_rank(const hd_architecture *architecture, hd_format format, unsigned device_level);

// As in file names: "ptx".
const char *hd_format_name(hd_format format);
