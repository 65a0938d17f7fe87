#include "library.h"

uint32_t mix(uint32_t x);

HD_CONSTANT line shared_line = {2, 1};

// The other two files have statics of these names too.
static HD_CONSTANT int bias = 1000;
static const uint32_t table[] = {1, 20, 300, 4000};
static uint32_t helper(uint32_t x) { return x + table[x % 4]; }

HD_FUNCTION uint32_t scramble(uint32_t x) { return helper(mix(x)); }

HD_FUNCTION sample reverse_sample(sample of) {
    return (sample){{of.weights[3], of.weights[2], of.weights[1], of.weights[0]}, (uint8_t)~of.tag};
}

HD_FUNCTION size_t flat_index(void) { return hd_global_id(1) * hd_global_size(0) + hd_global_id(0); }

HD_FUNCTION int sum_over(int (*term)(int), int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) sum += term(i);
    return sum;
}

HD_FUNCTION int along_line(int x) { return x * shared_line.scale + shared_line.offset + bias; }

HD_FUNCTION int from_mirror_item(int value) {
    HD_LOCAL int tile[GROUP];
    tile[hd_local_id(0)] = value;
    hd_barrier();
    return tile[GROUP - 1 - hd_local_id(0)] + hd_group_sum(1);
}

hd_status set_bias(hd_queue *queue, int value) { return hd_constant_set(queue, &bias, &value); }
