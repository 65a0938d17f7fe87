#include "fixture.h"

#include <pthread.h>

typedef struct {
    float gain;
    uint8_t flags[3];
    int64_t offset;
    const int *source;
} settings;

enum { ITEMS = 777, TAPS = 5, LARGE = 20000 };

static HD_CONSTANT settings current;
static HD_CONSTANT int primes[] = {2, 3, 5, 7, 11};
static HD_CONSTANT int taps[TAPS], step;
static HD_CONSTANT uint32_t large[LARGE];

HD_KERNEL static void read_primes(int *out) { out[hd_global_id(0)] = primes[hd_global_id(0)]; }

TEST(a_constant_starts_as_its_initialiser) {
    int *out = allocate_zeros(HD_HOST, sizeof primes);
    primes[0] = 99; // the host's copy is not the device's
    hd_launch(queue, hd_range(COUNT_OF(primes)), read_primes, out);
    assert_ok(hd_wait(queue));
    assert_memory_equal(out, ((int[]){2, 3, 5, 7, 11}), sizeof primes);
}

__attribute__((noinline)) static int64_t shifted(const settings *by, size_t i) { return by->source[i] + by->offset; }
__attribute__((noinline)) static int flag(size_t i) { return current.flags[i % 3]; }

HD_KERNEL static void apply_settings(float *out) {
    size_t i = hd_global_id(0);
    out[i] = (float)(shifted(&current, i) + flag(i)) * current.gain;
}

TEST(a_constant_struct_reaches_helpers_and_holds_pointers) {
    int *source = allocate_zeros(HD_HOST, ITEMS * sizeof *source);
    float *out = allocate_zeros(HD_HOST, ITEMS * sizeof *out);
    for (int i = 0; i < ITEMS; i++) source[i] = i * 3;
    hd_constant_set(queue, &current, &(settings){0.5F, {1, 2, 200}, -40, source});
    hd_launch(queue, hd_range(ITEMS), apply_settings, out);
    assert_ok(hd_wait(queue));
    for (int i = 0; i < ITEMS; i++) assert_true(out[i] == (float)(i * 3 - 40 + (int[]){1, 2, 200}[i % 3]) / 2);
    assert_true(current.gain == 0);
}

HD_KERNEL static void weigh_taps(int *out) {
    *out = step;
    for (int t = 0; t < TAPS; t++) *out = *out * 7 + taps[t];
}

// No wait stands between the steps, and each value is overwritten as soon as the call returns.
TEST(constants_change_in_order_with_launches) {
    enum { ROUNDS = 60 };
    int *found = allocate_zeros(HD_HOST, ROUNDS * sizeof *found), expected[ROUNDS], model[TAPS] = {0}, model_step = 0;
    hd_constant_set(queue, &taps, &model);
    hd_constant_set(queue, &step, &model_step);
    for (int round = 0; round < ROUNDS; round++) {
        int values[TAPS];
        for (int t = 0; t < TAPS; t++) values[t] = (int)random_below(1000);
        size_t choice = random_below(4), which = random_below(TAPS);
        if (choice == 0) hd_constant_set(queue, taps, values), memcpy(model, values, sizeof model);
        if (choice == 1) hd_constant_set(queue, &taps[which], &values[0]), model[which] = values[0];
        if (choice == 2) hd_constant_set(queue, &step, &values[0]), model_step = values[0];
        memset(values, 0xff, sizeof values);
        hd_launch(queue, hd_range(1), weigh_taps, found + round);
        expected[round] = model_step;
        for (int t = 0; t < TAPS; t++) expected[round] = expected[round] * 7 + model[t];
    }
    assert_ok(hd_wait(queue));
    assert_memory_equal(found, expected, sizeof expected);
}

HD_KERNEL static void make_large_value(uint32_t *out) { out[hd_global_id(0)] = (uint32_t)hd_global_id(0) * 5; }
HD_KERNEL static void read_large(uint32_t *out) { out[hd_global_id(0)] = large[hd_global_id(0) * 25] + (uint32_t)step; }

TEST(a_constant_may_come_from_a_kernels_result) {
    uint32_t *made = allocate_zeros(HD_DEVICE, sizeof large), *out = allocate_zeros(HD_HOST, sizeof large / 25);
    hd_launch(queue, hd_range(LARGE), make_large_value, made);
    hd_constant_set(queue, large, made);
    for (int added = 0; added < 2; added++) {
        hd_constant_set(queue, &step, &added);
        hd_launch(queue, hd_range(LARGE / 25), read_large, out);
        assert_ok(hd_wait(queue));
        for (int i = 0; i < LARGE / 25; i++) assert_int_equal(out[i], i * 125 + added);
    }
}

