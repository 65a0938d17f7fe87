#include "radix.h"

enum { CHUNKS_OF_UNIT = 8, TICKET_ROWS = 1 };

// A chunk's counts have 32 bits.
#define MOST_CHUNK_KEYS ((size_t)1 << 31)

static const radix_kernels *const kernels[] = {
    [1] = &hd_radix_8, [2] = &hd_radix_16, [4] = &hd_radix_32, [8] = &hd_radix_64};

static size_t chunk_keys(const hd_device_info *device, size_t count) {
    size_t share = hd_divide_up(count, (size_t)CHUNKS_OF_UNIT * device->compute_units);
    return hd_min(hd_round_up(share, CHUNK_TILE), MOST_CHUNK_KEYS);
}

static size_t count_chunks(const hd_device_info *device, size_t count) {
    return hd_divide_up(count, chunk_keys(device, count));
}

static hd_shape in_groups(size_t groups, size_t items) { return hd_grid(hd_range(groups), hd_range(items)); }

static radix_pass first_pass(hd_queue *queue, const sort_job *job) {
    return (radix_pass){job->home, job->spare,       job->count,
                        job->kind, job->value_bytes, .chunk_keys = chunk_keys(hd_queue_device(queue), job->count)};
}

static void advance(radix_pass *pass) {
    sort_arrays sorted = pass->to;
    pass->to = pass->from, pass->from = sorted;
    pass->byte++;
}

// An odd number of passes ends in the spare arrays.
static hd_status come_home(hd_queue *queue, const sort_job *job) {
    if (job->key_bytes % 2 == 0) return HD_OK;
    TRY(hd_copy(queue, job->home.keys, job->spare.keys, job->count * job->key_bytes));
    return job->value_bytes ? hd_copy(queue, job->home.values, job->spare.values, job->count * job->value_bytes)
                            : HD_OK;
}

HD_KERNEL static void hd_radix_clear(uint64_t *words) { words[hd_global_id(0)] = 0; }

static size_t count_sweep_tiles(const sort_job *job, size_t group) {
    return hd_divide_up(job->count, group * SWEEP_KEYS(group, job->key_bytes, job->value_bytes));
}

// Rows of totals, of tickets, of what the first tiles may read before their own, and of statuses.
static size_t sweep_table_words(const sort_job *job, size_t group) {
    return (job->key_bytes + TICKET_ROWS + LOOK_BACK_TILES + count_sweep_tiles(job, group)) * DIGITS;
}

static size_t sweep_table_bytes(const hd_device_info *device, const sort_job *job) {
    (void)device;
    return sweep_table_words(job, SMALL_SWEEP_GROUP) * sizeof(uint64_t);
}

// Which group the kernel was built for depends on the image that the device took.
static hd_status find_group(hd_queue *queue, radix_kernel *sweep, size_t *group) {
    hd_status status = hd_kernel_query(queue, sweep, HD_QUERY_MAX_GROUP_SIZE, group);
    return status == HD_OK ? HD_OK : hd_library_refuse_(queue, status, "%s", hd_last_error());
}

static hd_status run_sweeps(hd_queue *queue, const sort_job *job, void *tables) {
    const hd_device_info *device = hd_queue_device(queue);
    const radix_kernels *of_width = kernels[job->key_bytes];
    radix_kernel *sweep = of_width->sweep[job->value_bytes / 4];
    size_t group;
    TRY(find_group(queue, sweep, &group));
    uint64_t (*rows)[DIGITS] = tables;
    radix_pass pass = first_pass(queue, job);
    pass.totals = rows[0];
    pass.ticket = (unsigned *)rows[job->key_bytes];
    pass.statuses = rows[job->key_bytes + TICKET_ROWS + LOOK_BACK_TILES];

    TRY(hd_launch(queue, hd_range(sweep_table_words(job, group)), hd_radix_clear, tables));
    TRY(hd_launch(queue, in_groups(count_chunks(device, job->count), CHUNK_GROUP), of_width->count, pass));
    for (; pass.byte < job->key_bytes; advance(&pass), pass.totals += DIGITS, pass.ticket++)
        TRY(hd_launch(queue, in_groups(count_sweep_tiles(job, group), group), sweep, pass));
    return come_home(queue, job);
}

const sort_method hd_sort_by_sweeps = {sweep_table_bytes, run_sweeps};

// A group for each digit.
HD_KERNEL HD_GROUP_LIMIT(CHUNK_GROUP) static void hd_radix_sum_chunks(radix_pass pass, size_t chunks) {
#if HD_ARCH_AMD_GPU || HD_ARCH_SPIRV
    uint64_t *column = pass.before_chunks + hd_group_id(0), sum = 0;
    size_t share = hd_divide_up(chunks, CHUNK_GROUP), first = hd_local_id(0) * share,
           end = hd_min(first + share, chunks);
    for (size_t chunk = first; chunk < end; chunk++) sum += column[chunk * DIGITS];
    sum = hd_group_exclusive_sum(sum);
    for (size_t chunk = first; chunk < end; chunk++) {
        uint64_t count = column[chunk * DIGITS];
        column[chunk * DIGITS] = sum;
        sum += count;
    }
    if (hd_local_id(0) == CHUNK_GROUP - 1) pass.totals[hd_group_id(0)] = sum;
#endif
    (void)pass, (void)chunks;
}

static size_t chunk_table_bytes(const hd_device_info *device, const sort_job *job) {
    return (1 + count_chunks(device, job->count)) * DIGITS * sizeof(uint64_t);
}

static hd_status run_chunks(hd_queue *queue, const sort_job *job, void *tables) {
    const radix_kernels *of_width = kernels[job->key_bytes];
    size_t chunks = count_chunks(hd_queue_device(queue), job->count);
    radix_pass pass = first_pass(queue, job);
    pass.totals = tables;
    pass.before_chunks = pass.totals + DIGITS;

    for (; pass.byte < job->key_bytes; advance(&pass)) {
        TRY(hd_launch(queue, in_groups(chunks, CHUNK_GROUP), of_width->count, pass));
        TRY(hd_launch(queue, in_groups(DIGITS, CHUNK_GROUP), hd_radix_sum_chunks, pass, chunks));
        TRY(hd_launch(queue, in_groups(chunks, CHUNK_GROUP), of_width->move_chunks, pass));
    }
    return come_home(queue, job);
}

const sort_method hd_sort_by_chunks = {chunk_table_bytes, run_chunks};
