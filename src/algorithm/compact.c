// Counts each tile's flags, scans the counts, and then moves each tile's items to their place.
#include "algorithm/sum/scan.h"
#include "algorithm/words.h"

// The flags of a run are one mask.
enum { RUN = 32, FLAG_TILE = GROUP * RUN };

typedef struct {
    void *out;
    const void *in, *flags;
    size_t count, item_words;
    uint64_t *ends; // for each tile: how many it keeps, and after the scan where those end
    unsigned word_bytes, flag_bytes;
} compaction;

// A bit for each byte that is not 0. The product gathers the bytes' top bits.
INLINE uint32_t mask_of_bytes(uint32_t bytes) {
    const uint32_t low_bits = 0x7f7f7f7f;
    return ((((bytes & low_bits) + low_bits) | bytes) & ~low_bits) * 0x00204081 >> 28;
}

INLINE uint32_t mask_of_packs(const void *flags, unsigned flag_bytes) {
    typedef uint32_t pack __attribute__((ext_vector_type(4)));
    uint32_t mask = 0;
    UNROLLED for (unsigned i = 0; i < RUN / sizeof(pack) * flag_bytes; i++) {
        pack words = ((const pack *)flags)[i];
        UNROLLED for (unsigned k = 0; k < 4; k++) mask |= (flag_bytes == 1 ? mask_of_bytes(words[k]) : words[k] != 0)
                                                          << (4 * i + k) * (4 / flag_bytes);
    }
    return mask;
}

INLINE uint32_t mask_of_run(const compaction *job, size_t first) {
    if (first >= job->count) return 0;
    const char *flags = (const char *)job->flags + first * job->flag_bytes;
    unsigned count = items_from(first, job->count, RUN);
    if (count == RUN && (uintptr_t)flags % 16 == 0) {
        if (job->flag_bytes == sizeof(uint8_t)) return mask_of_packs(flags, sizeof(uint8_t));
        if (job->flag_bytes == sizeof(uint32_t)) return mask_of_packs(flags, sizeof(uint32_t));
    }
    uint32_t mask = 0;
    for (unsigned i = 0; i < count; i++) mask |= (uint32_t)(hd_word_at(flags, job->flag_bytes, i) != 0) << i;
    return mask;
}

// Gives the list's new length.
INLINE unsigned list_run(uint16_t *kept, unsigned length, uint32_t mask, unsigned first) {
    for (; mask; mask &= mask - 1) kept[length++] = (uint16_t)(first + (unsigned)__builtin_ctz(mask));
    return length;
}

// The items that share a tile. Four loads of each are under way at a time.
#if HD_ARCH_CPU
enum { MOVERS = 1 };
#else
enum { MOVERS = GROUP };
#endif

#define DEFINE_MOVE(bits)                                                                                        \
    INLINE void move_##bits(uint##bits##_t *out, const uint##bits##_t *in, size_t words, const uint16_t *kept,   \
                            unsigned length, unsigned i) {                                                       \
        for (; words == 1 && i + 3 * MOVERS < length; i += 4 * MOVERS) {                                         \
            uint##bits##_t held[4];                                                                              \
            UNROLLED for (unsigned k = 0; k < 4; k++) held[k] = in[kept[i + k * MOVERS]];                        \
            UNROLLED for (unsigned k = 0; k < 4; k++) out[i + k * MOVERS] = held[k];                             \
        }                                                                                                        \
        for (; i < length; i += MOVERS)                                                                          \
            _Pragma("nounroll") for (size_t k = 0; k < words; k++) out[i * words + k] = in[kept[i] * words + k]; \
    }
DEFINE_MOVE(8)
DEFINE_MOVE(16)
DEFINE_MOVE(32)
DEFINE_MOVE(64)

INLINE void move_kept(const compaction *job, size_t tile, const uint16_t *kept, unsigned mover) {
    size_t begin = tile ? job->ends[tile - 1] : 0, item_bytes = job->item_words * job->word_bytes;
    unsigned length = (unsigned)(job->ends[tile] - begin);
    void *out = (char *)job->out + begin * item_bytes;
    const void *in = (const char *)job->in + tile * FLAG_TILE * item_bytes;
    switch (job->word_bytes) {
    case sizeof(uint8_t): move_8(out, in, job->item_words, kept, length, mover); break;
    case sizeof(uint16_t): move_16(out, in, job->item_words, kept, length, mover); break;
    case sizeof(uint32_t): move_32(out, in, job->item_words, kept, length, mover); break;
    default: move_64(out, in, job->item_words, kept, length, mover);
    }
}

