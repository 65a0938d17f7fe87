// Sorts of more than 2^31 and 2^32 keys, which are made and checked on the device.
#include "arrays.h"

enum { CHECKERS = 1 << 16, RUN = 64 };

static uint64_t mix(uint64_t number) {
    number = (number ^ number >> 31) * 0x9e3779b97f4a7c15;
    return (number ^ number >> 29) * 0xbf58476d1ce4e5b9;
}

// Either keys of 16 bits, or keys of 8 bits with values that rise. So sorted items rise as (key, value).
typedef struct {
    void *keys;
    uint32_t *values;
    size_t count;
} items;

static uint64_t item_at(items all, size_t i) {
    return all.values ? (uint64_t)((uint8_t *)all.keys)[i] << 32 | all.values[i] : ((uint16_t *)all.keys)[i];
}

// Most keys have one lowest byte, so that the count of a single digit passes 2^31 too.
HD_KERNEL static void make_keys(items all) {
    size_t i = hd_global_id(0);
    uint64_t bits = mix(i + 1), key = bits >> 48 | (bits >> 32 & 3 ? 0xff : 0);
    if (all.values)
        ((uint8_t *)all.keys)[i] = (uint8_t)key, all.values[i] = (uint32_t)(i / 2);
    else
        ((uint16_t *)all.keys)[i] = (uint16_t)key;
}

typedef struct {
    uint64_t checksum, falls;
} summary;

HD_KERNEL static void summarize_items(items all, summary *total) {
    summary own = {0};
    for (size_t first = hd_global_id(0) * RUN; first < all.count; first += (size_t)CHECKERS * RUN)
        for (size_t i = first; i < first + RUN && i < all.count; i++) {
            own.checksum += mix(item_at(all, i) + 1);
            own.falls += i && item_at(all, i - 1) > item_at(all, i);
        }
    hd_atomic_add(&total->checksum, own.checksum);
    hd_atomic_add(&total->falls, own.falls);
}

static summary summarize(items all) {
    summary *total = allocate_zeros(HD_DEVICE, sizeof *total), found;
    hd_launch(queue, hd_range(CHECKERS), summarize_items, all, total);
    hd_copy(queue, &found, total, sizeof found);
    assert_ok(hd_wait(queue));
    return found;
}

static void check_large_sort(size_t count, bool has_values) {
    const hd_device_info *device = hd_queue_device(queue);
    size_t key_bytes = has_values ? 1 : 2, scratch = count * (has_values ? 5 : 2) / 8 * 9;
    if (!runs_large_tests() || scratch > device->max_alloc_bytes || 2 * scratch > device->memory_bytes) skip();
    items all = {hd_alloc(queue, HD_DEVICE, count * key_bytes), NULL, count};
    if (has_values) all.values = hd_alloc(queue, HD_DEVICE, count * sizeof *all.values);
    assert_true(all.keys && (all.values || !has_values));

    hd_launch(queue, hd_range(count), make_keys, all);
    summary before = summarize(all);
    assert_ok(has_values ? hd_sort_by_key(queue, (uint8_t *)all.keys, all.values, count)
                         : hd_sort(queue, (uint16_t *)all.keys, count));
    summary after = summarize(all);
    hd_free(queue, all.keys), hd_free(queue, all.values);
    assert_true(before.falls > count / 8);
    assert_int_equal(after.falls, 0);
    assert_int_equal(after.checksum, before.checksum);
}

TEST(sort_orders_more_than_2_to_the_31_keys) { check_large_sort(((size_t)1 << 31) + 1, false); }
TEST(sort_orders_more_than_2_to_the_32_keys) { check_large_sort(((size_t)1 << 32) + 1, false); }
TEST(sort_moves_more_than_2_to_the_31_values) { check_large_sort(((size_t)1 << 31) + 1, true); }
TEST(sort_moves_more_than_2_to_the_32_values) { check_large_sort(((size_t)1 << 32) + 100001, true); }
