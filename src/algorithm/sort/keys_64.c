#define KEY_BITS 64
#include "buckets/kernels.h"
#include "radix/kernels.h"
