// Plans the chunks and the tree that compiler/targets/reductions/ builds code for. The plan follows from the range, the
// kernel and the kind of device, and not from the CPU's threads, so a result has the same bits on every run.
#include "runtime/reduction.h"

#include "runtime/arithmetic.h"
#include "runtime/copy.h"
#include "runtime/shape.h"

#include <string.h>

// The upper limits keep each accumulator's run of additions short, which keeps a float sum accurate.
enum {
    CPU_CHUNKS = 512,
    LIGHT_CHUNK_FACTOR = 4, // fewer where each would be so light that handing it in counts
    MOST_CPU_CHUNK = 1 << 16,
    GROUPS_FOR_EACH_UNIT = 8,
    HEAVY_GROUPS_FOR_EACH_UNIT = 24, // fewer of those fit at once, and their last wave must be short
    MOST_THREAD_PACKS = 64,

    LEAST_FAN_IN = 64,
    CHILDREN_FOR_EACH_ITEM = 32,
    LONG_RECORD = 256, // of which an item takes only one child

    RESULT_ALIGNMENT = 16,
    LEAST_COUNTER_BYTES = 4096,
};

static hd_status size_chunks(hd_device *device, const hd_function *function, hd_reduction_plan *plan,
                             hd_launch_block *block) {
    uint64_t least = function->traits->least_chunk;
    if (!hd_uses_groups(function)) {
        uint64_t share = hd_power_of_two_from(plan->count / CPU_CHUNKS);
        uint64_t worthwhile = hd_max(hd_min(share, least) * LIGHT_CHUNK_FACTOR, least);
        plan->chunk = hd_min(hd_max(share, worthwhile), MOST_CPU_CHUNK);
        return HD_OK;
    }
    size_t threads;
    TRY(hd_size_chunk_group(device, function, &threads));
    bool is_heavy = least == 1 && function->traits->record_bytes < LONG_RECORD;
    uint64_t groups =
        (uint64_t)device->info.compute_units * (is_heavy ? HEAVY_GROUPS_FOR_EACH_UNIT : GROUPS_FOR_EACH_UNIT);
    uint64_t share = hd_divide_up(plan->count, threads * groups);
    plan->chunk = threads * hd_round_up(hd_min(hd_max(share, 1), MOST_THREAD_PACKS), least);
    block->group[0] = (uint16_t)threads;
    block->group[1] = block->group[2] = 1;
    block->local_bytes = 0;
    return HD_OK;
}

// Leaves the chunks or groups to run in the block's size. An empty range has one, which stores the identities.
static hd_status plan_leaves(hd_device *device, const hd_function *function, hd_reduction_plan *plan,
                             hd_launch_block *block) {
    plan->count = hd_item_count(block);
    if (!plan->count) block->size[0] = block->size[1] = block->size[2] = 1;
    memcpy(plan->size, block->size, sizeof plan->size);
    if (!hd_is_chunked(function)) return HD_OK;
    if (plan->count)
        plan->count = hd_divide_up(block->size[0], function->traits->pack_items) * block->size[1] * block->size[2];
    TRY(size_chunks(device, function, plan, block));
    block->size[0] = hd_max(hd_divide_up(plan->count, plan->chunk), 1);
    block->size[1] = block->size[2] = 1;
    return HD_OK;
}

typedef struct {
    uint64_t records, counters;
} tree_size;

static tree_size plan_tree(const hd_function *function, hd_reduction_plan *plan, const hd_launch_block *block) {
    uint64_t children = hd_uses_groups(function) ? hd_group_items(block) : 1;
    if (function->traits->record_bytes < LONG_RECORD) children *= CHILDREN_FOR_EACH_ITEM;
    uint64_t fan_in = hd_max(hd_power_of_two_from(children), LEAST_FAN_IN);
    plan->fan_in_shift = (uint64_t)__builtin_ctzll(fan_in);
    tree_size size = {0};
    for (uint64_t nodes = hd_item_count(block); nodes > 1;) {
        size.records += nodes;
        nodes = hd_divide_up(nodes, fan_in);
        size.counters += nodes;
    }
    return size;
}

typedef hd_status copier(hd_queue *queue, void *to, const void *from, size_t bytes);

static hd_status clear(hd_queue *queue, void *memory, size_t bytes, copier *copy) {
    static char zeros[1 << 16]; // not const, which would put it into the file
    for (size_t done = 0; done < bytes; done += sizeof zeros)
        TRY(copy(queue, (char *)memory + done, zeros, hd_min(bytes - done, sizeof zeros)));
    return HD_OK;
}

// A group that stops at an assertion, or on the CPU at a missed barrier, would leave its counters unfinished.
static bool may_leave_counters(const hd_device *device, const hd_function *function) {
    return !hd_is_chunked(function) && (function->traits->uses & HD_USES_MESSAGES || !device->info.is_gpu);
}

static hd_status reserve_counters(hd_queue *queue, size_t bytes, hd_reduction_plan *plan) {
    bytes = hd_power_of_two_from(hd_max(bytes, LEAST_COUNTER_BYTES));
    bool is_new;
    TRY(hd_scratch_reserve(queue, HD_SCRATCH_COUNTERS, bytes, (void **)&plan->counters, &is_new));
    // Kernels leave them at zero, so a graph need not clear them at each replay.
    return is_new ? clear(queue, plan->counters, bytes, hd_copy_unrecorded) : HD_OK;
}

