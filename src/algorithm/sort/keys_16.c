#define KEY_BITS 16
#include "buckets/kernels.h"
#include "radix/kernels.h"
