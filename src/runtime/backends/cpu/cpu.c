// The CPU back end. A launch or copy runs on the calling thread and the workers, and is done when the call returns.
#include "runtime/arithmetic.h"
#include "runtime/backend.h"
#include "runtime/backends/cpu/bands.h"
#include "runtime/backends/cpu/groups.h"
#include "runtime/backends/cpu/processor.h"
#include "runtime/backends/cpu/threads.h"
#include "runtime/backends/cpu/topology.h"
#include "runtime/ranks.h"
#include "runtime/sanitizer.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    ALIGNMENT = 256,
    PAGE = 4096,
    HUGE_PAGE = 2 << 20,
    COLOURS = 16,
    COLOUR_STEP = 5 * PAGE + 3 * ALIGNMENT,

    THREAD_COST = 32768, // instructions that outweigh handing work to another thread
    THREAD_COPY_BYTES = 256 << 10,
    PACK_ITEMS = 16, // that the compiler runs in lockstep
    ITEM_GRAIN = 64, // keeps threads off each other's cache lines, and vectors whole
    SMALLEST_CACHE = 4 << 20,
};

static cpu_set_t allowed, nodes[HD_MAX_NODES];
static unsigned node_count, local_ranks, sharing_ranks;

// The launcher may have bound each rank to some of its own processors. A script may stand between the two.
static void count_ranks(void) {
    hd_local_rank rank = hd_read_local_rank();
    cpu_set_t launchers;
    int launcher = rank.count > 1 && !rank.processors ? hd_ancestor_without("", getpid(), rank.variable) : 0;
    if (launcher && sched_getaffinity(launcher, sizeof launchers, &launchers) == 0)
        rank.processors = (unsigned)CPU_COUNT(&launchers);
    local_ranks = rank.count;
    sharing_ranks = hd_ranks_sharing(rank.count, (unsigned)CPU_COUNT(&allowed), rank.processors);
}

static hd_status choose_threads(unsigned *threads) {
    const char *text = getenv("HEDDLE_NUM_THREADS");
    char word[32];
    bool fits = hd_normalize_word(text ? text : "", word, sizeof word);
    if (*word) {
        if (fits && hd_parse_count(word, HD_MAX_THREADS, threads) && *threads) return HD_OK;
        return hd_fail(HD_ERROR_ARGUMENT,
                       "HEDDLE_NUM_THREADS is \"%.100s\"; set it to a number from 1 to %d, or unset it", text,
                       HD_MAX_THREADS);
    }
    unsigned quota = hd_cgroup_processors("");
    *threads = (unsigned)hd_max(
        1, hd_min((unsigned)CPU_COUNT(&allowed) / sharing_ranks, quota ? quota / local_ranks : HD_MAX_THREADS));
    return HD_OK;
}

static hd_status choose_level(unsigned *level) {
    *level = hd_processor_level();
    const char *text = getenv("HEDDLE_CPU_ARCH");
    char word[32];
    hd_normalize_word(text ? text : "", word, sizeof word);
    if (!*word) return HD_OK;
    const hd_architecture *wanted = hd_architecture_find(HD_FAMILY_CPU, word);
    if (!wanted || wanted->level > *level)
        return hd_fail(HD_ERROR_ARGUMENT, "HEDDLE_CPU_ARCH is \"%.100s\"; on this CPU use %s2 to %s%u, or unset it",
                       text, HD_PROCESSOR_LEVEL_PREFIX, HD_PROCESSOR_LEVEL_PREFIX, *level);
    *level = wanted->level;
    return HD_OK;
}

static hd_status discover(hd_device_list *list) {
    // The main thread's mask: the caller may be a thread that its program has pinned.
    if (sched_getaffinity(getpid(), sizeof allowed, &allowed) != 0)
        for (long cpu = 0; cpu < sysconf(_SC_NPROCESSORS_ONLN) && cpu < CPU_SETSIZE; cpu++) CPU_SET(cpu, &allowed);
    count_ranks();

    hd_device *device = &list->devices[0];
    TRY(choose_threads(&device->info.compute_units));
    TRY(choose_level(&device->level));
    hd_processor_name(device->name, sizeof device->name);
    hd_processor_vendor(device->vendor, sizeof device->vendor);
    snprintf(device->architecture, sizeof device->architecture, HD_PROCESSOR_LEVEL_PREFIX "%u", device->level);
    device->info.memory_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    device->info.max_alloc_bytes = device->info.memory_bytes;
    device->info.max_group_size = HD_MAX_GROUP_ITEMS;
    device->info.local_memory_bytes = HD_CPU_LOCAL_BYTES;

    // Workers keep to a memory node, but not to a core: other processes may share these cores.
    node_count = hd_memory_nodes("", &allowed, nodes);
    hd_threads_configure(device->info.compute_units, node_count > 1 ? nodes : &allowed,
                         node_count > 1 ? node_count : 1);
    list->count = 1;
    return HD_OK;
}

static unsigned threads_for(const hd_device *device, uint64_t worthwhile) {
    return (unsigned)hd_max(1, hd_min(worthwhile, device->info.compute_units));
}

static void touch_pages(const void *memory, uint64_t begin, uint64_t end) {
    for (uint64_t offset = begin; offset < end; offset += PAGE) ((volatile char *)memory)[offset] = 0;
}

// A page lands on the node that first touches it. That should be the thread whose items will use it, and not the
// host loop that fills the array.
static void place_pages(const hd_device *device, void *memory, size_t bytes) {
    hd_threads_run(&(hd_job){touch_pages, memory, bytes, PAGE, device->info.compute_units, .is_placed = true});
}

