#include "algorithm/library.h"
#include "algorithm/words.h"
#include "job.h"

#include <string.h>

enum { SCRATCH_ALIGNMENT = 256 };

// Keeps sums of the arrays' sizes from overflowing.
#define MOST_KEYS (SIZE_MAX / 128)

static key_kind kind_of_keys(hd_element_ type) {
    uint64_t sign = (uint64_t)1 << (8 * hd_element_bytes(type) - 1);
    switch (type) {
    case HD_F16_: return (key_kind){sign, 0x7c00};
    case HD_F32_: return (key_kind){sign, 0x7f800000};
    case HD_F64_: return (key_kind){sign, 0x7ff0000000000000};
    default: return (key_kind){hd_kind_of(type) == HD_KIND_SIGNED ? sign : 0, 0};
    }
}

static const sort_method *choose_method(const hd_device_info *device, size_t count) {
    if (strcmp(device->backend, "cpu") == 0) return &hd_sort_by_buckets;
    if (count <= ONE_GROUP_KEYS) return &hd_sort_in_one_group;
    return strcmp(device->backend, "cuda") == 0 ? &hd_sort_by_sweeps : &hd_sort_by_chunks;
}

// Values that no method takes stay where they are while the keys are sorted with their indices, and are then gathered.

static uint64_t index_at(const void *indices, unsigned index_bytes, size_t i) {
    return index_bytes == sizeof(uint32_t) ? ((const uint32_t *)indices)[i] : ((const uint64_t *)indices)[i];
}

HD_KERNEL static void hd_sort_number_32(void *indices) { ((uint32_t *)indices)[hd_global_id(0)] = hd_global_id(0); }
HD_KERNEL static void hd_sort_number_64(void *indices) { ((uint64_t *)indices)[hd_global_id(0)] = hd_global_id(0); }

