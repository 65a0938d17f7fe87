#include "arrays.h"

TEST(fill_sets_items_of_any_size_at_any_address) {
    for (int round = 0; round < 60; round++) {
        size_t item_bytes = PICK(1, 2, 3, 4, 8, 12, 16, 24, 200, 4099);
        size_t count = PICK(0, 1, 2, 255, 4097, 9001) % (200000 / item_bytes);
        char *value = random_bytes(item_bytes), *expected = malloc(count * item_bytes + 1);
        if (!random_below(4)) memset(value, 0, item_bytes);
        for (size_t i = 0; i < count; i++) memcpy(expected + i * item_bytes, value, item_bytes);
        guarded_array out = upload(NULL, count * item_bytes, PICK(0, 0, 1, 2, 4, 8));
        assert_ok(hd_fill_(queue, out.items, value, item_bytes, count));
        assert_holds(out, expected);
        free(value), free(expected);
    }
}

static float *counted(float *pointer, int *calls) {
    ++*calls;
    return pointer;
}

TEST(fill_converts_its_value_and_evaluates_arguments_once) {
    typedef struct {
        short x, y, z;
    } point;
    float *floats = allocate_zeros(HD_SHARED, 3 * sizeof *floats);
    point *points = allocate_zeros(HD_SHARED, 2 * sizeof *points), corner = {1, 2, 3};
    int value = 7, calls = 0;
    assert_ok(hd_fill(queue, counted(floats, &calls), value++, 2));
    assert_ok(hd_fill(queue, points, corner, 2));
    assert_ok(hd_wait(queue));
    assert_true(calls == 1 && value == 8);
    assert_true(floats[0] == 7 && floats[1] == 7 && floats[2] == 0);
    assert_memory_equal(&points[1], &corner, sizeof corner);
}
