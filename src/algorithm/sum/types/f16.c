#define NAME f16
#define ITEM hd_half_
#define SUM_NAME f32
#define SUM float
#include "../kernels.h"
