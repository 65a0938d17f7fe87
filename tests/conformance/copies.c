#include "fixture.h"
#include "kernels.h"

enum { LARGEST = 3 << 20 };

TEST(bytes_survive_any_chain_of_spaces) {
    static uint8_t original[LARGEST], plain[2][LARGEST + 64], result[LARGEST];
    for (size_t i = 0; i < LARGEST; i++) original[i] = (uint8_t)random_bits();
    uint8_t *places[] = {plain[0],
                         plain[1],
                         allocate_zeros(HD_DEVICE, LARGEST + 64),
                         allocate_zeros(HD_DEVICE, LARGEST + 64),
                         allocate_zeros(HD_HOST, LARGEST + 64),
                         allocate_zeros(HD_SHARED, LARGEST + 64)};
    for (size_t round = 0; round < 60; round++) {
        size_t bytes = 1 + random_below(PICK(100, 100000, LARGEST - 64)), place = random_below(COUNT_OF(places));
        const uint8_t *from = original + round;
        for (int hop = 0; hop < 4; hop++) {
            place = (place + 1 + random_below(COUNT_OF(places) - 1)) % COUNT_OF(places);
            uint8_t *to = places[place] + random_below(64);
            hd_copy(queue, to, from, bytes);
            from = to;
        }
        hd_copy(queue, result, from, bytes);
        assert_ok(hd_wait(queue));
        assert_int_equal(memcmp(result, original + round, bytes), 0);
    }
}

TEST(a_plain_source_is_read_before_the_call_returns) {
    static uint32_t source[LARGEST / 4];
    static const size_t sizes[] = {4, 100000, LARGEST};
    uint32_t *device = allocate_zeros(HD_DEVICE, LARGEST);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        uint32_t last = 0;
        memset(source, 1, sizes[i]);
        hd_launch(queue, hd_range(1), fill_slowly, device, 5);
        hd_copy(queue, device, source, sizes[i]);
        memset(source, 2, sizes[i]);
        hd_copy(queue, &last, device + sizes[i] / 4 - 1, sizeof last);
        assert_ok(hd_wait(queue));
        assert_int_equal(last, 0x01010101);
    }
}

TEST(a_source_is_read_in_queue_order) {
    uint32_t *device = allocate_zeros(HD_DEVICE, 4), *pinned = allocate_zeros(HD_HOST, 4), relay = 0, results[2] = {0};
    hd_launch(queue, hd_range(1), fill_slowly, device, 5);
    hd_copy(queue, &relay, device, 4);
    hd_copy(queue, &results[0], &relay, 4);
    hd_launch(queue, hd_range(1), fill_slowly, pinned, 6);
    hd_copy(queue, &results[1], pinned, 4);
    assert_ok(hd_wait(queue));
    assert_true(results[0] == 5 && results[1] == 6);
}

TEST(a_bad_copy_is_refused) {
    char *block = allocate_zeros(HD_SHARED, 100), *freed = hd_alloc(queue, HD_DEVICE, 100), text[200] = "abcdef";
    hd_free(queue, freed);
    const struct {
        void *to, *from;
        size_t bytes;
        const char *message;
    } cases[] = {{NULL, text, 1, "destination is NULL"},
                 {block, NULL, 1, "source is NULL"},
                 {block + 1, text, 100, "byte 1 of a block of 100"},
                 {text, block, 101, "byte 0 of a block of 100"},
                 {text, freed, 1, "was freed"},
                 {text + 1, text, 2, "overlap"},
                 {text, block, SIZE_MAX, "negative size"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        if (cases[i].from == freed && !has_pool()) continue;
        hd_copy(queue, cases[i].to, cases[i].from, cases[i].bytes);
        assert_fails(hd_wait(queue), HD_ERROR_ARGUMENT, cases[i].message);
    }
    assert_ok(hd_copy(queue, NULL, NULL, 0));
    assert_ok(hd_copy(queue, text, text, 5));
    assert_ok(hd_wait(queue));
    assert_string_equal(text, "abcdef");
    assert_int_equal(block[1], 0);
}

TEST(the_cpu_can_copy_any_devices_memory) {
    hd_queue *cpu;
    assert_ok(hd_queue_create(&cpu, "cpu"));
    uint32_t *device = allocate_zeros(HD_DEVICE, 4), value = 41;
    hd_copy(cpu, device, &value, 4);
    assert_ok(hd_wait(cpu));
    hd_launch(queue, hd_range(1), increment, device);
    assert_ok(hd_wait(queue));
    hd_copy(cpu, &value, device, 4);
    assert_ok(hd_wait(cpu));
    assert_int_equal(value, 42);
    assert_int_equal(hd_pointer_space(cpu, device), is_on("cpu") ? HD_DEVICE : HD_PLAIN);
    if (!is_on("cpu")) {
        hd_free(cpu, device);
        assert_fails(hd_wait(cpu), HD_ERROR_ARGUMENT, hd_queue_device_id(queue));
    }
    hd_queue_destroy(cpu);
}
