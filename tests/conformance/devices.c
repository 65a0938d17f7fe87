#include "fixture.h"

TEST(the_device_describes_itself) {
    const hd_device_info *device = hd_queue_device(queue);
    assert_string_equal(device->id, hd_queue_device_id(queue));
    assert_memory_equal(device->id, device->backend, strlen(device->backend));
    assert_true(*device->name && *device->vendor && *device->architecture);
    assert_true(device->compute_units > 0 && device->max_alloc_bytes > 0);
    assert_true(device->max_alloc_bytes <= device->memory_bytes);
    if (device->is_gpu) assert_true(device->max_group_size >= 256 && device->local_memory_bytes >= 32768);
    if (!is_on("opencl")) assert_true(device->has_double && device->is_gpu == !is_on("cpu"));
    assert_null(hd_queue_device(NULL));
}

TEST(every_listed_device_can_be_selected) {
    size_t count, matches = 0;
    assert_ok(hd_device_count(&count));
    for (size_t i = 0; i < count; i++) {
        hd_queue *other;
        assert_ok(hd_queue_create(&other, hd_device_at(i)->id));
        assert_ptr_equal(hd_queue_device(other), hd_device_at(i));
        matches += hd_device_at(i) == hd_queue_device(queue);
        hd_queue_destroy(other);
    }
    assert_int_equal(matches, 1);
    assert_null(hd_device_at(count));
    assert_contains(hd_last_error(), "no device at index");
    assert_fails(hd_device_count(NULL), HD_ERROR_ARGUMENT, "not NULL");
}
