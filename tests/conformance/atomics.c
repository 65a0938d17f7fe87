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