#if HD_ARCH_CPU
HD_KERNEL static void hd_compact_count(compaction job) {
    size_t tile = hd_global_id(0);
    unsigned length = 0;
    for (unsigned first = 0; first < FLAG_TILE; first += RUN)
        length += (unsigned)__builtin_popcount(mask_of_run(&job, tile * FLAG_TILE + first));
    job.ends[tile] = length;
}

HD_KERNEL static void hd_compact_move(compaction job) {
    size_t tile = hd_global_id(0);
    uint16_t kept[FLAG_TILE];
    for (unsigned first = 0, length = 0; first < FLAG_TILE; first += RUN)
        length = list_run(kept, length, mask_of_run(&job, tile * FLAG_TILE + first), first);
    move_kept(&job, tile, kept, 0);
}
#else
HD_KERNEL HD_GROUP_LIMIT(GROUP) static void hd_compact_count(compaction job) {
    int length = hd_group_sum(__builtin_popcount(mask_of_run(&job, hd_global_id(0) * RUN)));
    if (hd_local_id(0) == 0) job.ends[hd_group_id(0)] = (uint64_t)length;
}

HD_KERNEL HD_GROUP_LIMIT(GROUP) static void hd_compact_move(compaction job) {
    HD_LOCAL uint16_t kept[FLAG_TILE];
    unsigned index = (unsigned)hd_local_id(0);
    uint32_t mask = mask_of_run(&job, hd_global_id(0) * RUN);
    list_run(kept, (unsigned)hd_group_exclusive_sum(__builtin_popcount(mask)), mask, index * RUN);
    hd_barrier();
    move_kept(&job, hd_group_id(0), kept, index);
}
#endif

// No items still make one tile, whose count is 0.
static hd_status run(hd_queue *queue, compaction job, size_t *kept) {
    size_t tiles = hd_max(hd_divide_up(job.count, FLAG_TILE), 1);
    void *scratch;
    TRY(hd_library_scratch_(queue, tiles * sizeof *job.ends + hd_scan_scratch_bytes(queue, &hd_sums_u64, tiles),
                            &scratch));
    job.ends = scratch;
    TRY(hd_launch(queue, hd_over_tiles(queue, tiles), hd_compact_count, job));
    if (tiles > 1)
        TRY(hd_run_scan(queue, &hd_sums_u64, (scan_job){job.ends, job.ends, .count = tiles}, job.ends + tiles));
    // Before any item moves, since this may refuse the address.
    TRY(hd_copy(queue, kept, &job.ends[tiles - 1], sizeof *kept));
    return job.count ? hd_launch(queue, hd_over_tiles(queue, tiles), hd_compact_move, job) : HD_OK;
}

static hd_status check_and_run(hd_queue *queue, hd_items out, size_t *kept, hd_items in, const void *flags,
                               hd_element_ flag_type) {
    hd_items of_flags = hd_items_of("flags", flags, in.count, flag_type), of_kept = {"count", kept, 1, sizeof *kept, 0};
    TRY(hd_check_integer(queue, "flags", flag_type));
    if (!kept) return hd_library_refuse_(queue, HD_ERROR_ARGUMENT, "'count' is NULL; pass the address of a size_t");
    const hd_items arrays[] = {out, in, of_flags};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        TRY(hd_check_array(queue, arrays[i]));
        TRY(hd_check_apart(queue, of_kept, arrays[i]));
        if (i) TRY(hd_check_apart(queue, out, arrays[i]));
    }
    unsigned word_bytes = hd_word_bytes((uintptr_t)out.start | (uintptr_t)in.start | in.item_bytes);
    compaction job = {(void *)out.start,          in.start, flags,      in.count,
                      in.item_bytes / word_bytes, NULL,     word_bytes, (unsigned)of_flags.item_bytes};
    return run(queue, job, kept);
}

hd_status hd_compact_(hd_queue *queue, void *out, size_t *count, const void *in, size_t item_bytes, const void *flags,
                      hd_element_ flag_type, size_t n) {
    TRY(hd_library_begin_(queue, "hd_compact", HD_ARGUMENTS(queue, out, count, in, item_bytes, flags, n)));
    check_and_run(queue, (hd_items){"out", out, n, item_bytes, 0}, count, (hd_items){"in", in, n, item_bytes, 0}, flags,
                  flag_type);
    return hd_library_end_(queue);
}
