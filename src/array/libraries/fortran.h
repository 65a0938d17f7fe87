// How BLAS and LAPACK are called.
#pragma once

#include "array/libraries/loader.h"

// All arguments are addresses, and then comes the length of each that is a letter.
typedef void fortran_routine(const void *first, ...);

// The low bytes come first, so this also serves a library whose integers have 32 bits, if the value fits.
#define INTEGER(value) (&(int64_t){value})
#define LETTER_LENGTH ((size_t)1)

// SciPy's build of OpenBLAS, on which the Python package depends, has 64-bit integers and names of its own.
#define SCIPY_OPENBLAS {"libscipy_openblas64_.so", "scipy_openblas64/lib"}

static inline bool hd_has_wide_integers(void *handle) {
    fortran_routine *any;
    return hd_find_function(handle, &any, "scipy_dgemm_64_");
}

static inline bool hd_find_routine(void *handle, fortran_routine **to, int precision, const char *name) {
    return hd_has_wide_integers(handle) ? hd_find_function(handle, to, "scipy_%c%s_64_", "sdcz"[precision], name)
                                        : hd_find_function(handle, to, "%c%s_", "sdcz"[precision], name);
}

// OpenBLAS's name and version. False for another library.
bool hd_describe_openblas(void *handle, char version[VERSION_BYTES]);
