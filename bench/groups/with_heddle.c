#include "../peers/heddle_queue.h"
#include "works.h"

#include <math.h>
#include <string.h>

#define KERNEL HD_KERNEL static
#define GLOBAL
#define LOCAL HD_LOCAL
#define LOCAL_ID hd_local_id
#define LOCAL_SIZE hd_local_size
#define GROUP_ID hd_group_id
#define GLOBAL_ID hd_global_id
#define GLOBAL_SIZE hd_global_size
#define BARRIER hd_barrier
#define ATOMIC_ADD hd_atomic_add
#define SQRT sqrtf
#define GROUP_SUM hd_group_sum
#define GROUP_EXCLUSIVE_SUM hd_group_exclusive_sum
#include "kernels.h"

#define LAUNCH(name, ...) \
    if (strcmp(on->kernel, #name) == 0) hd_launch(queue, shape, name, __VA_ARGS__);

bool peer_launch(const job *on) {
    hd_shape shape = hd_grid(hd_range(on->groups[0], on->groups[1]), hd_range(on->group[0], on->group[1]));
    GROUP_KERNELS(LAUNCH)
    return true;
}
