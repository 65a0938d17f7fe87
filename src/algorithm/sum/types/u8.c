#define NAME u8
#define ITEM uint8_t
#include "../kernels.h"
