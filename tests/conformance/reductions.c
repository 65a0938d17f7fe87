// Each kind of reduction against a serial loop, over seeded shapes.
#include "fixture.h"

#include <complex.h>
#include <limits.h>
#include <math.h>

enum { MOST_ITEMS = 90000, BINS = 37, ROUNDS = 12 };

static size_t item_number(void) {
    return hd_global_id(0) + hd_global_size(0) * (hd_global_id(1) + hd_global_size(1) * hd_global_id(2));
}

static hd_shape random_range(size_t *items) {
    size_t size[3] = {PICK(1, 3, 255, 256, 1025, 4096, 16411, MOST_ITEMS), PICK(1, 1, 2, 7, 300), PICK(1, 1, 3)};
    for (int d = 1; d < 3; d++)
        if (size[0] * size[1] * (d == 2 ? size[2] : 1) > MOST_ITEMS) size[d] = 1;
    *items = size[0] * size[1] * size[2];
    return hd_range(size[0], size[1], size[2]);
}

static int32_t *random_values(void) {
    int32_t *values = allocate_zeros(HD_SHARED, (MOST_ITEMS + 4) * sizeof *values);
    for (size_t i = 0; i < MOST_ITEMS + 4; i++) values[i] = (int32_t)random_bits();
    return values;
}

HD_KERNEL static void summarise(const int32_t *values, HD_SUM(int64_t) sum, HD_MIN(int32_t) least,
                                HD_MAX(uint16_t) greatest, HD_PRODUCT(uint32_t) product, HD_MAX(bool) has_sevens) {
    int32_t value = values[item_number()];
    *sum += value;
    if (value < *least) *least = value;
    if ((uint16_t)value > *greatest) *greatest = (uint16_t)value;
    *product *= (uint32_t)value | 1;
    *has_sevens |= value % 7000 == 0;
}

TEST(several_reductions_match_a_loop) {
    const int32_t *all = random_values();
    for (int round = 0; round < ROUNDS; round++) {
        size_t items;
        hd_shape range = random_range(&items);
        const int32_t *values = all + random_below(4);
        struct {
            int64_t sum;
            int32_t least;
            uint32_t product;
            uint16_t greatest;
            bool has_sevens;
        } found = {42, 42, 42, 42, true}, expected = {0, INT32_MAX, 1, 0, false};
        for (size_t i = 0; i < items; i++) {
            expected.sum += values[i];
            if (values[i] < expected.least) expected.least = values[i];
            if ((uint16_t)values[i] > expected.greatest) expected.greatest = (uint16_t)values[i];
            expected.product *= (uint32_t)values[i] | 1;
            expected.has_sevens |= values[i] % 7000 == 0;
        }
        hd_launch(queue, range, summarise, values, &found.sum, &found.least, &found.greatest, &found.product,
                  &found.has_sevens);
        assert_ok(hd_wait(queue));
        assert_int_equal(found.sum, expected.sum);
        assert_int_equal(found.least, expected.least);
        assert_int_equal(found.greatest, expected.greatest);
        assert_int_equal(found.product, expected.product);
        assert_int_equal(found.has_sevens, expected.has_sevens);
    }
}

// The CPU takes these from several stretches of a long row at once.
HD_KERNEL static void weigh(const uint32_t *values, size_t pitch, HD_SUM(uint32_t) sum) {
    *sum += values[hd_global_id(1) * pitch + hd_global_id(0)] * (uint32_t)hd_global_id(0);
}

HD_KERNEL static void weigh_by_int(const uint32_t *values, const uint32_t *weights, int pitch, HD_SUM(uint32_t) sum) {
    int x = (int)hd_global_id(0), i = (int)hd_global_id(1) * pitch + x;
    *sum += values[i] * weights[x];
}

