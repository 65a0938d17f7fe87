// What compiled objects and the runtime agree on. Objects are stored, so a change here needs a new
// HD_MODULE_VERSION, and the runtime must go on reading the old one. The compiler builds these types in IR.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { HD_MODULE_VERSION = 1, HD_MAX_ARGUMENT_BYTES = 4000, HD_BLOCK_ALIGNMENT = 16 };

// The most threads that a GPU entry point for a plain range is launched with in one group.
enum { HD_GROUP_THREADS = 256 };

// What no device exceeds, and so the compiler may rely on.
enum { HD_MAX_GROUP_ITEMS = 1024, HD_MAX_GROUP_DEPTH = 64, HD_LOCAL_ALIGNMENT = 128 };

// HD_LOCAL variables that take more come first in the memory that is sized at launch. CUDA allows no more.
enum { HD_MOST_FIXED_LOCAL_BYTES = 48 << 10 };

// The one parameter of every entry point, on every device.
typedef struct hd_launch_block {
    // These three count items, or groups if the kernel uses them.
    _Alignas(HD_BLOCK_ALIGNMENT) uint64_t size[3];
    uint64_t origin[3]; // what one grid of a GPU covers. A large range takes several
    uint32_t extent[3];

    // Each is set only for a kernel that uses it.
    uint32_t local_bytes; // that the launch asked for
    uint16_t group[3];
    void *messages;
    const void *constants;

    _Alignas(HD_BLOCK_ALIGNMENT) unsigned char arguments[HD_MAX_ARGUMENT_BYTES];
} hd_launch_block;

// What comes before the arguments. A plain entry point on NVIDIA's GPUs may take it without some of its words.
enum { HD_HEADER_BYTES = offsetof(hd_launch_block, arguments), HD_BLOCK_WORD = 8 };

// An OpenCL entry point takes the block, and then the address of its image's constants as a 64-bit integer; with
// groups, also its local memory. Every device has room for this much of a block by value. A larger one comes in a
// buffer.
enum { HD_OPENCL_BLOCK_BYTES = 1024 - 8, HD_CONSTANT_ALIGNMENT = 256 };

// What an entry point reads of the block.
static inline uint32_t hd_block_bytes(uint32_t argument_bytes) {
    return HD_HEADER_BYTES + (argument_bytes + 7) / 8 * 8;
}

// Ends the arguments of a kernel with reductions. Where that has a range, the block's size counts its chunks, each of
// which is one work-group, or on the CPU one item.
typedef struct {
    uint64_t size[3]; // of the range; ones if it is empty
    uint64_t count;   // of its packs, or of its groups; 0 if it is empty
    uint64_t chunk;   // in packs

    // The tree that combines the chunks or groups, level after level from the leaves. The counters are zero between
    // launches.
    uint64_t fan_in_shift;
    void *records;
    uint32_t *counters;
} hd_reduction_plan;

// What one thread of the CPU needs to run groups.
typedef struct {
    char *local_memory; // that the launch asked for
    char *spare;        // as much as the kernel's traits ask for

    // Set where only some of a group's items reach a barrier.
    const char *missed_barrier; // its place in the source
    uint64_t group[3];
} hd_workspace;

// Runs the items or groups from `begin` up to `end`, numbered with dimension 0 fastest. Only groups need a workspace.
typedef void hd_native_entry(const hd_launch_block *block, uint64_t begin, uint64_t end, hd_workspace *workspace);

// Each kernel has a plain entry point, and may have a wide one that works on several adjacent items at once.
typedef enum { HD_ENTRY_PLAIN, HD_ENTRY_WIDE, HD_ENTRY_KINDS } hd_entry_kind;

typedef struct hd_module_record hd_module_record;

// A kernel's identity. Its stub passes this to hd_kernel_arguments_, and stores the arguments at the result.
typedef struct hd_kernel_record {
    hd_module_record *module;
    void (*stub)(void);
} hd_kernel_record;

// One per object file. Its constructor and destructor pass it to hd_module_register_ and hd_module_unregister_.
struct hd_module_record {
    // These four stand first in every version, so that any runtime can list a module and refuse it by number.
    uint32_t version;
    uint32_t kernel_count;
    hd_module_record *next, *previous; // the runtime's

    const void *container;
    uint64_t container_bytes;
    hd_kernel_record *kernels;
    hd_native_entry *const *native_entries; // [native image][kernel][hd_entry_kind]
    const void *const *variables;           // the address of each image's HD_CONSTANT variables, image after image
    struct hd_module *_Atomic state;        // the runtime's
};

// An HD_CONSTANT variable that an object defines or uses.
typedef struct {
    const void *address;
    uint64_t bytes; // 0 ends a list
    const char *name;
} hd_variable_record;

// The object's constructor and destructor pass the list to hd_variables_register_ and hd_variables_unregister_.
typedef struct {
    uint64_t version; // HD_MODULE_VERSION
    hd_variable_record variables[];
} hd_variable_list;
