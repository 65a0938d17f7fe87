// What one thread does to a run of keys and their values.
#pragma once

#include "algorithm/sort/key.h"
#include "buckets.h"

#include <string.h>

// Where a run lies, and where it goes next.
typedef struct {
    sort_key *keys, *other_keys;
    void *values, *other_values;
    unsigned value_bytes;
} run_arrays;

INLINE run_arrays arrays_of(const sort_job *job, bool is_spare) {
    sort_arrays own = is_spare ? job->spare : job->home, other = is_spare ? job->home : job->spare;
    return (run_arrays){own.keys, other.keys, own.values, other.values, job->value_bytes};
}

INLINE void bring_home(const sort_job *job, size_t begin, size_t end) {
    memcpy((sort_key *)job->home.keys + begin, (sort_key *)job->spare.keys + begin, (end - begin) * sizeof(sort_key));
    size_t bytes = job->value_bytes, offset = begin * bytes;
    if (bytes) memcpy((char *)job->home.values + offset, (char *)job->spare.values + offset, (end - begin) * bytes);
}

INLINE key_survey survey(const sort_key *keys, size_t begin, size_t end, key_kind given) {
    sort_key differing = 0, falls = 0;
    WITH_KIND(
        given, for (size_t i = begin + 1; i < end; i++) {
            sort_key before = ordinal(keys[i - 1], kind), own = ordinal(keys[i], kind);
            differing |= before ^ own;
            falls |= before > own;
        });
    return (key_survey){differing, falls};
}

typedef struct {
    unsigned shift, mask;
} digit_field;

INLINE size_t digit_of(sort_key key, key_kind kind, digit_field field) {
    return ordinal(key, kind) >> field.shift & field.mask;
}

enum { DIGIT_BLOCK = 128 };

// Runs the statement with each `key`, its place `i` and its `digit`. Those of floats are found a block at a time, in
// vectors: one by one, they would cost more than the rest of a pass.
#define FOR_EACH_DIGIT(keys, begin, end, kind, field, ...)                                                         \
    for (size_t i = (begin); !(kind).infinity && i < (end); i++) {                                                 \
        sort_key key = (keys)[i];                                                                                  \
        size_t digit = digit_of(key, (key_kind){(kind).sign, 0}, field);                                           \
        __VA_ARGS__;                                                                                               \
    }                                                                                                              \
    for (size_t first = (begin); (kind).infinity && first < (end); first += DIGIT_BLOCK) {                         \
        uint16_t digits[DIGIT_BLOCK];                                                                              \
        size_t block_end = hd_min(first + DIGIT_BLOCK, end);                                                       \
        for (size_t i = first; i < block_end; i++) digits[i - first] = (uint16_t)digit_of((keys)[i], kind, field); \
        for (size_t i = first; i < block_end; i++) {                                                               \
            __attribute__((unused)) sort_key key = (keys)[i];                                                      \
            size_t digit = digits[i - first];                                                                      \
            __VA_ARGS__;                                                                                           \
        }                                                                                                          \
    }

INLINE void count_digits(const sort_key *keys, size_t begin, size_t end, key_kind given, digit_field field,
                         uint32_t *counts) {
    memset(counts, 0, (field.mask + 1) * sizeof *counts);
    FOR_EACH_DIGIT(keys, begin, end, given, field, counts[digit]++)
}

// Places count from `begin`.
INLINE void distribute(run_arrays in, size_t begin, size_t end, key_kind given, digit_field field, uint32_t *places) {
#define MOVE_ALL(bytes)                                                              \
    FOR_EACH_DIGIT(in.keys, begin, end, given, field, {                              \
        size_t place = begin + places[digit]++;                                      \
        in.other_keys[place] = key;                                                  \
        store_value(in.other_values, bytes, place, load_value(in.values, bytes, i)); \
    })
    if (in.value_bytes) {
        MOVE_ALL(in.value_bytes)
    } else {
        MOVE_ALL(0)
    }
#undef MOVE_ALL
}