TEST(long_rows_are_summed_whole) {
    size_t most = is_on("cpu") ? 5000000 : MOST_ITEMS;
    uint32_t *values = allocate_zeros(HD_SHARED, most * sizeof *values);
    for (size_t i = 0; i < most; i++) values[i] = (uint32_t)random_bits();
    for (int round = 0; round < ROUNDS; round++) {
        size_t height = PICK(1, 1, 3, 50), width = 1 + random_below(most / height);
        uint32_t found[2], expected[2] = {0};
        for (size_t y = 0; y < height; y++)
            for (size_t x = 0; x < width; x++) {
                expected[0] += values[y * width + x] * (uint32_t)x;
                expected[1] += values[y * width + x] * values[x];
            }
        hd_launch(queue, hd_range(width, height), weigh, values, width, &found[0]);
        hd_launch(queue, hd_range(width, height), weigh_by_int, values, values, (int)width, &found[1]);
        assert_ok(hd_wait(queue));
        assert_memory_equal(found, expected, sizeof found);
    }
}

// Rows that a GPU takes in packs, with a store beside the sum.
HD_KERNEL static void negate_and_sum(uint8_t *rows, size_t pitch, HD_SUM(uint32_t) sum) {
    uint8_t *at = rows + hd_global_id(1) * pitch + hd_global_id(0);
    *sum += *at;
    *at = (uint8_t)~*at;
}

TEST(each_item_of_a_reduction_runs_once) {
    enum { BYTES = 200000 };
    uint8_t *bytes = allocate_zeros(HD_SHARED, BYTES);
    static uint8_t expected[BYTES];
    for (size_t i = 0; i < BYTES; i++) bytes[i] = expected[i] = (uint8_t)random_bits();
    for (int round = 0; round < ROUNDS; round++) {
        size_t width = PICK(5, 16, 4099, 16384, 50001), pitch = width + PICK(0, 0, 1, 16), height = PICK(1, 2, 3);
        size_t start = PICK(0, 0, 3);
        uint32_t sum, expected_sum = 0;
        for (size_t i = 0; i < width * height; i++) {
            uint8_t *at = &expected[start + i / width * pitch + i % width];
            expected_sum += *at;
            *at = (uint8_t)~*at;
        }
        hd_launch(queue, hd_range(width, height), negate_and_sum, bytes + start, pitch, &sum);
        assert_ok(hd_wait(queue));
        assert_int_equal(sum, expected_sum);
        assert_memory_equal(bytes, expected, BYTES);
    }
}

HD_KERNEL static void count_steps(uint8_t *visits, HD_SUM(uint64_t) steps) {
    size_t i = item_number();
    visits[i]++;
    for (size_t rest = i % 61 + 1; rest != 1; rest = rest % 2 ? 3 * rest + 1 : rest / 2) ++*steps;
}

// Enough of them that a GPU's groups take several turns.
TEST(each_heavy_item_of_a_reduction_runs_once) {
    size_t height = 3,
           width = 4501 * (size_t)(is_on("hip") && !runs_large_tests() ? 1 : hd_queue_device(queue)->compute_units) + 2;
    uint8_t *visits = allocate_zeros(HD_SHARED, width * height + 1);
    uint64_t steps, expected = 0;
    hd_launch(queue, hd_range(width, height), count_steps, visits, &steps);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < width * height; i++) {
        assert_int_equal(visits[i], 1);
        for (size_t rest = i % 61 + 1; rest != 1; rest = rest % 2 ? 3 * rest + 1 : rest / 2) expected++;
    }
    assert_int_equal(visits[width * height], 0);
    assert_int_equal(steps, expected);
}

HD_KERNEL static void tally(const int32_t *values, HD_SUM_ARRAY(uint32_t, BINS) counts, HD_SUM_ARRAY(float, 3) force,
                            HD_SUM(double complex) wave, HD_SUM_ARRAY(uint8_t, 2 * BINS) wrapped) {
    uint32_t value = (uint32_t)values[item_number()];
    counts[value % BINS]++;
    wrapped[value % (2 * BINS)] += 3;
    for (unsigned d = 0; d < 3; d++) force[d] += (float)(value >> 4 * d & 7);
    *wave += __builtin_complex((double)(value & 255), -(double)(value >> 24));
}

