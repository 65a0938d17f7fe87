// What functions.c offers to the kernels of callers.c. One declaration has no mark, since none needs it.
#pragma once

#include <heddle.h>
#include <stdint.h>

enum { GROUP = 32 };

typedef struct {
    double weights[4];
    uint8_t tag;
} sample;

typedef struct {
    int scale, offset;
} line;

extern HD_CONSTANT line shared_line;

HD_FUNCTION uint32_t scramble(uint32_t x);
sample reverse_sample(sample of);
HD_FUNCTION size_t flat_index(void);
HD_FUNCTION int sum_over(int (*term)(int), int count);
HD_FUNCTION int along_line(int x);
HD_FUNCTION int from_mirror_item(int value);
hd_status set_bias(hd_queue *queue, int value);
