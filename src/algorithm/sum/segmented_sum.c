// The tiles that lie within one segment are summed first, by the whole device. So no segment leaves much to its group.
#include "algorithm/words.h"
#include "jobs.h"

#undef NDEBUG // the assertion is how bad offsets are reported
#include <assert.h>

// With fewer than this for each, more items in a team would only add to the final sum.
enum { LEAST_SHARE = 8 };

static size_t offset_at(segment_offsets offsets, size_t i) { return hd_word_at(offsets.items, offsets.bytes, i); }

// Runs first, and so also for bad offsets, and for a last tile that is short or empty.
HD_KERNEL static void hd_segments_find_tiles(bool *is_within, unsigned *has_bad_offsets, segment_offsets offsets) {
    size_t tile = hd_global_id(0), first = tile * TILE, low = 0, high = offsets.segments;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (offset_at(offsets, middle) <= first)
            low = middle;
        else
            high = middle;
    }
    is_within[tile] = offset_at(offsets, low) <= first && first + TILE <= offset_at(offsets, high);
    if (tile == 0) *has_bad_offsets = false;
}

HD_KERNEL static void hd_segments_check(unsigned *has_bad_offsets, segment_offsets offsets, size_t most) {
    size_t begin = offset_at(offsets, hd_global_id(0)), end = offset_at(offsets, hd_global_id(0) + 1);
    if (begin <= end && end <= most) return;
    hd_atomic_store(has_bad_offsets, true);
    assert(!"hd_segmented_sum needs offsets from 0 to n that never decrease");
}

// Offsets are read as unsigned, so a negative one is past this.
static size_t most_offset(hd_element_ type, size_t count) {
    unsigned bits = 8 * (unsigned)hd_element_bytes(type) - (hd_kind_of(type) == HD_KIND_SIGNED);
    return hd_min(count, UINT64_MAX >> (64 - bits));
}

static unsigned choose_team(size_t mean_length) {
    if (mean_length >= TILE / 2) return GROUP;
    unsigned team = 1;
    while (team < MOST_TEAM && (size_t)team * 2 * LEAST_SHARE <= mean_length) team *= 2;
    return team;
}

static hd_status sum_whole_tiles(hd_queue *queue, const sum_kernels *kernels, tile_sums_job job, size_t count) {
    size_t tiles = count / TILE;
    if (!tiles) return HD_OK;
    TRY(hd_launch(queue, hd_over_tiles(queue, tiles), kernels->sum_tiles, job));
    tile_sums_job above = {(char *)job.sums + tiles * kernels->of_sums->item_bytes, job.sums, NULL};
    return sum_whole_tiles(queue, kernels->of_sums, above, tiles);
}

static hd_status run(hd_queue *queue, const sum_kernels *kernels, segments_job job, size_t most) {
    size_t tiles = job.count / TILE + 1, sum_count = job.count / (TILE - 1); // of all levels
    size_t sums_bytes = hd_round_up(sum_count * kernels->of_sums->item_bytes, sizeof(unsigned));
    void *sums;
    TRY(hd_library_scratch_(queue, sums_bytes + sizeof(unsigned) + tiles, &sums));
    unsigned *has_bad_offsets = (unsigned *)((char *)sums + sums_bytes);
    bool *is_within = (bool *)(has_bad_offsets + 1);
    job.sums = sums, job.has_bad_offsets = has_bad_offsets;
    job.team = choose_team(job.count / job.offsets.segments);

    TRY(hd_launch(queue, hd_range(tiles), hd_segments_find_tiles, is_within, has_bad_offsets, job.offsets));
    TRY(hd_launch(queue, hd_range(job.offsets.segments), hd_segments_check, has_bad_offsets, job.offsets, most));
    TRY(sum_whole_tiles(queue, kernels, (tile_sums_job){sums, job.in, is_within}, job.count));
    size_t together = hd_is_on(queue, "cpu") ? 1 : GROUP / job.team;
    return hd_launch(queue, hd_over_tiles(queue, hd_divide_up(job.offsets.segments, together)), kernels->sum_segments,
                     job);
}

static hd_status check_and_run(hd_queue *queue, segments_job job, hd_element_ type, hd_element_ offset_type) {
    size_t segments = job.offsets.segments;
    hd_items out = hd_items_of("out", job.out, segments, type), in = hd_items_of("in", job.in, job.count, type);
    hd_items offsets = hd_items_of("offsets", job.offsets.items, segments + 1, offset_type);
    const sum_kernels *kernels;
    TRY(hd_find_sum_kernels(queue, type, &kernels));
    TRY(hd_check_integer(queue, "offsets", offset_type));
    if (!segments) return HD_OK;
    TRY(hd_check_array(queue, out));
    TRY(hd_check_array(queue, in));
    TRY(hd_check_array(queue, offsets));
    TRY(hd_check_apart(queue, out, in));
    TRY(hd_check_apart(queue, out, offsets));
    return run(queue, kernels, job, most_offset(offset_type, job.count));
}

hd_status hd_segmented_sum_(hd_queue *queue, void *out, const void *in, hd_element_ type, size_t n, const void *offsets,
                            hd_element_ offset_type, size_t segments) {
    TRY(hd_library_begin_(queue, "hd_segmented_sum", HD_ARGUMENTS(queue, out, in, n, offsets, segments)));
    segments_job job = {out, in, n, .offsets = {offsets, (unsigned)hd_element_bytes(offset_type), segments}};
    check_and_run(queue, job, type, offset_type);
    return hd_library_end_(queue);
}
