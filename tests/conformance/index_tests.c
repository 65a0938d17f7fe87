// The CPU judges a test of indices by the ends of a row. That must miss no failure between them.
#include "capture.h"
#include "fixture.h"

#include <assert.h>

typedef struct {
    uint64_t shift, other_shift, limit;
} terms;

#define INDEX_TEST(name, condition)                                 \
    static bool name(size_t x, terms t) { return condition; }       \
    HD_KERNEL static void mark_if_##name(uint8_t *marks, terms t) { \
        assert(name(hd_global_id(0), t));                           \
        marks[hd_global_id(0)] = 1;                                 \
    }

#define NARROW(shift) ((uint32_t)x + (uint32_t)t.shift)
INDEX_TEST(wide_below, x + t.shift < t.limit)
INDEX_TEST(wide_falling, t.shift - 3 * x >= t.limit)
INDEX_TEST(wide_signed, (int64_t)(x + t.shift) < (int64_t)t.limit)
INDEX_TEST(both_sides, 2 * x + t.shift <= x + t.limit)
INDEX_TEST(narrow_below, NARROW(shift) < (uint32_t)t.limit)
INDEX_TEST(narrow_signed, (int32_t)NARROW(shift) > (int32_t)t.limit)
INDEX_TEST(zero_extended, NARROW(shift) < t.limit)
INDEX_TEST(sign_extended, (uint64_t)(int32_t)NARROW(shift) < t.limit)
INDEX_TEST(two_jumps, (uint64_t)NARROW(shift) - NARROW(other_shift) + x < t.limit)
INDEX_TEST(odd_and_unequal, (2 * x | 1) + t.shift < t.limit && x + t.other_shift != 0)
INDEX_TEST(either_end, x + t.shift < t.limit || x + t.other_shift > t.limit)

#define FORM(name) {name, mark_if_##name}
static const struct {
    bool (*passes)(size_t, terms);
    void (*kernel)(uint8_t *, terms);
} forms[] = {FORM(wide_below),   FORM(wide_falling),    FORM(wide_signed),   FORM(both_sides),
             FORM(narrow_below), FORM(narrow_signed),   FORM(zero_extended), FORM(sign_extended),
             FORM(two_jumps),    FORM(odd_and_unequal), FORM(either_end)};

enum { ITEMS = 100 };

static uint64_t near_an_edge(void) {
    return PICK(0, 0, 1ULL << 31, 1ULL << 32, 1ULL << 63) + random_below(2ULL * ITEMS) - 3 * ITEMS / 2;
}

TEST(an_item_runs_just_if_its_own_test_of_indices_passes) {
    uint8_t *marks = allocate_zeros(HD_SHARED, ITEMS);
    for (size_t round = 0; round < COUNT_OF(forms) * (is_on("cpu") ? 300 : 3); round++) {
        terms t = {near_an_edge(), near_an_edge(), near_an_edge()};
        size_t form = round % COUNT_OF(forms), failures = 0;
        memset(marks, 0, ITEMS);
        begin_capture();
        hd_launch(queue, hd_range(ITEMS), forms[form].kernel, marks, t);
        hd_status status = hd_wait(queue);
        end_capture();
        for (size_t x = 0; x < ITEMS; x++) {
            if (marks[x] != forms[form].passes(x, t)) fail_msg("item %zu of form %zu, in round %zu", x, form, round);
            failures += !marks[x];
        }
        assert_int_equal(status, failures ? HD_ERROR_ASSERTION : HD_OK);
    }
}
