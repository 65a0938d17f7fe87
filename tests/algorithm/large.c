// Counts past 31 and 32 bits. The data is made and checked on the device.
#include "arrays.h"

// Any sum of the items telescopes, and so is known without a loop.
static uint8_t sum_before(size_t i) { return (uint8_t)(i * 0x9e3779b97f4a7c15 >> 56); }
static uint8_t item_at(size_t i) { return sum_before(i + 1) - sum_before(i); }

HD_KERNEL static void make_items(uint8_t *items) { items[hd_global_id(0)] = item_at(hd_global_id(0)); }

HD_KERNEL static void check_sums(const uint8_t *sums, size_t ahead, unsigned *is_wrong) {
    if (sums[hd_global_id(0)] != sum_before(hd_global_id(0) + ahead)) hd_atomic_store(is_wrong, 1);
}

HD_KERNEL static void check_kept(const uint8_t *kept, size_t dropped, unsigned *is_wrong) {
    if (kept[hd_global_id(0)] != item_at(hd_global_id(0) + dropped)) hd_atomic_store(is_wrong, 1);
}

static void for_large_counts(size_t arrays, void (*check)(uint8_t **bytes, size_t count, unsigned *is_wrong)) {
    const hd_device_info *device = hd_queue_device(queue);
    size_t most = ((size_t)1 << 32) + 1;
    if (!runs_large_tests() || is_emulated() || device->max_alloc_bytes < most ||
        device->memory_bytes < (arrays + 1) * most)
        skip();
    uint8_t *bytes[3];
    unsigned *is_wrong = allocate_zeros(HD_SHARED, sizeof *is_wrong);
    for (size_t i = 0; i < arrays; i++) bytes[i] = hd_alloc(queue, HD_DEVICE, most);
    for (size_t count = most / 2 + 1; count <= most; count = 2 * count - 1) {
        assert_ok(hd_launch(queue, hd_range(count), make_items, bytes[0]));
        check(bytes, count, is_wrong);
        assert_ok(hd_wait(queue));
        assert_false(*is_wrong);
    }
    for (size_t i = 0; i < arrays; i++) hd_free(queue, bytes[i]);
}

static void scan(uint8_t **bytes, size_t count, unsigned *is_wrong) {
    hd_inclusive_scan(queue, bytes[1], bytes[0], count);
    hd_launch(queue, hd_range(count), check_sums, bytes[1], 1, is_wrong);
    hd_exclusive_scan(queue, bytes[0], bytes[0], count);
    hd_launch(queue, hd_range(count), check_sums, bytes[0], 0, is_wrong);
}

static void compact(uint8_t **bytes, size_t count, unsigned *is_wrong) {
    for (size_t dropped = 0, kept; dropped <= 5; dropped += 5) {
        hd_fill(queue, bytes[1], 1, count);
        hd_fill(queue, bytes[1], 0, dropped);
        hd_compact(queue, bytes[2], &kept, bytes[0], bytes[1], count);
        hd_launch(queue, hd_range(count - dropped), check_kept, bytes[2], dropped, is_wrong);
        assert_ok(hd_wait(queue));
        assert_int_equal(kept, count - dropped);
    }
}

static void sum_segments(uint8_t **bytes, size_t count, unsigned *is_wrong) {
    const size_t cases[][4] = {{0, 0, count, count}, {7, count / 3, count - 3, count}};
    size_t *offsets = allocate_zeros(HD_SHARED, sizeof cases[0]);
    uint8_t *sums = allocate_zeros(HD_SHARED, 3);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        memcpy(offsets, cases[i], sizeof cases[i]);
        hd_segmented_sum(queue, sums, bytes[0], count, offsets, 3);
        assert_ok(hd_wait(queue));
        for (int s = 0; s < 3; s++)
            *is_wrong |= sums[s] != (uint8_t)(sum_before(offsets[s + 1]) - sum_before(offsets[s]));
    }
}

TEST(scans_count_past_32_bits) { for_large_counts(2, scan); }
TEST(compaction_counts_past_32_bits) { for_large_counts(3, compact); }
TEST(segments_reach_past_32_bits) { for_large_counts(1, sum_segments); }
