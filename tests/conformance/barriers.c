// One kernel for each shape of control flow around barriers. In each, `pass` hands every item's value to its neighbour,
// so the same code can be run for one item at a time on the host, by following one value around the ring.
#include "group_fixture.h"

#include <assert.h>

enum { MOST_ITEMS = 128 };

typedef struct {
    uint32_t *ring;
    size_t item, size; // on the host, the item that now has the value
    unsigned group, rounds;
} place;

static inline uint32_t pass(place *at, uint32_t value) {
#ifdef HD_DEVICE_PASS
    at->ring[(at->item + 1) % at->size] = value;
    hd_barrier();
    value = at->ring[at->item];
    hd_barrier();
#else
    at->item = (at->item + 1) % at->size;
#endif
    return value * 31 + (uint32_t)at->item;
}

// The same for all of a group, though it is computed from each item's own index.
static inline unsigned hidden_group(const place *at) {
    return (unsigned)((at->group * at->size + at->item) / at->size);
}

static void check_shape(void (*kernel)(uint32_t *, unsigned), uint32_t (*body)(place *, uint32_t)) {
    enum { GROUPS = 4 };
    static const size_t shapes[][2] = {{MOST_ITEMS, 1}, {7, 5}};
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        size_t size = shapes[s][0] * shapes[s][1];
        unsigned rounds = (unsigned)PICK(3, 4, 5);
        uint32_t *values = allocate_zeros(HD_SHARED, GROUPS * size * sizeof *values), expected[GROUPS * MOST_ITEMS];
        for (size_t i = 0; i < GROUPS * size; i++) {
            place at = {NULL, i % size, size, (unsigned)(i / size), rounds};
            uint32_t result = body(&at, values[i] = (uint32_t)random_bits());
            expected[at.group * size + at.item] = result;
        }
        hd_launch(queue, hd_grid(hd_range(GROUPS), hd_range(shapes[s][0], shapes[s][1])), kernel, values, rounds);
        assert_ok(hd_wait(queue));
        assert_memory_equal(values, expected, GROUPS * size * sizeof *values);
    }
}

