#include "runtime/graphs/needs.h"

#include "runtime/blocks.h"
#include "runtime/module.h"

#include <stdlib.h>
#include <string.h>

typedef struct hd_needed_module {
    struct hd_needed_module *next;
    uint64_t serial;
    char kernel[]; // the name of one, since the module's own names go with it
} needed_module;

typedef struct hd_needed_block {
    struct hd_needed_block *next;
    const void *pointer;
    uint64_t watch;
} needed_block;

static hd_status add_module(hd_needs *needs, uint64_t serial, const char *kernel) {
    for (const needed_module *each = needs->modules; each; each = each->next)
        if (each->serial == serial) return HD_OK;
    size_t name_bytes = strlen(kernel) + 1;
    needed_module *added = malloc(sizeof *added + name_bytes);
    if (!added) return hd_fail_no_memory();
    *added = (needed_module){needs->modules, serial};
    memcpy(added->kernel, kernel, name_bytes);
    needs->modules = added;
    return HD_OK;
}

hd_status hd_needs_add_memory(hd_needs *needs, const void *pointer) {
    uint64_t watch = hd_blocks_watch(pointer);
    if (!watch) return HD_OK;
    needed_block *added = malloc(sizeof *added);
    if (!added) return hd_fail_no_memory();
    *added = (needed_block){needs->blocks, pointer, watch};
    needs->blocks = added;
    return HD_OK;
}

// The end of one array may be the start of another, which the kernel has nothing to do with.
static bool ends_a_block(const char *pointer) {
    hd_block before = hd_blocks_overlapping(pointer - 1, 1);
    return before.device && before.state != HD_BLOCK_FREED && before.address + before.bytes == pointer;
}

hd_status hd_needs_add_launch(hd_needs *needs, hd_device *device, const hd_kernel_record *kernel,
                              const hd_launch_block *block) {
    const hd_signature *signature;
    const hd_function *function;
    TRY(hd_module_prepare(kernel, device, &signature, &function));
    for (uint32_t p = 0; p < signature->parameter_count; p++) {
        const hd_parameter *parameter = &signature->parameters[p];
        for (uint32_t i = 0; i < parameter->pointer_count; i++) {
            const char *pointer;
            memcpy(&pointer, block->arguments + parameter->offset + parameter->pointer_offsets[i], sizeof pointer);
            if (pointer && !ends_a_block(pointer)) TRY(hd_needs_add_memory(needs, pointer));
        }
    }
    return add_module(needs, hd_module_image(kernel, device).serial, signature->name);
}

static hd_status check_blocks(hd_needs *needs) {
    uint64_t ended_watches = hd_blocks_ended_watches();
    if (needs->ended_watches == ended_watches) return HD_OK;
    for (const needed_block *each = needs->blocks; each; each = each->next)
        if (!hd_blocks_is_watched(each->pointer, each->watch))
            return hd_fail(HD_ERROR_ARGUMENT,
                           "the memory at %p was freed or unregistered after the work on it was recorded; keep it for "
                           "as long as the graph is launched, or record the graph again",
                           each->pointer);
    needs->ended_watches = ended_watches;
    return HD_OK;
}

hd_status hd_needs_check(hd_needs *needs) {
    for (const needed_module *each = needs->modules; each; each = each->next)
        if (!hd_module_is_loaded(each->serial) && !hd_modules_are_kept())
            return hd_fail(HD_ERROR_ARGUMENT,
                           "the library with kernel '%s' was closed after its launch was recorded; keep it open for as "
                           "long as the graph is launched, or record the graph again",
                           each->kernel);
    return check_blocks(needs);
}

void hd_needs_release(hd_needs *needs) {
    for (needed_module *each = needs->modules, *next; each; each = next) {
        next = each->next;
        free(each);
    }
    for (needed_block *each = needs->blocks, *next; each; each = next) {
        next = each->next;
        free(each);
    }
}
