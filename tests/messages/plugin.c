#undef NDEBUG
#include <assert.h>
#include <heddle.h>
#include <stdio.h>

static HD_KERNEL void in_plugin(int value) {
    printf("%s has %d\n", "the plugin", value);
    assert(value == 0);
}

hd_status queue_failure(hd_queue *queue) { return hd_launch(queue, hd_range(1), in_plugin, 3); }