#define GATHER(bits)                                                                                               \
    HD_KERNEL static void hd_sort_gather_##bits(void *to, const void *from, const void *indices, unsigned bytes) { \
        size_t word = hd_global_id(0), words = hd_global_size(0), i = hd_global_id(1);                             \
        ((uint##bits##_t *)to)[i * words + word] =                                                                 \
            ((const uint##bits##_t *)from)[index_at(indices, bytes, i) * words + word];                            \
    }
GATHER(8)
GATHER(16)
GATHER(32)
GATHER(64)

static hd_status gather_values(hd_queue *queue, const sort_job *job, void *values, size_t value_bytes, void *copy) {
    static void (*const kernels[])(void *, const void *, const void *, unsigned) = {
        [1] = hd_sort_gather_8, [2] = hd_sort_gather_16, [4] = hd_sort_gather_32, [8] = hd_sort_gather_64};
    unsigned word_bytes = hd_word_bytes((uintptr_t)values | value_bytes);
    TRY(hd_copy(queue, copy, values, job->count * value_bytes));
    return hd_launch(queue, hd_range(value_bytes / word_bytes, job->count), kernels[word_bytes], values, copy,
                     job->home.values, job->value_bytes);
}

static size_t room_for(size_t count, size_t item_bytes) { return hd_round_up(count * item_bytes, SCRATCH_ALIGNMENT); }

static size_t spare_bytes(hd_queue *queue, const sort_job *job) {
    const sort_method *method = choose_method(hd_queue_device(queue), job->count);
    if (!method->table_bytes) return 0;
    return room_for(job->count, job->key_bytes) + room_for(job->count, job->value_bytes) +
           method->table_bytes(hd_queue_device(queue), job);
}

// `spare` holds the spare arrays, and then the tables. It is NULL where the method needs neither.
static hd_status run_method(hd_queue *queue, sort_job job, char *spare) {
    const sort_method *method = choose_method(hd_queue_device(queue), job.count);
    if (!spare) return method->run(queue, &job, NULL);
    char *values = spare + room_for(job.count, job.key_bytes);
    job.spare = (sort_arrays){spare, values};
    return method->run(queue, &job, values + room_for(job.count, job.value_bytes));
}

static hd_status sort_directly(hd_queue *queue, sort_job job) {
    size_t bytes = spare_bytes(queue, &job);
    void *spare = NULL;
    if (bytes) TRY(hd_library_scratch_(queue, bytes, &spare));
    return run_method(queue, job, spare);
}

// Scratch holds the indices, and then what their sort needs. A copy of the values later replaces that.
static hd_status sort_by_indices(hd_queue *queue, sort_job job, void *values, size_t value_bytes) {
    job.value_bytes = job.count <= UINT32_MAX ? sizeof(uint32_t) : sizeof(uint64_t);
    size_t index_room = room_for(job.count, job.value_bytes), rest = spare_bytes(queue, &job);
    TRY(hd_library_scratch_(queue, index_room + hd_max(rest, job.count * value_bytes), &job.home.values));
    char *spare = (char *)job.home.values + index_room;
    TRY(hd_launch(queue, hd_range(job.count), job.value_bytes == 4 ? hd_sort_number_32 : hd_sort_number_64,
                  job.home.values));
    TRY(run_method(queue, job, rest ? spare : NULL));
    return gather_values(queue, &job, values, value_bytes, spare);
}

static bool moves_with_keys(const void *values, size_t bytes) {
    return !bytes || ((bytes == 4 || bytes == 8) && (uintptr_t)values % bytes == 0);
}

static hd_status sort(hd_queue *queue, void *keys, hd_element_ key_type, void *values, size_t value_bytes,
                      size_t count) {
    hd_items of_keys = hd_items_of("keys", keys, count, key_type),
             of_values = {"values", values, count, value_bytes, 0};
    TRY(hd_check_element(queue, key_type));
    TRY(hd_check_array(queue, of_keys));
    TRY(hd_check_array(queue, of_values));
    TRY(hd_check_apart(queue, of_keys, of_values));
    if (count < 2) return HD_OK;
    if (count > MOST_KEYS)
        return hd_library_refuse_(queue, HD_ERROR_MEMORY, "no memory holds the scratch for %zu keys; check the count",
                                  count);
    sort_job job = {{keys, values}, .count = count, kind_of_keys(key_type), hd_element_bytes(key_type), value_bytes};
    return moves_with_keys(values, value_bytes) ? sort_directly(queue, job)
                                                : sort_by_indices(queue, job, values, value_bytes);
}

hd_status hd_sort_(hd_queue *queue, void *keys, hd_element_ key_type, size_t n) {
    TRY(hd_library_begin_(queue, "hd_sort", HD_ARGUMENTS(queue, keys, n)));
    sort(queue, keys, key_type, NULL, 0, n);
    return hd_library_end_(queue);
}

hd_status hd_sort_by_key_(hd_queue *queue, void *keys, hd_element_ key_type, void *values, size_t value_bytes,
                          size_t n) {
    TRY(hd_library_begin_(queue, "hd_sort_by_key", HD_ARGUMENTS(queue, keys, values, value_bytes, n)));
    sort(queue, keys, key_type, values, value_bytes, n);
    return hd_library_end_(queue);
}

static hd_status sort_rows(hd_queue *queue, sort_job job, size_t rows) {
    size_t items = hd_min(rows, hd_queue_device(queue)->compute_units),
           key_room = room_for(items * job.count, job.key_bytes);
    TRY(hd_library_scratch_(queue, key_room + room_for(items * job.count, job.value_bytes), &job.spare.keys));
    job.spare.values = (char *)job.spare.keys + key_room;
    return hd_sort_rows_serially(queue, &job, rows, items);
}

hd_status hd_library_sort_rows_(hd_queue *queue, void *keys, hd_element_ key_type, int64_t *values, size_t rows,
                                size_t length) {
    TRY(hd_library_begin_(queue, "hd_array_sort", HD_ARGUMENTS(queue, keys, rows, length)));
    sort_rows(queue,
              (sort_job){{keys, values},
                         .count = length,
                         kind_of_keys(key_type),
                         hd_element_bytes(key_type),
                         values ? sizeof *values : 0},
              rows);
    return hd_library_end_(queue);
}
