#define NAME u32
#define ITEM uint32_t
#include "../kernels.h"
