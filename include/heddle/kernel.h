/** @file
 * What kernels are written with.
 */
#ifndef HEDDLE_KERNEL_H
#define HEDDLE_KERNEL_H

#include "status.h"
#include <stddef.h>

/** @def HD_KERNEL
 * Marks a `void` function as a kernel. Any compiler can build a declaration; a definition needs heddle-cc.
 */
#if defined(__GNUC__) && defined(__ELF__)
/* heddle-cc knows a kernel by this section, and empties it. */
#define HD_KERNEL HD_LINKAGE_ __attribute__((__used__, __section__("heddle_unbuilt_kernels")))
#else
#define HD_KERNEL HD_LINKAGE_
#endif

/** @def HD_FUNCTION
 * Marks a function that kernels of other files may call. It is a host function too. Those files may declare it with or
 * without the mark. Compile its definition with heddle-cc, and link with heddle-cc.
 */
#if defined(__HEDDLE__) && !defined(__cplusplus)
#define HD_FUNCTION __attribute__((__section__("heddle_functions")))
#else
#define HD_FUNCTION HD_LINKAGE_
#endif

/* Another compiler would make a kernel into host code that runs once, on pointers that the host may not reach. So we
 * have it refuse: gcc by a clash in the section, and both gcc and clang at the first use of a kernel-side function.
 */
#if defined(__GNUC__) && defined(__ELF__) && !defined(__clang__)
static const char hd_a_file_that_defines_kernels_needs_heddle_cc
    __attribute__((__used__, __section__("heddle_unbuilt_kernels"))) = 0;
#endif

#if (defined(__HEDDLE__) && !defined(__cplusplus)) || !defined(__GNUC__) || (defined(__clang__) && __clang_major__ < 14)
#define HD_KERNEL_SIDE_
#else
#define HD_KERNEL_SIDE_ __attribute__((__error__("this is kernel code: compile it as C, with heddle-cc")))
#endif

/** This work-item's index in a dimension of the range; 0 past the range's dimensions. */
HD_API_ HD_KERNEL_SIDE_ size_t hd_global_id(unsigned dimension);

/** The range's size in a dimension; 1 past the range's dimensions. */
HD_API_ HD_KERNEL_SIDE_ size_t hd_global_size(unsigned dimension);

#endif
