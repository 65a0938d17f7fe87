#include "runtime/backends/cpu/groups.h"

#include "runtime/arithmetic.h"
#include "runtime/backends/cpu/threads.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    hd_native_entry *entry;
    const hd_launch_block *block;
    size_t spare_bytes;

    atomic_bool has_failed;
    hd_workspace failure; // of the first thread that failed
} group_launch;

// Exactly that size, so that a sanitizer sees an overrun.
static bool reserve(char **memory, size_t bytes) {
    return !bytes || posix_memalign((void **)memory, HD_LOCAL_ALIGNMENT, bytes) == 0;
}

static void run_part(const void *context, uint64_t begin, uint64_t end) {
    group_launch *launch = (group_launch *)context;
    if (atomic_load_explicit(&launch->has_failed, memory_order_relaxed)) return;
    hd_workspace space = {0};
    bool has_memory =
        reserve(&space.local_memory, launch->block->local_bytes) && reserve(&space.spare, launch->spare_bytes);
    if (has_memory) launch->entry(launch->block, begin, end, &space);
    free(space.local_memory);
    free(space.spare);
    if ((!has_memory || space.missed_barrier) && !atomic_exchange(&launch->has_failed, true)) launch->failure = space;
}

hd_status hd_run_groups(const hd_function *function, const hd_launch_block *block, unsigned threads) {
    const hd_kernel_traits *traits = function->traits;
    bool is_wide = function->entries[HD_ENTRY_WIDE].native && block->group[0] % traits->wide_items == 0;
    group_launch launch = {function->entries[is_wide ? HD_ENTRY_WIDE : HD_ENTRY_PLAIN].native, block,
                           .spare_bytes = traits->spare_bytes + traits->spare_item_bytes * hd_group_items(block)};
    hd_threads_run(&(hd_job){run_part, &launch, hd_item_count(block), 1, threads, .is_placed = false});
    if (!launch.has_failed) return HD_OK;

    const hd_workspace *failure = &launch.failure;
    if (!failure->missed_barrier)
        return hd_fail(HD_ERROR_MEMORY,
                       "the system refused the %zu bytes that a group's variables take; use smaller groups",
                       launch.spare_bytes + block->local_bytes);
    return hd_fail(HD_ERROR_KERNEL,
                   "%s: only some items of group (%" PRIu64 ", %" PRIu64 ", %" PRIu64
                   ") reached this barrier or collective; "
                   "have all reach it, and put only their work under the condition",
                   failure->missed_barrier, failure->group[0], failure->group[1], failure->group[2]);
}
