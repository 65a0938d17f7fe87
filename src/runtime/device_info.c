#include "runtime/devices.h"
#include "runtime/queue.h"

hd_status hd_device_count(size_t *count) {
    if (!count) return hd_fail(HD_ERROR_ARGUMENT, "hd_device_count needs the address of a size_t, not NULL");
    hd_device_set visible;
    hd_status status = hd_visible_devices(&visible);
    *count = visible.count;
    return status;
}

const hd_device_info *hd_device_at(size_t index) {
    hd_device_set visible;
    if (hd_visible_devices(&visible) != HD_OK) return NULL;
    if (index < visible.count) return &visible.devices[index]->info;
    hd_fail(HD_ERROR_NO_DEVICE, "there is no device at index %zu; hd_device_count gives %u", index, visible.count);
    return NULL;
}

const hd_device_info *hd_queue_device(hd_queue *queue) {
    if (queue) return &queue->device->info;
    hd_fail_no_queue("hd_queue_device");
    return NULL;
}