#define SHAPE(name)                                                                             \
    static uint32_t name(place *at, uint32_t value);                                            \
    HD_KERNEL static void run_##name(uint32_t *values, unsigned rounds) {                       \
        HD_LOCAL uint32_t ring[MOST_ITEMS];                                                     \
        place at = {ring, item_in_group(), items_of_group(), (unsigned)hd_group_id(0), rounds}; \
        uint32_t *own = &values[at.group * at.size + at.item];                                  \
        *own = name(&at, *own);                                                                 \
    }                                                                                           \
    TEST(barriers_##name) { check_shape(run_##name, name); }                                    \
    static uint32_t name(place *at, uint32_t value)

SHAPE(in_nested_loops) {
    for (unsigned i = 0; i < at->rounds; i++)
        for (unsigned k = i; k < at->rounds; k++) value = pass(at, value + i * k);
    return value;
}

SHAPE(in_uniform_branches) {
    if (at->group % 2) return pass(at, value) ^ 5;
    return at->rounds > 3 ? pass(at, pass(at, value)) : value + 1;
}

SHAPE(on_ways_that_need_different_values) {
    value = pass(at, value);
    volatile uint32_t copy = value;
    uint32_t first = copy;
    copy = ~value;
    uint32_t second = copy;
    if (hidden_group(at) % 2) return pass(at, first);
    return pass(at, pass(at, second)) + 1;
}

SHAPE(in_a_switch_with_break_and_continue) {
    for (unsigned i = 0;; i++) {
        switch ((i + at->group) % 4) {
        case 0: value = pass(at, value); continue;
        case 1: value = pass(at, ~value); __attribute__((fallthrough));
        case 2: value += i; break;
        default: value = pass(at, value >> 1);
        }
        if (i >= at->rounds) return value;
    }
}

SHAPE(in_a_loop_with_two_entrances) {
    unsigned i = 0;
    if (at->group % 2) goto middle;
    for (; i < at->rounds; i++) {
        value = pass(at, value + 1);
    middle:
        value = pass(at, value ^ i);
    }
    return value;
}

SHAPE(under_conditions_that_only_seem_to_vary) {
    if (hidden_group(at) == 3) return value;
    for (unsigned i = 0; i < hidden_group(at) + 1; i++) value = pass(at, value + i);
    return value;
}

SHAPE(that_items_reach_by_different_ways) {
    for (unsigned i = 0; i < at->rounds; i++) {
        if (value % 3 == 0) {
            value = value / 3 + 7;
            if (hidden_group(at) == i) continue;
        } else if (hidden_group(at) == i) {
            continue;
        }
        value = pass(at, value);
    }
    return value;
}

SHAPE(between_loops_that_diverge) {
    for (unsigned i = 0; i < at->rounds; i++) {
        for (unsigned steps = 0; value % 7 && steps < at->item; steps++) value = value * 5 + steps;
        value = pass(at, value);
    }
    return value;
}

SHAPE(after_guards_on_the_index) {
    for (int bound = -1; bound < (int)at->rounds; bound++) {
        if ((int)at->item < bound * 9) value = value / (value % 5 + 1);
        value = pass(at, value);
        if (at->item == (size_t)bound) value = value / (value % 3 + 1);
        value = pass(at, value);
        if (at->item >= (size_t)bound) value = value / (value % 9 + 1);
    }
    return value;
}

HD_KERNEL static void keep_private(uint32_t *values, unsigned rounds) {
    uint32_t history[9];
    if (!rounds) return;
    size_t own = hd_global_id(0), mirror = own + hd_local_size(0) - 1 - 2 * hd_local_id(0);
    for (unsigned i = 0; i < rounds; i++) {
        history[(i + own) % rounds] = values[mirror];
        hd_barrier();
        values[own] += 1000;
        hd_barrier();
    }
    values[own] = history[own % rounds] + history[(own + 2) % rounds];
}

TEST(barriers_keep_private_arrays_and_order_global_memory) {
    enum { GROUP = 96, ITEMS = 3 * GROUP };
    uint32_t *values = allocate_zeros(HD_SHARED, ITEMS * sizeof *values);
    for (uint32_t i = 0; i < ITEMS; i++) values[i] = i;
    hd_launch(queue, hd_groups(hd_range(ITEMS), hd_range(GROUP)), keep_private, values, 9);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < ITEMS; i++) assert_int_equal(values[i], 2 * (i + GROUP - 1 - 2 * (i % GROUP)) + 2000);
}

static uint32_t replace_neighbour(uint32_t *restrict all, size_t own) {
    all[own] = 1;
    hd_barrier();
    all[own ^ 1] = (uint32_t)own;
    hd_barrier();
    return all[own];
}

HD_KERNEL static void use_restrict(uint32_t *out) {
    HD_LOCAL uint32_t all[64];
    out[hd_global_id(0)] = replace_neighbour(all, hd_local_id(0));
}

TEST(barriers_are_not_fooled_by_restrict) {
    uint32_t *out = allocate_zeros(HD_SHARED, 64 * sizeof *out);
    hd_launch(queue, hd_grid(hd_range(1), hd_range(64)), use_restrict, out);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < 64; i++) assert_int_equal(out[i], i ^ 1);
}

HD_KERNEL static void fail_between_barriers(uint32_t *progress, size_t failing) {
    for (uint32_t round = 1; round <= progress[0]; round++) {
        assert(hd_global_id(0) != failing || round < 3);
        hd_barrier();
        progress[1 + hd_global_id(0)] = round;
    }
}

