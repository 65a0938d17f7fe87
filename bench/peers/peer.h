// What Heddle and each peer supply to a harness, beside their kernels. Any failure ends the program.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
#define EXTERN_C extern "C"
#else
#define EXTERN_C
#endif

EXTERN_C void peer_start(void);
EXTERN_C void *peer_allocate(size_t bytes);
EXTERN_C void peer_release(void *memory);
EXTERN_C void peer_copy(void *to, const void *from, size_t bytes); // and waits
EXTERN_C void peer_wait(void);

// The seconds that the work between these takes, on the device's clock if it is a GPU. The second waits.
EXTERN_C void peer_begin_timing(void);
EXTERN_C double peer_end_timing(void);
