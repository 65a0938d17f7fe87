#include "../peers/heddle_queue.h"

#include <heddle/random.h>

#define KERNEL HD_KERNEL static
#define ITEM hd_global_id(0)
#define LAUNCH(...) hd_launch(queue, hd_range(on->items), __VA_ARGS__)
#define GENERATOR(name, seed, stream) hd_random name = hd_random_at(seed, stream, 0)
#define DRAW(distribution, generator) hd_random_##distribution(generator)
#include "kernels.h"