TEST(barriers_end_a_group_whose_item_failed_an_assertion) {
    enum { GROUP = 80 };
    uint32_t *progress = allocate_zeros(HD_SHARED, (1 + GROUP) * sizeof *progress);
    progress[0] = 5;
    hd_launch(queue, hd_grid(hd_range(1), hd_range(GROUP)), fail_between_barriers, progress, 70);
    assert_int_not_equal(hd_wait(queue), HD_OK);
    assert_contains(hd_last_error(), "round < 3");
    for (size_t i = 0; i < GROUP; i++) assert_in_range(progress[1 + i], 1, 2);
    hd_launch(queue, hd_grid(hd_range(1), hd_range(GROUP)), fail_between_barriers, progress, GROUP);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < GROUP; i++) assert_int_equal(progress[1 + i], 5);
}

// The 32-bit index wraps in the middle of a group, and changes its sign in the middle of another.
HD_KERNEL static void guard_narrow_indices(uint8_t *out, uint32_t start, uint32_t bound) {
    uint32_t index = start + (uint32_t)hd_global_id(0);
    uint8_t *own = &out[hd_local_id(0)];
    if (index < bound) *own += 1;
    hd_barrier();
    if ((int32_t)index >= (int32_t)bound) *own += 2;
    hd_barrier();
    if (index == bound) *own += 4;
    hd_barrier();
    if ((size_t)(int32_t)index <= bound) *own += 8;
}

TEST(barriers_part_guards_whose_index_wraps) {
    enum { GROUP = 48 };
    if (is_on("opencl") && !hd_queue_device(queue)->is_gpu && strstr(hd_queue_device(queue)->vendor, "Intel"))
        skip(); // the vectoriser of that driver drops the index's sign
    for (int round = 0; round < 24; round++) {
        uint32_t start = (uint32_t)(PICK(0, 1U << 31) - random_below(GROUP)),
                 bound = (uint32_t)(PICK(0, 1U << 31) + random_below(21) - 10);
        uint8_t *out = allocate_zeros(HD_SHARED, GROUP);
        hd_launch(queue, hd_grid(hd_range(1), hd_range(GROUP)), guard_narrow_indices, out, start, bound);
        assert_ok(hd_wait(queue));
        for (uint32_t i = 0, index = start; i < GROUP; i++, index++)
            assert_int_equal(out[i], (index < bound) + 2 * ((int32_t)index >= (int32_t)bound) + 4 * (index == bound) +
                                         8 * ((size_t)(int32_t)index <= bound));
    }
}

static uint32_t stride_through(const uint32_t *in, unsigned first, unsigned step, unsigned count, unsigned rounds) {
    uint32_t sum = 0;
    for (unsigned i = first; i < count; i += step) {
        if (in[i] % 11 == 0) break;
        if (in[i] % 13 == 0) return 7;
        for (unsigned k = 0; k < rounds; k++) sum = sum * 3 + in[i + k];
    }
    if (first < count)
        for (unsigned k = 0; k < rounds; k++) sum = sum * 5 + in[first + k];
    return sum + 1;
}

HD_KERNEL static void stride_all(const uint32_t *in, uint32_t *out, unsigned count, unsigned rounds) {
    hd_barrier();
    out[hd_global_id(0)] = stride_through(in, (unsigned)hd_global_id(0), (unsigned)hd_global_size(0), count, rounds);
}

TEST(barriers_precede_loops_that_items_leave_one_by_one) {
    enum { MOST = 1000, ITEMS = 96 };
    uint32_t *in = allocate_zeros(HD_SHARED, (MOST + 4) * sizeof *in),
             *out = allocate_zeros(HD_SHARED, ITEMS * sizeof *out);
    for (size_t i = 0; i < MOST + 4; i++) in[i] = (uint32_t)random_bits();
    for (int round = 0; round < 8; round++) {
        unsigned count = (unsigned)PICK(0, 50, 97, MOST), rounds = (unsigned)random_below(4);
        hd_launch(queue, hd_groups(hd_range(ITEMS), hd_range(round % 2 ? 32 : 12)), stride_all, in, out, count, rounds);
        assert_ok(hd_wait(queue));
        for (unsigned i = 0; i < ITEMS; i++) assert_int_equal(out[i], stride_through(in, i, ITEMS, count, rounds));
    }
}
