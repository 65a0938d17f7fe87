// How a group moves a tile's keys and values to their places for one digit.
#pragma once

#include "algorithm/prefetch.h"
#include "algorithm/sort/key.h"
#include "look_back.h"
#include "ranking.h"

enum { MOST_KEYS = SWEEP_KEYS(SWEEP_GROUP, 1, 0), PREFETCH_BYTES = 1 << 20 };

// An OpenCL driver takes seconds to compile a barrier for each key.
#if HD_ARCH_SPIRV
#define EACH_KEY(i, count) _Pragma("nounroll") for (int i = 0; i < (count); i++)
#else
#define EACH_KEY(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)
#endif

INLINE unsigned byte_of(sort_key number, unsigned byte) { return (unsigned)(number >> 8 * byte) % DIGITS; }

typedef struct {
    int item_keys;
    unsigned value_bytes;
    void *ordered; // local memory for the tile's keys, and then for its values
    size_t number;
    uint64_t *next; // in a chunk, where the keys of the item's digit go; a sweep's tile looks back instead
} radix_tile;

// What an item holds. Its keys lie a team's width apart as they arrive, and a group's as they leave.
typedef struct {
    sort_key keys[MOST_KEYS];
    uint64_t values[MOST_KEYS];
    unsigned places[MOST_KEYS];           // in the ordered tile
    unsigned digits[(MOST_KEYS + 3) / 4]; // four to a register
} item_share;

INLINE void hold_digit(item_share *own, int i, unsigned digit) {
    own->digits[i / 4] = (i % 4 ? own->digits[i / 4] : 0) | digit << i % 4 * 8;
}

INLINE unsigned held_digit(const item_share *own, int i) { return own->digits[i / 4] >> i % 4 * 8 & (DIGITS - 1); }

INLINE int size_of(radix_tile tile) { return tile.item_keys * GROUP; }
INLINE int count_of(const radix_pass *pass, radix_tile tile) {
    return (int)hd_min(pass->count - tile.number * size_of(tile), size_of(tile));
}

// A whole tile has code of its own, without a test for each key. Elsewhere than on NVIDIA, less code counts for more.
INLINE bool is_whole(const radix_pass *pass, radix_tile tile) {
    return IS_SWEEP && count_of(pass, tile) == size_of(tile);
}

INLINE int first_arriving(radix_tile tile) { return (int)(team() * tile.item_keys * LANES + lane()); }

// The last tile is filled up with the greatest key.
INLINE void load_keys(const radix_pass *pass, radix_tile tile, item_share *own) {
    const sort_key *from = (const sort_key *)pass->from.keys + tile.number * size_of(tile) + first_arriving(tile);
    int left = count_of(pass, tile) - first_arriving(tile);
    if (is_whole(pass, tile))
        EACH_KEY (i, tile.item_keys) own->keys[i] = from[(size_t)i * LANES];
    else
        EACH_KEY (i, tile.item_keys)
            own->keys[i] = i * LANES < left ? from[(size_t)i * LANES] : (sort_key)~pass->kind.sign;
}

INLINE void load_values(const radix_pass *pass, radix_tile tile, item_share *own) {
    unsigned bytes = tile.value_bytes;
    const char *from = (const char *)pass->from.values + (tile.number * size_of(tile) + first_arriving(tile)) * bytes;
    int left = count_of(pass, tile) - first_arriving(tile);
    if (is_whole(pass, tile))
        EACH_KEY (i, tile.item_keys) own->values[i] = load_value(from, bytes, (size_t)i * LANES);
    else
        EACH_KEY (i, tile.item_keys) own->values[i] = i * LANES < left ? load_value(from, bytes, (size_t)i * LANES) : 0;
}

INLINE void count_digits_of_team(const radix_pass *pass, radix_tile tile, item_share *own, unsigned counts[DIGITS]) {
    for (unsigned i = 0; i < DIGITS / LANES; i++) counts[i * LANES + lane()] = 0;
    team_barrier();
    WITH_KIND(
        pass->kind, EACH_KEY (i, tile.item_keys) {
            unsigned digit = byte_of(ordinal(own->keys[i], kind), pass->byte);
            hd_atomic_add(&counts[digit], 1);
            hold_digit(own, i, digit);
        });
}

