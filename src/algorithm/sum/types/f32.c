#define NAME f32
#define ITEM float
#include "../kernels.h"