TEST(arrays_and_complex_numbers_are_summed) {
    const int32_t *values = random_values();
    for (int round = 0; round < ROUNDS / 3; round++) {
        size_t items;
        hd_shape range = random_range(&items);
        struct {
            double complex wave;
            uint32_t counts[BINS];
            float force[3];
            uint8_t wrapped[2 * BINS];
        } found, expected;
        memset(&found, 0, sizeof found), memset(&expected, 0, sizeof expected);
        found.counts[1] = 42;
        for (size_t i = 0; i < items; i++) {
            uint32_t value = (uint32_t)values[i];
            expected.counts[value % BINS]++;
            expected.wrapped[value % (2 * BINS)] += 3;
            for (unsigned d = 0; d < 3; d++) expected.force[d] += (float)(value >> 4 * d & 7);
            expected.wave += (double)(value & 255) - (double)(value >> 24) * I;
        }
        hd_launch(queue, range, tally, values, found.counts, found.force, &found.wave, found.wrapped);
        assert_ok(hd_wait(queue));
        assert_memory_equal(&found, &expected, sizeof found);
    }
}

typedef struct {
    float value;
    size_t index;
} float_place;

typedef struct {
    int32_t index;
    uint8_t tag;
    int16_t value;
} tagged_place;

HD_KERNEL static void locate(const float *values, HD_ARGMIN(float_place) least, HD_ARGMAX(float_place) greatest,
                             HD_MIN(float) low, HD_MAX(float) high) {
    size_t i = hd_global_id(0);
    hd_keep_min(least, values[i], i);
    hd_keep_max(greatest, values[i], i);
    if (!(values[i] >= *low)) *low = values[i];
    if (!(values[i] <= *high)) *high = values[i];
}

static void check_places(const float *values, size_t items, size_t least, size_t greatest) {
    float_place first, last;
    float low, high;
    hd_launch(queue, hd_range(items), locate, values, &first, &last, &low, &high);
    assert_ok(hd_wait(queue));
    assert_int_equal(first.index, least);
    assert_int_equal(last.index, greatest);
    assert_memory_equal(((float[]){first.value, low, last.value, high}),
                        ((float[]){values[least], values[least], values[greatest], values[greatest]}),
                        4 * sizeof(float));
}

TEST(an_extreme_has_its_first_index_and_nan_wins) {
    float *values = allocate_zeros(HD_SHARED, MOST_ITEMS * sizeof *values);
    for (int round = 0; round < ROUNDS / 3; round++) {
        size_t items = PICK(2, 777, MOST_ITEMS), least = 0, greatest = 0;
        for (size_t i = 0; i < items; i++) {
            values[i] = (float)random_below(1000) - 499.5F;
            if (values[i] < values[least]) least = i;
            if (values[i] > values[greatest]) greatest = i;
        }
        check_places(values, items, least, greatest);
        size_t first_nan = random_below(items / 2);
        values[first_nan] = values[first_nan + items / 2] = NAN;
        check_places(values, items, first_nan, first_nan);
        for (size_t i = 0; i < items; i++) values[i] = round % 2 ? INFINITY : -INFINITY;
        check_places(values, items, 0, 0);
    }
}

HD_KERNEL static void locate_tagged(const int32_t *values, HD_ARGMAX(tagged_place) greatest) {
    int32_t i = (int32_t)hd_global_id(0);
    int16_t value = (int16_t)(values[i] >> 20);
    if (value > greatest->value) *greatest = (tagged_place){i, (uint8_t)values[i], value};
}

TEST(other_members_go_with_the_extreme) {
    const int32_t *values = random_values();
    int32_t best = 0;
    for (int32_t i = 0; i < MOST_ITEMS; i++)
        if (values[i] >> 20 > values[best] >> 20) best = i;
    tagged_place found;
    hd_launch(queue, hd_range(MOST_ITEMS), locate_tagged, values, &found);
    assert_ok(hd_wait(queue));
    assert_int_equal(found.index, best);
    assert_int_equal(found.tag, (uint8_t)values[best]);
    assert_int_equal(found.value, values[best] >> 20);
}

typedef struct {
    int32_t low, high;
    uint64_t count;
    uint8_t parity;
} span;

static const span no_span = {INT32_MAX, INT32_MIN, 0, 0};

static void join_spans(span *into, const span *from) {
    if (from->low < into->low) into->low = from->low;
    if (from->high > into->high) into->high = from->high;
    into->count += from->count;
    into->parity ^= from->parity;
}

static span span_of(const int32_t *values, size_t items) {
    span all = no_span;
    for (size_t i = 0; i < items; i++) join_spans(&all, &(span){values[i], values[i], 1, (uint8_t)values[i]});
    return all;
}

