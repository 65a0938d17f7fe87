#define KEY_BITS 8
#include "buckets/kernels.h"
#include "radix/kernels.h"
