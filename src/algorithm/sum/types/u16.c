#define NAME u16
#define ITEM uint16_t
#include "../kernels.h"
