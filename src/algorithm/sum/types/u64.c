#define NAME u64
#define ITEM uint64_t
#include "../kernels.h"
