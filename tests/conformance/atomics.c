#include "same_as_host.h"

#include <stdatomic.h>

enum { ITEMS = 3000 };

typedef struct {
    _Atomic uint8_t bytes[4];
    _Atomic int16_t halves[2];
    _Atomic uint32_t word;
    _Atomic int64_t largest;
    _Atomic float real;
    _Atomic double precise;
} tallies;

static void tally(size_t i, tallies *into) {
    atomic_fetch_add_explicit(&into->bytes[i % 3], (uint8_t)i, memory_order_relaxed);
    atomic_fetch_xor_explicit(&into->halves[0], (int16_t)awkward_bits(i, 0), memory_order_relaxed);
    __c11_atomic_fetch_min(&into->halves[1], (int16_t)(i * 7), memory_order_relaxed);
    __c11_atomic_fetch_max(&into->largest, (int64_t)awkward_bits(i, 1), memory_order_relaxed);
    __c11_atomic_fetch_add(&into->real, (float)(i % 8), memory_order_relaxed);
    __c11_atomic_fetch_sub(&into->precise, (double)i * 0.5, memory_order_relaxed);
    uint32_t seen = atomic_load_explicit(&into->word, memory_order_relaxed);
    while (i % 16 == 0 && !atomic_compare_exchange_weak_explicit(&into->word, &seen, seen * 3 + 1, memory_order_relaxed,
                                                                 memory_order_relaxed))
        continue;
}

HD_KERNEL static void tally_all(tallies *into) { tally(hd_global_id(0), into); }

TEST(atomics_of_every_width_lose_nothing) {
    static tallies expected;
    tallies found, *on_device = allocate_zeros(HD_DEVICE, sizeof found);
    for (size_t i = 0; i < ITEMS; i++) tally(i, &expected);
    hd_launch(queue, hd_range(ITEMS), tally_all, on_device);
    hd_copy(queue, &found, on_device, sizeof found);
    assert_ok(hd_wait(queue));
    assert_memory_equal(&found, &expected, sizeof found);
}