static void check_span(span found, span expected) {
    assert_int_equal(found.low, expected.low);
    assert_int_equal(found.high, expected.high);
    assert_int_equal(found.count, expected.count);
    assert_int_equal(found.parity, expected.parity);
}

HD_KERNEL static void measure(const int32_t *values, HD_REDUCE(span, no_span, join_spans) all) {
    span own = span_of(values + item_number(), 1);
    join_spans(all, &own);
}

TEST(a_program_reduces_its_own_struct) {
    const int32_t *values = random_values();
    for (int round = 0; round < ROUNDS / 2; round++) {
        size_t items;
        hd_shape range = random_range(&items);
        span found;
        hd_launch(queue, range, measure, values, &found);
        assert_ok(hd_wait(queue));
        check_span(found, span_of(values, items));
    }
}

// Each item takes its neighbour's value. Some leave after the barrier, and some add twice.
HD_KERNEL static void measure_in_groups(const int32_t *values, HD_REDUCE(span, no_span, join_spans) all,
                                        HD_SUM_ARRAY(uint32_t, BINS) counts, HD_SUM(double) groups) {
    HD_LOCAL int32_t tile[1024];
    size_t size = hd_local_size(0) * hd_local_size(1), item = hd_local_id(0) + hd_local_size(0) * hd_local_id(1);
    tile[item] = values[item_number()];
    if (item == 0) *groups += 0.5;
    hd_barrier();
    span own = span_of(&tile[(item + 1) % size], 1);
    join_spans(all, &own);
    counts[(uint32_t)own.low % BINS]++;
    if (item != size - 1) return;
    *groups += 0.5;
}

TEST(groups_of_any_shape_reduce) {
    const int32_t *values = random_values();
    size_t most;
    assert_ok(hd_kernel_query(queue, measure_in_groups, HD_QUERY_MAX_GROUP_SIZE, &most));
    const size_t shapes[][4] = {{1, 1, 4200, 1}, {3, 2, 9, 9},    {33, 1, 5, 2},
                                {16, 16, 3, 1},  {most, 1, 2, 1}, {7, 1, 1, 1}};
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        const size_t *shape = shapes[s], items = shape[0] * shape[1] * shape[2] * shape[3];
        span found;
        uint32_t counts[BINS], expected[BINS] = {0};
        double groups;
        for (size_t i = 0; i < items; i++) expected[(uint32_t)values[i] % BINS]++;
        hd_launch(queue, hd_grid(hd_range(shape[2], shape[3]), hd_range(shape[0], shape[1])), measure_in_groups, values,
                  &found, counts, &groups);
        assert_ok(hd_wait(queue));
        check_span(found, span_of(values, items));
        assert_memory_equal(counts, expected, sizeof counts);
        assert_true(groups == (double)(shape[2] * shape[3]));
    }
}

TEST(an_empty_range_gives_the_identities) {
    const hd_shape empty[] = {hd_range(0), hd_range(5, 0, 3), hd_groups(hd_range(0), hd_range(64))};
    for (size_t i = 0; i < COUNT_OF(empty); i++) {
        int64_t sum = 42;
        int32_t least = 42;
        uint16_t greatest = 42;
        uint32_t product = 42;
        bool any = true;
        float_place first, last;
        float low, high;
        span all;
        hd_launch(queue, empty[i], summarise, NULL, &sum, &least, &greatest, &product, &any);
        hd_launch(queue, empty[i], locate, NULL, &first, &last, &low, &high);
        hd_launch(queue, empty[i], measure, NULL, &all);
        assert_ok(hd_wait(queue));
        assert_true(sum == 0 && least == INT32_MAX && greatest == 0 && product == 1 && !any);
        assert_true(first.value == INFINITY && last.value == -INFINITY && low == INFINITY && high == -INFINITY);
        assert_true(first.index == SIZE_MAX && last.index == SIZE_MAX);
        check_span(all, no_span);
    }
    span all;
    uint32_t counts[BINS] = {42};
    double groups = 42;
    hd_launch(queue, empty[2], measure_in_groups, NULL, &all, counts, &groups);
    assert_ok(hd_wait(queue));
    check_span(all, no_span);
    assert_true(counts[0] == 0 && groups == 0 && !signbit(groups));
}
