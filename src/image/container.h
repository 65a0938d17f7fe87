// The container that holds one object file's kernel signatures and images. docs/architecture.md gives its layout.
#pragma once

#include "image/abi.h"
#include "image/architectures.h"

#define HD_CONTAINER_SECTION "heddle_images"

// Holds containers of bitcode, for kernels that call functions of other files. docs/linking.md describes them.
#define HD_BITCODE_SECTION "heddle_bitcode"
enum { HD_BITCODE_VERSION = 10 }; // times ten, as every image's is

enum { HD_CONTAINER_VERSION = 1, HD_CONTAINER_ALIGNMENT = 8 };

typedef struct {
    const char *name;
    const char *type;      // as the source spells it
    uint64_t fingerprint;  // of the type's layout, behind its typedefs
    uint32_t offset, size; // in the launch block's arguments
    uint32_t result_bytes; // of a reduction; 0 for any other parameter
    uint32_t pointer_count;
    uint32_t *pointer_offsets; // from the parameter's start
} hd_parameter;

typedef struct {
    const char *name;
    uint32_t argument_bytes;
    uint32_t parameter_count;
    hd_parameter *parameters;
} hd_signature;

// What a kernel needs of a launch. Stored in images: append only.
enum {
    HD_USES_GROUPS = 1 << 0,
    HD_USES_MESSAGES = 1 << 1,
    HD_USES_CONSTANTS = 1 << 2,
};

// What one image made of one kernel.
typedef struct {
    const char *entries[HD_ENTRY_KINDS]; // symbols; an absent entry is empty, and both are for a kernel left out
    uint32_t wide_items;                 // how many items the wide entry takes at once
    uint32_t wide_groups;                // on a GPU: how many groups each compute unit must get for that to pay
    uint32_t item_bytes;                 // on the CPU: memory that one item streams through
    uint32_t item_cost;                  // about its instructions, or 0 if it loops or calls
    uint32_t uses;
    uint32_t omitted_words; // a bit for each word of the block's header that the plain entry does not take
    uint32_t group_limit;   // the most items in a group
    uint32_t subgroup_size;
    uint32_t local_bytes;      // of its HD_LOCAL variables
    uint32_t spare_bytes;      // that the runtime supplies to a group: for those variables, and on the CPU for more
    uint32_t spare_item_bytes; // on the CPU: the same for each of its items

    uint32_t record_bytes; // of all its reductions; 0 if it has none
    uint32_t pack_items;   // where its range is cut into chunks: the adjacent items of a pack; otherwise 0
    uint32_t least_chunk;  // and the packs that one thread takes at least: a power of two
} hd_kernel_traits;

// What not every device of an architecture can do. Stored in images: append only.
enum {
    HD_FEATURE_DOUBLE = 1 << 0,
    HD_FEATURE_HALF = 1 << 1,
    HD_FEATURE_WIDE_ATOMICS = 1 << 2,
    HD_FEATURE_COUNT = 3,
};

// Such as "double".
const char *hd_feature_name(unsigned bit);

// Where an image's kernels look for an HD_CONSTANT variable, from the launch block's `constants`.
typedef struct {
    const char *symbol;
    uint64_t offset, bytes;
} hd_variable_slot;

typedef struct {
    hd_target target; // with no architecture for an image of a kind that this release does not know
    hd_format format;
    uint32_t isa_version;
    uint32_t features;          // that its kernels need
    const char *driver_options; // for the compiler in the device's driver
    hd_kernel_traits *kernels;

    // One zstd frame. A native image has none, since its code is linked into the object.
    const void *payload;
    uint64_t payload_bytes, payload_checksum, unpacked_bytes;

    // After the code may come constants for the runtime to place in the device's memory, and then a u64 for each
    // relocation: the offset among the constants of a u64 to which their address is to be added.
    uint64_t constant_bytes;
    uint32_t relocation_count;

    uint32_t variable_count;
    hd_variable_slot *variables; // by offset
} hd_image;

static inline uint64_t hd_code_bytes(const hd_image *image) {
    return image->unpacked_bytes - image->constant_bytes - image->relocation_count * sizeof(uint64_t);
}

// One that a file defines with HD_FUNCTION.
typedef struct {
    const char *name;
    bool is_weak;
} hd_shared_function;

typedef struct {
    uint32_t kernel_count, image_count;
    hd_signature *kernels;
    hd_image *images;
    const char *source;    // the file's name, without its folder
    uint64_t stored_bytes; // set by the reader: where the next container of a section may start

    // Names a container of bitcode, and the one that its kernels were finished into. 0 in any other.
    uint64_t link_id;

    // These are for bitcode.
    const char *settings; // of the compiler
    uint32_t function_count;
    hd_shared_function *functions;
} hd_container;

static inline bool hd_image_holds(const hd_image *image, size_t kernel) {
    return *image->kernels[kernel].entries[HD_ENTRY_PLAIN];
}

typedef enum { HD_READ_OK, HD_READ_FOREIGN, HD_READ_NEWER, HD_READ_DAMAGED, HD_READ_NO_MEMORY } hd_read_result;

// Checks and parses the index. Strings and payloads point into `bytes`. Release `out` whatever the result.
hd_read_result hd_container_read(const void *bytes, size_t size, hd_container *out);
void hd_container_release(hd_container *container);

// The format version of bytes that were read as HD_READ_NEWER.
uint32_t hd_container_version(const void *bytes);

// Checks and decompresses an image into a new buffer, with a zero byte after the code.
hd_read_result hd_image_unpack(const hd_image *image, char **code);

// Copies the constants of an unpacked image, as they must be at that address.
void hd_image_relocate(const hd_image *image, const char *unpacked, uint64_t address, char *constants);

// Compresses `code` into a new payload. False if out of memory.
bool hd_image_pack(hd_image *image, const void *code, size_t size);

// Gives a new buffer. False if out of memory.
bool hd_container_write(const hd_container *container, char **bytes, size_t *size);

uint64_t hd_checksum(const void *bytes, size_t size);