enum { GROUP = 100 };

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define DEFINE_TEST(type, ...)                                                                            \
    typedef struct {                                                                                      \
        type sum, min, max, counted, bits[3], swapped;                                                    \
    } cells_##type;                                                                                       \
    static void update_##type(cells_##type *at, size_t i) {                                               \
        type value = (type)((int)(awkward_bits(i, 0) % 1000) - 300);                                      \
        hd_atomic_add(&at->sum, value), hd_atomic_min(&at->min, value), hd_atomic_max(&at->max, value);   \
        hd_atomic_add(&at->counted, hd_atomic_exchange(&at->swapped, 2));                                 \
        for (type seen = hd_atomic_load(&at->counted), old;                                               \
             i % 8 == 0 && (old = hd_atomic_cas(&at->counted, seen, seen + 5)) != seen;)                  \
            seen = old;                                                                                   \
        __VA_ARGS__;                                                                                      \
    }                                                                                                     \
    HD_KERNEL static void update_both_##type(cells_##type *cells) {                                       \
        HD_LOCAL cells_##type near;                                                                       \
        if (hd_local_id(0) == 0) near = cells[1], hd_atomic_store(&near.swapped, 7);                      \
        hd_barrier();                                                                                     \
        update_##type(&cells[0], hd_global_id(0));                                                        \
        update_##type(&near, hd_local_id(0));                                                             \
        hd_barrier();                                                                                     \
        if (hd_local_id(0) == 0) cells[2 + hd_group_id(0)] = near;                                        \
    }                                                                                                     \
    TEST(atomics_of_##type##_lose_nothing_in_global_and_local_memory) {                                   \
        enum { GROUPS = 5 };                                                                              \
        cells_##type start = {.min = 500, .bits = {(type) - 1}, .swapped = 7}, far = start, near = start; \
        cells_##type *cells = allocate_zeros(HD_SHARED, (2 + GROUPS) * sizeof *cells);                    \
        cells[0] = cells[1] = start;                                                                      \
        hd_launch(queue, hd_grid(hd_range(GROUPS), hd_range(GROUP)), update_both_##type, cells);          \
        assert_ok(hd_wait(queue));                                                                        \
        for (size_t i = 0; i < (size_t)GROUPS * GROUP; i++) update_##type(&far, i);                       \
        for (size_t i = 0; i < GROUP; i++) update_##type(&near, i);                                       \
        assert_true(near.counted == 7 + 2 * (GROUP - 1) + 5 * 13 && near.min < 100 && near.max > 600);    \
        assert_memory_equal(&cells[0], &far, sizeof far);                                                 \
        for (size_t g = 0; g < GROUPS; g++) assert_memory_equal(&cells[2 + g], &near, sizeof near);       \
    }
// NOLINTEND(bugprone-macro-parentheses)
#define BITWISE                                                                          \
    hd_atomic_and(&at->bits[0], value | 0x55), hd_atomic_or(&at->bits[1], value & 0xF0), \
        hd_atomic_xor(&at->bits[2], value)

DEFINE_TEST(int32_t, BITWISE)
DEFINE_TEST(uint32_t, BITWISE)
DEFINE_TEST(int64_t, BITWISE)
DEFINE_TEST(uint64_t, BITWISE)
DEFINE_TEST(float, (void)0)
DEFINE_TEST(double, (void)0)

// The last to arrive sums what the others published: by C's orders, or by fences.
HD_KERNEL static void publish(uint32_t *parts, _Atomic uint32_t *arrived, uint32_t *total, bool uses_fences) {
    uint32_t before;
    parts[hd_global_id(0)] = (uint32_t)hd_global_id(0);
    if (uses_fences) {
        hd_fence();
        before = hd_atomic_add(arrived, 1);
        hd_fence();
    } else {
        before = atomic_fetch_add(arrived, 1);
    }
    if (before + 1 == hd_global_size(0))
        for (size_t i = 0; i < hd_global_size(0); i++) *total += parts[i];
}

TEST(atomics_with_an_order_and_fences_publish_plain_writes) {
    for (int uses_fences = 0; uses_fences <= 1; uses_fences++) {
        uint32_t *words = allocate_zeros(HD_SHARED, (2 + ITEMS) * sizeof *words);
        hd_launch(queue, hd_range(ITEMS), publish, words + 2, (_Atomic uint32_t *)words, words + 1, uses_fences);
        assert_ok(hd_wait(queue));
        assert_int_equal(words[1], ITEMS * (ITEMS - 1) / 2);
    }
}

// The work stands inside the loop, so that items that run in step do not wait for each other.
HD_KERNEL static void take_turns(atomic_int *lock, uint32_t *count) {
    for (bool is_done = hd_local_id(0) % 16; !is_done;) {
        if (atomic_exchange_explicit(lock, 1, memory_order_acquire)) continue;
        *count += 3;
        hd_group_fence();
        atomic_store_explicit(lock, 0, memory_order_release);
        is_done = true;
    }
}

HD_KERNEL static void spin(atomic_int *lock, uint32_t *count) {
    while (atomic_exchange(lock, 1)) continue;
    *count += (uint32_t)hd_local_size(0);
    atomic_store(lock, 0);
}

TEST(atomics_make_a_lock) {
    uint32_t *words = allocate_zeros(HD_SHARED, 2 * sizeof *words);
    hd_launch(queue, hd_grid(hd_range(40), hd_range(16)), take_turns, (atomic_int *)words, words + 1);
    assert_ok(hd_wait(queue));
    assert_int_equal(words[1], 3 * 40);
    if (!is_on("cpu")) return;
    hd_launch(queue, hd_grid(hd_range(4), hd_range(10)), spin, (atomic_int *)words, words + 1);
    assert_ok(hd_wait(queue));
    assert_int_equal(words[1], 3 * 40 + 400);
}