HD_KERNEL static void read_constants_by_table(int *out) {
    static const int *const places[] = {&step, &taps[2], primes + 4};
    out[hd_global_id(0)] = *places[hd_global_id(0)];
}

TEST(a_const_table_may_point_to_constants) {
    int *out = allocate_zeros(HD_HOST, 3 * sizeof *out);
    hd_constant_set(queue, &step, &(int){31});
    hd_constant_set(queue, &taps[2], &(int){32});
    hd_launch(queue, hd_range(3), read_constants_by_table, out);
    assert_ok(hd_wait(queue));
    assert_memory_equal(out, ((int[]){31, 32, 11}), 3 * sizeof *out);
}

HD_KERNEL static void weigh_in_groups(int *out) {
    int weight = taps[hd_local_id(0) % TAPS] * step;
    out[hd_global_id(0)] = hd_group_sum(weight) + weight + step;
}

TEST(groups_read_constants_across_barriers) {
    enum { GROUP = 2 * TAPS, COUNT = 3 * GROUP };
    int *out = allocate_zeros(HD_HOST, COUNT * sizeof *out);
    hd_constant_set(queue, taps, (int[TAPS]){1, 2, 3, 4, 5});
    hd_constant_set(queue, &step, &(int){10});
    hd_launch(queue, hd_groups(hd_range(COUNT), hd_range(GROUP)), weigh_in_groups, out);
    assert_ok(hd_wait(queue));
    for (int i = 0; i < COUNT; i++) assert_int_equal(out[i], 300 + (i % TAPS + 1) * 10 + 10);
}

HD_KERNEL static void read_step(int *out) { *out = step; }

TEST(queues_of_a_device_share_its_constants) {
    int *out = allocate_zeros(HD_HOST, sizeof *out);
    hd_queue *other;
    assert_ok(hd_queue_create(&other, hd_queue_device_id(queue)));
    for (int value = 5; value < 9; value++) {
        hd_queue *setter = value % 2 ? queue : other, *reader = value % 2 ? other : queue;
        hd_constant_set(setter, &step, &value);
        assert_ok(hd_wait(setter));
        hd_launch(reader, hd_range(1), read_step, out);
        assert_ok(hd_wait(reader));
        assert_int_equal(*out, value);
    }
    hd_queue_destroy(other);
}

TEST(each_device_has_its_own_constants) {
    if (is_on("cpu")) skip(); // the CPU is the second device here
    int *out = allocate_zeros(HD_HOST, 2 * sizeof *out);
    hd_queue *cpu;
    assert_ok(hd_queue_create(&cpu, "cpu"));
    hd_constant_set(queue, &step, &(int){1});
    hd_constant_set(cpu, &step, &(int){2});
    hd_launch(queue, hd_range(1), read_step, out);
    assert_ok(hd_wait(queue));
    hd_launch(cpu, hd_range(1), read_step, out + 1);
    assert_ok(hd_wait(cpu));
    hd_queue_destroy(cpu);
    assert_true(out[0] == 1 && out[1] == 2);
}

HD_KERNEL static void count_torn(int *torn) { *torn += taps[0] != taps[TAPS - 1]; }

static void *set_and_read(void *torn) {
    hd_queue *own;
    hd_check(hd_queue_create(&own, hd_queue_device_id(queue)));
    for (int round = 0; round < 40; round++) {
        int value = round + (int)(uintptr_t)torn % 1000;
        hd_constant_set(own, taps, (int[TAPS]){value, 0, 0, 0, value});
        hd_launch(own, hd_range(1), count_torn, torn);
    }
    hd_check(hd_wait(own));
    hd_queue_destroy(own);
    return NULL;
}

TEST(a_launch_sees_whole_values_while_threads_set_them) {
    pthread_t threads[3];
    int *torn = allocate_zeros(HD_HOST, 3 * sizeof *torn);
    for (int t = 0; t < 3; t++) pthread_create(&threads[t], NULL, set_and_read, torn + t);
    for (int t = 0; t < 3; t++) pthread_join(threads[t], NULL);
    assert_int_equal(torn[0] + torn[1] + torn[2], 0);
}

TEST(only_a_constant_can_be_set) {
    static int ordinary;
    const int *missing = NULL;
    assert_fails(hd_constant_set(queue, &ordinary, &(int){1}), HD_ERROR_ARGUMENT, "is not in an HD_CONSTANT variable");
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "hd_constant_set on");
    hd_constant_set(queue, &step, missing);
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "the value is NULL");
    hd_constant_set(queue, (int64_t *)&taps[4], &(int64_t){1});
    assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, "8 bytes from byte 16 do not fit in 'taps', which has 20");
    assert_fails(hd_constant_set(NULL, &step, &ordinary), HD_ERROR_ARGUMENT, "NULL queue");
}
