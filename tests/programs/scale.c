// A kernel in a file of its own, for the tests that link in many ways.
#include <heddle.h>

HD_KERNEL void scale(float *values, float factor) { values[hd_global_id(0)] *= factor; }
