#define KEY_BITS 32
#include "buckets/kernels.h"
#include "radix/kernels.h"
