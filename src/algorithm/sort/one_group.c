// Few keys, in one launch: a bitonic network in local memory. It is stable since equal keys go by their indices.
#include "job.h"

enum { GROUP = 256 };

#define EACH_OWN(i, end) _Pragma("nounroll") for (unsigned i = (unsigned)hd_local_id(0); i < (end); i += GROUP)

INLINE uint64_t load(const void *array, unsigned bytes, unsigned i) {
    switch (bytes) {
    case 1: return ((const uint8_t *)array)[i];
    case 2: return ((const uint16_t *)array)[i];
    case 4: return ((const uint32_t *)array)[i];
    default: return ((const uint64_t *)array)[i];
    }
}

INLINE void store(void *array, unsigned bytes, unsigned i, uint64_t word) {
    switch (bytes) {
    case 1: ((uint8_t *)array)[i] = (uint8_t)word; break;
    case 2: ((uint16_t *)array)[i] = (uint16_t)word; break;
    case 4: ((uint32_t *)array)[i] = (uint32_t)word; break;
    default: ((uint64_t *)array)[i] = word;
    }
}

// Every pair is put in ascending order, so one that reaches past the end is in order already.
INLINE void order_pairs(uint64_t *ordinals, uint16_t *indices, unsigned count, unsigned half, unsigned partner_bits) {
    EACH_OWN (pair, count) {
        unsigned low = pair + (pair & -half), high = low ^ partner_bits;
        if (low >= count) break;
        if (high >= count) continue;
        uint64_t a = ordinals[low], b = ordinals[high];
        uint16_t a_index = indices[low], b_index = indices[high];
        if (a < b || (a == b && a_index < b_index)) continue;
        ordinals[low] = b, ordinals[high] = a;
        indices[low] = b_index, indices[high] = a_index;
    }
    hd_barrier();
}

INLINE void permute(void *array, unsigned bytes, unsigned count, const uint16_t *indices, uint64_t *held) {
    EACH_OWN (i, count) held[i] = load(array, bytes, indices[i]);
    hd_barrier();
    EACH_OWN (i, count) store(array, bytes, i, held[i]);
}

HD_KERNEL HD_GROUP_LIMIT(GROUP) static void hd_sort_few(sort_job job) {
    if (ON_CPU) return;
    HD_LOCAL uint64_t words[ONE_GROUP_KEYS];
    HD_LOCAL uint16_t indices[ONE_GROUP_KEYS];
    unsigned count = (unsigned)job.count, widening = 64 - 8 * job.key_bytes;
    key_kind kind = {job.kind.sign << widening, job.kind.infinity << widening};
    EACH_OWN (i, count) {
        words[i] = ordinal_64(load(job.home.keys, job.key_bytes, i) << widening, kind);
        indices[i] = (uint16_t)i;
    }
    hd_barrier();
    for (unsigned sorted = 1; sorted < count; sorted *= 2)
        for (unsigned half = sorted; half; half /= 2)
            order_pairs(words, indices, count, half, half == sorted ? 2 * half - 1 : half);
    permute(job.home.keys, job.key_bytes, count, indices, words);
    permute(job.home.values, job.value_bytes, job.value_bytes ? count : 0, indices, words);
}

static hd_status run(hd_queue *queue, const sort_job *job, void *tables) {
    (void)tables;
    return hd_launch(queue, hd_grid(hd_range(1), hd_range(GROUP)), hd_sort_few, *job);
}

const sort_method hd_sort_in_one_group = {NULL, run};
