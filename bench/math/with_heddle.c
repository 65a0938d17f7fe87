#include "../peers/heddle_queue.h"

#define KERNEL HD_KERNEL static
#define ITEM hd_global_id(0)
#define LAUNCH(...) hd_launch(queue, hd_range(on->items), __VA_ARGS__)
#include "kernels.h"