// `staged` gets room for a record of results.
static hd_status reserve_tree(hd_queue *queue, const hd_signature *signature, const hd_function *function,
                              tree_size size, hd_reduction_plan *plan, char **staged) {
    size_t record_bytes = function->traits->record_bytes;
    if (size.records > PTRDIFF_MAX / 4 / record_bytes)
        return hd_fail(HD_ERROR_MEMORY, "no machine has the scratch memory for so many items; use a smaller range");
    size_t staged_bytes =
        hd_round_up(record_bytes, RESULT_ALIGNMENT) + (size_t)signature->parameter_count * RESULT_ALIGNMENT;
    size_t counter_bytes = size.counters * sizeof *plan->counters, tree_bytes = size.records * record_bytes;
    bool has_own_counters = may_leave_counters(queue->device, function), is_new;
    TRY(hd_scratch_reserve(queue, HD_SCRATCH_REDUCTION,
                           staged_bytes + tree_bytes + (has_own_counters ? counter_bytes : 0), (void **)staged,
                           &is_new));
    plan->records = *staged + staged_bytes;
    if (!has_own_counters) return counter_bytes ? reserve_counters(queue, counter_bytes, plan) : HD_OK;
    plan->counters = (uint32_t *)((char *)plan->records + tree_bytes);
    return clear(queue, plan->counters, counter_bytes, hd_copy);
}

static char *result_of(const hd_parameter *parameter, const unsigned char *arguments) {
    char *result;
    memcpy(&result, arguments + parameter->offset, sizeof result);
    return result;
}

static hd_status check_result(const hd_parameter *parameter, const char *result, const hd_block *place) {
    const char *name = parameter->name;
    if (!result) return hd_fail(HD_ERROR_ARGUMENT, "the result of '%s' is NULL; pass a place for it", name);
    if (!place->address) return HD_OK;
    if (place->state == HD_BLOCK_FREED)
        return hd_fail(HD_ERROR_ARGUMENT, "the result of '%s' is in memory that was freed; launch before hd_free",
                       name);
    size_t offset = (size_t)(result - place->address);
    if (offset + parameter->result_bytes > place->bytes)
        return hd_fail(HD_ERROR_ARGUMENT,
                       "the result of '%s' takes %u bytes from byte %zu of a block of %zu; allocate more", name,
                       parameter->result_bytes, offset, place->bytes);
    return HD_OK;
}

static hd_status check_apart(const hd_parameter *first, const hd_parameter *last, const unsigned char *arguments) {
    uintptr_t start = (uintptr_t)result_of(last, arguments);
    for (const hd_parameter *other = first; other < last; other++) {
        uintptr_t other_start = other->result_bytes ? (uintptr_t)result_of(other, arguments) : 0;
        if (other_start < start + last->result_bytes && start < other_start + other->result_bytes)
            return hd_fail(HD_ERROR_ARGUMENT, "the results of '%s' and '%s' overlap; give each a place of its own",
                           other->name, last->name);
    }
    return HD_OK;
}

static bool reaches(const hd_device *device, const hd_block *place) {
    if (hd_has_streams(device) && !hd_is_known_to(place, device)) return false;
    return place->space != HD_DEVICE || place->device == device;
}

// A result that the kernel cannot reach goes to the scratch memory first. `given` keeps the arguments as they were.
static hd_status aim_results(const hd_device *device, const hd_signature *signature, const unsigned char *given,
                             unsigned char *arguments, char *staged) {
    for (const hd_parameter *each = signature->parameters; each < signature->parameters + signature->parameter_count;
         each++) {
        if (!each->result_bytes) continue;
        hd_block place = hd_locate(result_of(each, given));
        TRY(check_result(each, result_of(each, given), &place));
        TRY(check_apart(signature->parameters, each, given));
        if (reaches(device, &place)) continue;
        memcpy(arguments + each->offset, &staged, sizeof staged);
        staged += hd_round_up(each->result_bytes, RESULT_ALIGNMENT);
    }
    return HD_OK;
}

static hd_status deliver_results(hd_queue *queue, const hd_signature *signature, const unsigned char *given,
                                 const unsigned char *arguments) {
    for (const hd_parameter *each = signature->parameters; each < signature->parameters + signature->parameter_count;
         each++)
        if (each->result_bytes && result_of(each, given) != result_of(each, arguments))
            TRY(hd_copy(queue, result_of(each, given), result_of(each, arguments), each->result_bytes));
    return HD_OK;
}

hd_status hd_launch_reduction(hd_queue *queue, const hd_kernel_record *kernel, const hd_signature *signature,
                              const hd_function *function, hd_launch_block *block) {
    hd_reduction_plan plan = {0};
    char *staged = NULL;
    TRY(plan_leaves(queue->device, function, &plan, block));
    TRY(reserve_tree(queue, signature, function, plan_tree(function, &plan, block), &plan, &staged));

    unsigned char given[HD_MAX_ARGUMENT_BYTES];
    size_t plan_offset = signature->argument_bytes - sizeof plan;
    memcpy(given, block->arguments, plan_offset);
    memcpy(block->arguments + plan_offset, &plan, sizeof plan);
    TRY(aim_results(queue->device, signature, given, block->arguments, staged));
    TRY(hd_queue_launch(queue, kernel, function, block));
    return deliver_results(queue, signature, given, block->arguments);
}
