// The sorts' macros, and what they refuse.
#include "arrays.h"

#include <math.h>
#include <sys/mman.h>

static int calls;
static void *counted(void *pointer) { return calls++, pointer; }

TEST(sort_finds_the_types_and_evaluates_arguments_once) {
    typedef struct {
        char name[3];
    } label;
    guarded_array shorts = upload((short[]){5, -7, 0}, 3 * sizeof(short), 0);
    guarded_array floats = upload((float[]){NAN, 0.0F, -0.0F, -1}, 4 * sizeof(float), 0);
    guarded_array labels = upload((label[]){{"a"}, {"b"}, {"c"}, {"d"}}, 4 * sizeof(label), 0);
    calls = 0;
    assert_ok(hd_sort(queue, (short *)counted(shorts.items), 3));
    assert_ok(hd_sort_by_key(queue, (float *)floats.items, (label *)counted(labels.items), 4));
    assert_ok(hd_sort_by_key(queue, (float *)counted(floats.items), (label *)labels.items, 4));
    assert_int_equal(calls, 3);
    assert_holds(shorts, (short[]){-7, 0, 5});
    assert_holds(floats, (float[]){-1, 0.0F, -0.0F, NAN});
    assert_holds(labels, (label[]){{"d"}, {"b"}, {"c"}, {"a"}});
}

static void assert_refused(hd_status status, hd_status expected, const char *message_part) {
    assert_fails(status, expected, message_part);
    assert_fails(hd_wait(queue), expected, message_part);
}

TEST(sort_refuses_bad_arrays_and_leaves_the_data) {
    static const int contents[] = {8, 7, 6, 5, 4, 3, 2, 1};
    guarded_array array = upload(contents, sizeof contents, 0);
    int *keys = array.items, *none = NULL;
    assert_ok(hd_sort_by_key(queue, none, none, 0));
    assert_refused(hd_sort_by_key(queue, keys, keys, 4), HD_ERROR_ARGUMENT, "'keys' and 'values' overlap");
    assert_refused(hd_sort_by_key(queue, keys, keys + 3, 4), HD_ERROR_ARGUMENT, "overlap");
    assert_refused(hd_sort_by_key(queue, keys + 1, (char *)keys + 1, 4), HD_ERROR_ARGUMENT, "overlap");
    assert_refused(hd_sort(queue, none, 4), HD_ERROR_ARGUMENT, "'keys' is NULL");
    assert_refused(hd_sort_by_key(queue, keys, none, 4), HD_ERROR_ARGUMENT, "'values' is NULL");
    assert_refused(hd_sort_(queue, (char *)keys + 1, HD_I32_, 4), HD_ERROR_ARGUMENT, "align it to 4 bytes");
    assert_refused(hd_sort(queue, keys, 100000), HD_ERROR_ARGUMENT, "count items and not bytes");
    assert_refused(hd_sort(queue, keys, (size_t)-1), HD_ERROR_ARGUMENT, "negative count");
    assert_fails(hd_sort(NULL, keys, 4), HD_ERROR_ARGUMENT, "hd_sort");
    assert_holds(array, contents);
}

TEST(sort_takes_values_right_after_the_keys) {
    guarded_array array = upload((int[]){3, 1, 2, 30, 10, 20}, 6 * sizeof(int), 0);
    assert_ok(hd_sort_by_key(queue, (int *)array.items, (int *)array.items + 3, 3));
    assert_holds(array, (int[]){1, 2, 3, 10, 20, 30});
}

static void assert_lacks_scratch(int *keys, size_t bytes) {
    static const int contents[] = {4, 3, 2, 1};
    int found[COUNT_OF(contents)];
    assert_ok(hd_copy(queue, keys, contents, sizeof contents));
    assert_refused(hd_sort(queue, keys, bytes / sizeof *keys), HD_ERROR_MEMORY, "bytes of scratch memory");
    assert_ok(hd_copy(queue, found, keys, sizeof found));
    assert_ok(hd_wait(queue));
    assert_memory_equal(found, contents, sizeof found);
}

// On the CPU, keys past the first page cannot be touched, and so take no memory.
TEST(sort_without_memory_for_scratch_leaves_the_data) {
    const hd_device_info *device = hd_queue_device(queue);
    if (is_on("cpu")) {
        if (has_checks()) skip(); // they refuse plain memory
        size_t bytes = device->memory_bytes + 4096;
        void *keys = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        assert_true(keys != MAP_FAILED && mprotect(keys, 4096, PROT_READ | PROT_WRITE) == 0);
        assert_lacks_scratch(keys, bytes);
        munmap(keys, bytes);
        return;
    }
    if (!runs_large_tests()) skip();
    size_t bytes = is_on("opencl") ? device->max_alloc_bytes - 4096 : device->memory_bytes / 5 * 3;
    int *keys = hd_alloc(queue, HD_DEVICE, bytes);
    assert_non_null(keys);
    assert_lacks_scratch(keys, bytes);
    hd_free(queue, keys);
}
