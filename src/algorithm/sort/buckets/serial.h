// One thread's sort. A run is ordered by as many of its highest bits as leave few keys with the same ones. What still
// ties is sorted by insertion, or if it is long, as a run of its own. A short run may take the network.
#pragma once

#include "network.h"

enum {
    MOST_INSERTED = 24,
    MOST_DIGIT_BITS = 11,
    CACHED_BYTES = 256 << 10, // a run of this size and its other place fit any core's second cache
    SPLIT_RUN_BITS = 11,      // a longer one is split into runs of about 2^this keys
    NETWORK_RUN_BITS = 8,     // likewise, where the network will take them
    FEWEST_BITS = 4,          // that a level orders by, unless no more differ
};

// Keys up to `end` that are in order by the bits of `ordered`.
typedef struct {
    size_t end;
    sort_key ordered;
    bool is_spare;
} sort_level;

typedef struct {
    unsigned passes, digit_bits;
} pass_choice;

INLINE pass_choice choose_passes(const sort_job *job, size_t count, unsigned differing_bits, bool has_exponent) {
    unsigned size = bit_length(count - 1), widest = (unsigned)hd_min(size + 1, MOST_DIGIT_BITS);
    if (differing_bits <= BUCKET_BITS) return (pass_choice){1, differing_bits};
    if (suits_network(job) && count > MOST_NETWORK_KEYS && differing_bits > 2 * widest - 2)
        return (pass_choice){1,
                             has_exponent ? MOST_DIGIT_BITS : (unsigned)hd_min(size - NETWORK_RUN_BITS, BUCKET_BITS)};
    if (count * (sizeof(sort_key) + job->value_bytes) > CACHED_BYTES)
        return (pass_choice){1, (unsigned)hd_min(hd_max(size - SPLIT_RUN_BITS, FEWEST_BITS), BUCKET_BITS)};
    if (differing_bits <= widest || size < MOST_DIGIT_BITS - 1)
        return (pass_choice){1, (unsigned)hd_min(differing_bits, widest)};
    if (differing_bits <= 2 * widest - 2) return (pass_choice){2, (differing_bits + 1) / 2};
    if (differing_bits <= 3 * BUCKET_BITS) return (pass_choice){3, (differing_bits + 2) / 3};
    // Few of an exponent's values occur, so the highest bits of floats tell few apart.
    return has_exponent ? (pass_choice){3, size / 3 + 4} : (pass_choice){2, size / 2 + 3};
}

// Gives what it has ordered: all bits, if the run is now sorted and at home.
INLINE sort_level order_run(const sort_job *job, size_t begin, size_t end, bool is_spare) {
    key_survey found = survey(arrays_of(job, is_spare).keys, begin, end, job->kind);
    if (found.is_unsorted) {
        unsigned highest = bit_length(found.differing), lowest = (unsigned)__builtin_ctzll(found.differing);
        if (highest - lowest > MOST_DIGIT_BITS && suits_network(job) && end - begin <= MOST_NETWORK_KEYS &&
            sort_by_network((sort_key *)job->home.keys + begin, arrays_of(job, is_spare).keys + begin, end - begin,
                            job->kind))
            return (sort_level){end, (sort_key)UINT64_MAX, false};
        pass_choice choice =
            choose_passes(job, end - begin, highest - lowest, job->kind.infinity && highest == KEY_BITS);
        unsigned shift = highest - (unsigned)hd_min(choice.passes * choice.digit_bits, highest - lowest);
        digit_field field = {shift, (1U << choice.digit_bits) - 1};
        for (; field.shift < highest; field.shift += choice.digit_bits, is_spare = !is_spare) {
            uint32_t places[1 << MOST_DIGIT_BITS];
            run_arrays in = arrays_of(job, is_spare);
            count_digits(in.keys, begin, end, job->kind, field, places);
            for (uint32_t digit = 0, place = 0; digit <= field.mask; digit++) {
                uint32_t count = places[digit];
                places[digit] = place;
                place += count;
            }
            distribute(in, begin, end, job->kind, field, places);
        }
        if (shift > lowest) return (sort_level){end, (sort_key)(UINT64_MAX << shift), is_spare};
    }
    if (is_spare) bring_home(job, begin, end);
    return (sort_level){end, (sort_key)UINT64_MAX, false};
}

INLINE bool ties(const sort_key *keys, size_t first, size_t other, sort_level level, key_kind kind) {
    return other < level.end && !((ordinal(keys[first], kind) ^ ordinal(keys[other], kind)) & level.ordered);
}

INLINE size_t end_of_tie(const sort_key *keys, size_t first, sort_level level, key_kind kind) {
    size_t last = first, step = 1;
    for (; ties(keys, first, last + step, level, kind); step *= 2) last += step;
    while (step /= 2) last += ties(keys, first, last + step, level, kind) ? step : 0;
    return last + 1;
}

// Inserts keys into the sorted ones at home, which start at `begin`. Stops at a long tie or the level's end.
INLINE size_t insert_short_ties(const sort_job *job, size_t begin, size_t next, sort_level level, key_kind kind) {
    run_arrays in = arrays_of(job, level.is_spare), home = arrays_of(job, false);
    unsigned bytes = job->value_bytes;
    for (; next < level.end && !ties(in.keys, next, next + MOST_INSERTED, level, kind); next++) {
        sort_key key = in.keys[next];
        uint64_t value = load_value(in.values, bytes, next);
        size_t place = next;
        for (; place > begin && ordinal(home.keys[place - 1], kind) > ordinal(key, kind); place--) {
            home.keys[place] = home.keys[place - 1];
            store_value(home.values, bytes, place, load_value(home.values, bytes, place - 1));
        }
        home.keys[place] = key;
        store_value(home.values, bytes, place, value);
    }
    return next;
}

// Leaves the keys at home.
INLINE void sort_serially(const sort_job *job, size_t begin, size_t end, bool is_spare) {
    sort_level levels[KEY_BITS / FEWEST_BITS + 1];
    levels[0] = (sort_level){end, 0, is_spare};
    for (size_t next = begin, depth = 0; next < end;) {
        while (next == levels[depth].end) depth--;
        sort_level level = levels[depth];
        WITH_KIND(job->kind, next = insert_short_ties(job, begin, next, level, kind));
        if (next == level.end) continue;
        size_t tie_end = end_of_tie(arrays_of(job, level.is_spare).keys, next, level, job->kind);
        level = order_run(job, next, tie_end, level.is_spare);
        if (level.ordered == (sort_key)UINT64_MAX)
            next = tie_end;
        else
            levels[++depth] = level;
    }
}
