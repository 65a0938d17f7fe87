// The table of live allocations.
#include "stand_in.h"

#include <stdint.h>
#include <sys/mman.h>

static LIST_HEAD(, allocation) allocations;

static size_t free_bytes(void) {
    size_t left = MEMORY_BYTES;
    for (const allocation *each = LIST_FIRST(&allocations); each; each = LIST_NEXT(each, link))
        if (each->gpu == current_gpu() && (each->kind == ON_DEVICE || each->kind == MANAGED)) left -= each->bytes;
    return left;
}

allocation *find_allocation(const void *address) {
    allocation *each = LIST_FIRST(&allocations);
    while (each && (uintptr_t)address - (uintptr_t)each->start >= each->bytes) each = LIST_NEXT(each, link);
    return each;
}

static int track(void *start, void *contents, size_t bytes, allocation_kind kind) {
    allocation *kept = malloc(sizeof *kept);
    *kept = (allocation){.start = start, .contents = contents, .bytes = bytes, .kind = kind, .gpu = current_gpu()};
    LIST_INSERT_HEAD(&allocations, kept, link);
    return 0;
}

static int allocate(void **memory, size_t bytes, allocation_kind kind) {
    void *contents;
    if (!bytes) return refuse(INVALID_VALUE);
    if (bytes > free_bytes() || posix_memalign(&contents, 256, bytes)) return refuse(HD_TWIN_OUT_OF_MEMORY);
    LOG("allocate %zu bytes\n", bytes);
    bool is_hidden = kind == ON_DEVICE && hides_device_memory;
    *memory = is_hidden ? mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) : contents;
    if (*memory == MAP_FAILED) abort();
    return track(*memory, contents, bytes, kind);
}

static int release(void *memory, allocation_kind kind, allocation_kind other_kind) {
    allocation *found = find_allocation(memory);
    if (!found || found->start != memory || (found->kind != kind && found->kind != other_kind)) abort();
    finish_work();
    LIST_REMOVE(found, link);
    if (found->start != found->contents) munmap(found->start, found->bytes);
    if (kind != REGISTERED) free(found->contents);
    free(found);
    return 0;
}

int twin_get_free_memory(size_t *left, size_t *total) {
    ENTER_GPU();
    *left = free_bytes();
    *total = MEMORY_BYTES;
    return 0;
}

int twin_allocate(void **memory, size_t bytes) {
    ENTER_GPU();
    return allocate(memory, bytes, ON_DEVICE);
}

int twin_allocate_managed(void **memory, size_t bytes, unsigned flags) {
    ENTER_GPU();
    // A real GPU would thrash, or fault on the host's access.
    if (bytes > free_bytes() || !migrates_memory(current_gpu())) abort();
    return flags == HD_TWIN_ATTACH_GLOBAL ? allocate(memory, bytes, MANAGED) : refuse(INVALID_VALUE);
}

int twin_allocate_host(void **memory, size_t bytes, unsigned flags) {
    ENTER_GPU();
    return flags < 8 ? allocate(memory, bytes, PINNED) : refuse(INVALID_VALUE);
}

int twin_pin(void *memory, size_t bytes, unsigned flags) {
    ENTER_GPU();
    return flags < 16 && !find_allocation(memory) ? track(memory, memory, bytes, REGISTERED) : refuse(INVALID_VALUE);
}

int twin_release(void *memory) {
    ENTER_GPU();
    return release(memory, ON_DEVICE, MANAGED);
}

int twin_release_host(void *memory) {
    ENTER_GPU();
    return release(memory, PINNED, PINNED);
}

int twin_unpin(void *memory) {
    ENTER_GPU();
    return release(memory, REGISTERED, REGISTERED);
}
