// Keys of KEY_BITS. Each width has a file of its own, so that a driver compiles only those in use.
#pragma once

#include "job.h"

#define OF_WIDTH(name) JOIN(name##_, KEY_BITS)

typedef JOIN(JOIN(uint, KEY_BITS), _t) sort_key;

INLINE sort_key ordinal(sort_key key, key_kind kind) { return OF_WIDTH(ordinal)(key, kind); }

// Runs the statement with a `kind` whose test the compiler can take out of its loops.
#define WITH_KIND(given, ...)                                    \
    do {                                                         \
        if ((given).infinity) {                                  \
            const key_kind kind = (given);                       \
            __VA_ARGS__;                                         \
        } else {                                                 \
            const key_kind kind = {(given).sign, .infinity = 0}; \
            __VA_ARGS__;                                         \
        }                                                        \
    } while (0)
