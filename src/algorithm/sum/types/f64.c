#define NAME f64
#define ITEM double
#include "../kernels.h"
