#ifndef KERNELS_H
#define KERNELS_H

#include <heddle.h>

// C and C++ launch the kernel themselves.
HD_KERNEL void square(double *values);

// Fortran has no macros, and calls this.
hd_status launch_square(hd_queue *queue, size_t count, double *values);

#endif