static size_t mapping_bytes(size_t bytes) { return hd_round_up(bytes + (size_t)COLOURS * COLOUR_STEP, PAGE); }

static void *map_huge(size_t bytes) {
    size_t length = mapping_bytes(bytes);
    char *mapping = mmap(NULL, length + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) return NULL;
    size_t lead = -(uintptr_t)mapping % HUGE_PAGE;
    if (lead) munmap(mapping, lead);
    munmap(mapping + lead + length, HUGE_PAGE - lead);
    madvise(mapping + lead, length, MADV_HUGEPAGE);

    // Arrays that all start on a huge page would fight over the same cache sets. And a load waits for an earlier store
    // to the same place in another page, as a stencil's load of x - 1 would at each step.
    static atomic_uint colour;
    return mapping + lead + (size_t)(colour++ % COLOURS) * COLOUR_STEP;
}

static void *obtain(const hd_device *device, size_t bytes) {
    if (bytes >= HUGE_PAGE && !hd_is_sanitized(device)) return map_huge(bytes);
    void *block = NULL;
    errno = posix_memalign(&block, ALIGNMENT, bytes);
    return block;
}

// A system that overcommits would grant more than it has, and kill the program later.
static hd_status allocate(hd_device *device, hd_space space, size_t bytes, void **memory) {
    (void)space;
    if (bytes > device->info.max_alloc_bytes)
        return hd_fail(HD_ERROR_MEMORY, "the machine has only %zu MiB; ask for less", device->info.memory_bytes >> 20);
    void *block = obtain(device, bytes);
    if (!block)
        return hd_fail(HD_ERROR_MEMORY, "the system refused (%s; the machine has %zu MiB); free some, or ask for less",
                       strerror(errno), device->info.memory_bytes >> 20);
    if (bytes >= HUGE_PAGE && node_count > 1) place_pages(device, block, bytes);
    *memory = block;
    return HD_OK;
}

static void release(hd_device *device, hd_space space, void *memory, size_t bytes) {
    (void)space;
    if (bytes < HUGE_PAGE || hd_is_sanitized(device))
        free(memory);
    else
        munmap((char *)memory - (uintptr_t)memory % HUGE_PAGE, mapping_bytes(bytes));
}

typedef struct {
    char *to;
    const char *from;
} copy_ends;

static void copy_part(const void *context, uint64_t begin, uint64_t end) {
    const copy_ends *ends = context;
    memcpy(ends->to + begin, ends->from + begin, end - begin);
}

// One part for each thread, since memcpy picks its method by the size.
static hd_status copy(hd_device *device, void *stream, void *to, const void *from, size_t bytes) {
    (void)stream;
    unsigned threads = threads_for(device, bytes / THREAD_COPY_BYTES);
    uint64_t grain = hd_round_up(hd_divide_up(bytes, threads), PAGE);
    hd_threads_run(&(hd_job){copy_part, &(copy_ends){to, from}, bytes, grain, threads, .is_placed = false});
    return HD_OK;
}

// The wide entry writes around the cache, which saves reading each line first. That is a loss for data that fits.
static bool outgrows_cache(uint64_t items, uint32_t item_bytes) {
    if (items <= SMALLEST_CACHE / item_bytes) return false;
    static _Atomic size_t cache_bytes;
    if (!cache_bytes) cache_bytes = hd_max(hd_cache_bytes("", &allowed) / sharing_ranks, SMALLEST_CACHE);
    return items > cache_bytes / item_bytes;
}

typedef struct {
    hd_native_entry *entry;
    const hd_launch_block *block;
} kernel_call;

static void run_items(const void *context, uint64_t begin, uint64_t end) {
    const kernel_call *call = context;
    while (begin < end) {
        hd_item_run run = hd_run_in_bands(call->block->size, begin, end);
        call->entry(call->block, run.begin, run.end, NULL);
        begin += run.end - run.begin;
    }
}

// An item that loops has no cost. It may take any time, so even two of them are shared out.
static unsigned threads_for_work(const hd_device *device, uint64_t count, uint64_t cost_of_each) {
    return threads_for(device, cost_of_each ? count / hd_divide_up(THREAD_COST, cost_of_each) : count);
}

static hd_status launch(hd_device *device, void *stream, const hd_function *function, hd_launch_block *block) {
    (void)stream;
    const hd_kernel_traits *traits = function->traits;
    uint64_t items = hd_item_count(block);
    if (hd_uses_groups(function)) return hd_run_groups(function, block, threads_for(device, items));
    bool streams = function->entries[HD_ENTRY_WIDE].native && outgrows_cache(items, traits->item_bytes);
    kernel_call call = {function->entries[streams ? HD_ENTRY_WIDE : HD_ENTRY_PLAIN].native, block};
    unsigned threads = threads_for_work(device, items, traits->item_cost);
    uint64_t fourth = items / threads / 4, grain = fourth >= ITEM_GRAIN ? ITEM_GRAIN : PACK_ITEMS;
    if (fourth < PACK_ITEMS) grain = 1;
    hd_threads_run(&(hd_job){run_items, &call, items, grain, threads, .is_placed = false});
    return HD_OK;
}

const hd_backend hd_cpu_backend = {
    .family = HD_FAMILY_CPU,
    .device_types = HD_TYPE_CPU,
    .discover = discover,
    .recover_from_fork = hd_threads_after_fork,
    .allocate = allocate,
    .release = release,
    .copy = copy,
    .launch = launch,
};
