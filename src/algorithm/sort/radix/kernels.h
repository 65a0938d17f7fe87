// The radix sort's kernels for keys of KEY_BITS.
#include "tile.h"

// A sweep counts all bytes at once.
enum { COUNTED_BYTES = IS_SWEEP ? sizeof(sort_key) : 1 };

INLINE void count_key(unsigned counts[COUNTED_BYTES][DIGITS], sort_key number, unsigned pass_byte) {
#pragma unroll
    for (unsigned i = 0; i < COUNTED_BYTES; i++)
        hd_atomic_add(&counts[i][byte_of(number, IS_SWEEP ? i : pass_byte)], 1);
}

INLINE void count_chunk(const radix_pass *pass, unsigned counts[COUNTED_BYTES][DIGITS], key_kind kind) {
    size_t first = hd_group_id(0) * pass->chunk_keys, end = hd_min(first + pass->chunk_keys, pass->count);
    const sort_key *keys = pass->from.keys;
    for (; first + CHUNK_TILE <= end; first += CHUNK_TILE) {
        sort_key held[CHUNK_KEYS];
        EACH_KEY (i, CHUNK_KEYS) held[i] = (keys + first + item())[(size_t)i * CHUNK_GROUP];
        EACH_KEY (i, CHUNK_KEYS) count_key(counts, ordinal(held[i], kind), pass->byte);
    }
#pragma nounroll
    for (size_t i = first + item(); i < end; i += CHUNK_GROUP) count_key(counts, ordinal(keys[i], kind), pass->byte);
}

INLINE void count_in_group(const radix_pass *pass) {
    HD_LOCAL unsigned counts[COUNTED_BYTES][DIGITS];
    for (unsigned byte = 0; byte < COUNTED_BYTES; byte++) counts[byte][item()] = 0;
    hd_barrier();
    WITH_KIND(pass->kind, count_chunk(pass, counts, kind));
    hd_barrier();
    if (!IS_SWEEP) {
        pass->before_chunks[hd_group_id(0) * DIGITS + item()] = counts[0][item()];
        return;
    }
#pragma nounroll
    for (unsigned byte = 0; byte < COUNTED_BYTES; byte++) {
        hd_atomic_add(&pass->totals[byte * DIGITS + item()], sum_of_lower_digits(counts[byte][item()]));
        hd_barrier();
    }
}

HD_KERNEL HD_GROUP_LIMIT(CHUNK_GROUP) static void OF_WIDTH(hd_radix_count)(radix_pass pass) {
    if (!ON_CPU) count_in_group(&pass);
}

INLINE void move_chunk(const radix_pass *pass) {
    HD_LOCAL uint64_t ordered[CHUNK_TILE];
    size_t chunk = hd_group_id(0), end = hd_min((chunk + 1) * pass->chunk_keys, pass->count);
    uint64_t next = hd_group_exclusive_sum(pass->totals[item()]) + pass->before_chunks[chunk * DIGITS + item()];
    for (size_t tile = chunk * (pass->chunk_keys / CHUNK_TILE); tile * CHUNK_TILE < end; tile++)
        move_tile(pass, (radix_tile){CHUNK_KEYS, pass->value_bytes, ordered, tile, &next});
}

HD_KERNEL HD_GROUP_LIMIT(CHUNK_GROUP) static void OF_WIDTH(hd_radix_move_chunks)(radix_pass pass) {
    if (!ON_CPU && !IS_SWEEP) move_chunk(&pass);
}

// Tiles go to groups in the order in which those start, so none waits for one that has not.
INLINE unsigned take_ticket(const radix_pass *pass) {
    HD_LOCAL unsigned ticket;
    if (!item()) ticket = hd_atomic_add(pass->ticket, 1);
    hd_barrier();
    return ticket;
}

#define SWEEP(value_bytes) JOIN(OF_WIDTH(hd_radix_sweep), _with_##value_bytes)
#define DEFINE_SWEEP(value_bytes)                                                                           \
    HD_KERNEL HD_GROUP_LIMIT(SWEEP_GROUP) static void SWEEP(value_bytes)(radix_pass pass) {                 \
        enum { KEYS = SWEEP_KEYS(SWEEP_GROUP, KEY_BITS / 8, value_bytes) };                                 \
        HD_LOCAL uint64_t ordered[KEYS * SWEEP_GROUP * WIDEST(KEY_BITS / 8, value_bytes) / 8];              \
        if (IS_SWEEP) move_tile(&pass, (radix_tile){KEYS, value_bytes, ordered, take_ticket(&pass), NULL}); \
    }
DEFINE_SWEEP(0)
DEFINE_SWEEP(4)
DEFINE_SWEEP(8)

const radix_kernels OF_WIDTH(hd_radix) = {
    OF_WIDTH(hd_radix_count), OF_WIDTH(hd_radix_move_chunks), {SWEEP(0), SWEEP(4), SWEEP(8)}};