INLINE bool owns_digit(void) { return (int)GROUP == DIGITS || item() < DIGITS; }

typedef struct {
    unsigned start, count;
} digit_run;

// Turns each team's counts into its first places. Gives the run of the item's digit in the ordered tile.
INLINE digit_run place_teams(const radix_pass *pass, radix_tile tile, unsigned places[TEAMS][DIGITS]) {
    digit_run run = {0};
    if (owns_digit()) {
        for (unsigned i = 0; i < TEAMS; i++) run.count += places[i][item()];
        if (IS_SWEEP) tell_count(pass, tile.number, item(), run.count);
    }
    run.start = sum_of_lower_digits(run.count);
    if (owns_digit())
        for (unsigned i = 0, place = run.start; i < TEAMS; i++) {
            unsigned count = places[i][item()];
            places[i][item()] = place;
            place += count;
        }
    return run;
}

INLINE uint64_t find_start(const radix_pass *pass, radix_tile tile, digit_run run) {
    if (IS_SWEEP) return look_back(pass, tile.number, item(), run.count);
    *tile.next += run.count;
    return *tile.next - run.count;
}

INLINE void store_keys(const radix_pass *pass, radix_tile tile, item_share *own, const uint64_t *moves, key_kind kind,
                       int left) {
    EACH_KEY (i, tile.item_keys) {
        sort_key key = ((const sort_key *)tile.ordered + item())[(size_t)i * GROUP];
        unsigned digit = byte_of(ordinal(key, kind), pass->byte);
        size_t place = moves[digit] + item() + (size_t)i * GROUP;
        if (i * GROUP < left) ((sort_key *)pass->to.keys)[place] = key;
        hold_digit(own, i, digit);
    }
}

INLINE void store_values(const radix_pass *pass, radix_tile tile, const item_share *own, const uint64_t *moves,
                         int left) {
    EACH_KEY (i, tile.item_keys) {
        uint64_t value = load_value(tile.ordered, tile.value_bytes, item() + (size_t)i * GROUP);
        size_t place = moves[held_digit(own, i)] + item() + (size_t)i * GROUP;
        if (i * GROUP < left) store_value(pass->to.values, tile.value_bytes, place, value);
    }
}

INLINE void move_tile(const radix_pass *pass, radix_tile tile) {
    HD_LOCAL unsigned places[TEAMS][DIGITS];
    HD_LOCAL uint64_t moves[DIGITS]; // from a place in the ordered tile to that in the array
    item_share own;

    load_keys(pass, tile, &own);
    unsigned tile_bytes = size_of(tile) * sizeof(sort_key);
    prefetch_tile(pass->from.keys, pass->count * sizeof(sort_key), tile.number * tile_bytes + PREFETCH_BYTES,
                  tile_bytes, GROUP);
    count_digits_of_team(pass, tile, &own, places[team()]);
    hd_barrier();
    digit_run run = place_teams(pass, tile, places);
    hd_barrier();
    EACH_KEY (i, tile.item_keys) {
        own.places[i] = take_place(places[team()], held_digit(&own, i));
        ((sort_key *)tile.ordered)[own.places[i]] = own.keys[i];
    }
    if (tile.value_bytes) load_values(pass, tile, &own); // these arrive while the keys leave
    if (owns_digit()) moves[item()] = find_start(pass, tile, run) - run.start;
    hd_barrier();

    int left = count_of(pass, tile) - (int)item();
    if (is_whole(pass, tile))
        WITH_KIND(pass->kind, store_keys(pass, tile, &own, moves, kind, size_of(tile)));
    else
        store_keys(pass, tile, &own, moves, pass->kind, left);
    if (!tile.value_bytes) return;

    hd_barrier();
    EACH_KEY (i, tile.item_keys) store_value(tile.ordered, tile.value_bytes, own.places[i], own.values[i]);
    hd_barrier();
    if (is_whole(pass, tile))
        store_values(pass, tile, &own, moves, size_of(tile));
    else
        store_values(pass, tile, &own, moves, left);
}
