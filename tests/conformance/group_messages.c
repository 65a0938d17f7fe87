// printf and assert in kernels with barriers.
#undef NDEBUG
#include "capture.h"
#include "fixture.h"

#include <assert.h>
#include <stdio.h>

enum { GROUP = 96, GROUPS = 3, ITEMS = GROUP * GROUPS, ROUNDS = 4 };

// Each round passes every value to the next item.
HD_KERNEL void rotate_with_care(size_t bad_item, int bad_round, int *rounds, int *values) {
    HD_LOCAL int shared[GROUP];
    size_t item = hd_global_id(0), here = hd_local_id(0);
    int value = (int)item;
    for (int round = 0; round < ROUNDS; round++) {
        if (item == bad_item) printf("round %d has %d\n", round, value);
        assert(item != bad_item || round != bad_round);
        shared[(here + 1) % GROUP] = value;
        hd_barrier();
        value = shared[here];
        rounds[item]++;
        hd_barrier();
    }
    values[item] = value;
}

TEST(a_failed_assertion_stops_its_group_at_the_next_barrier) {
    int *rounds = allocate_zeros(HD_SHARED, ITEMS * sizeof *rounds),
        *values = allocate_zeros(HD_SHARED, ITEMS * sizeof *values);
    for (int bad_round = 0; bad_round <= ROUNDS; bad_round++) {
        size_t bad_item = PICK(0, GROUP - 1, ITEMS - 1, random_below(ITEMS));
        memset(rounds, 0, ITEMS * sizeof *rounds);
        memset(values, -1, ITEMS * sizeof *values);
        begin_capture();
        hd_launch(queue, hd_grid(hd_range(GROUPS), hd_range(GROUP)), rotate_with_care, bad_item, bad_round, rounds,
                  values);
        hd_status status = hd_wait(queue);
        captured seen = end_capture();

        char expected[256] = "", *end = expected;
        for (size_t round = 0; round <= (size_t)bad_round && round < ROUNDS; round++)
            end += sprintf(end, "round %zu has %zu\n", round,
                           bad_item / GROUP * GROUP + (bad_item + GROUP - round) % GROUP);
        assert_string_equal(seen.out, expected);
        snprintf(expected, sizeof expected, "kernel 'rotate_with_care' on %s, at item %zu\n", hd_queue_device_id(queue),
                 bad_item);
        assert_int_equal(status, bad_round < ROUNDS ? HD_ERROR_ASSERTION : HD_OK);
        if (bad_round < ROUNDS) assert_contains(seen.err, expected);
        for (size_t i = 0; i < ITEMS; i++) {
            bool stops = bad_round < ROUNDS && i / GROUP == bad_item / GROUP;
            assert_int_equal(rounds[i], stops ? bad_round : ROUNDS);
            assert_int_equal(values[i], stops ? -1 : (int)(i / GROUP * GROUP + (i + GROUP - ROUNDS) % GROUP));
        }
    }
}

HD_KERNEL void spell_and_sum(int limit) {
    HD_LOCAL char word[8];
    size_t here = hd_local_id(1) * 4 + hd_local_id(0);
    word[here] = (char)(here < 7 ? 'a' + here + hd_group_id(1) : 0);
    hd_barrier();
    int sum = hd_group_sum((int)hd_global_id(1));
    if (here == 0 && sum >= limit) printf("%s %d\n", word, sum);
    assert(sum < limit || here != 5);
}

TEST(a_group_prints_its_local_memory_and_fails_by_global_id) {
    begin_capture();
    hd_launch(queue, hd_grid(hd_range(1, 3), hd_range(4, 2)), spell_and_sum, 30);
    hd_status status = hd_wait(queue);
    assert_string_equal(end_capture().out, "cdefghi 36\n");
    assert_fails(status, HD_ERROR_ASSERTION, "at item (1, 5)");
}
