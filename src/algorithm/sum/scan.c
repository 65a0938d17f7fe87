// NVIDIA's GPUs scan in one pass. Other devices sum each tile, scan those sums, and then scan each tile from its start.
#include "scan.h"

static bool looks_back(hd_queue *queue) { return hd_is_on(queue, "cuda"); }

static size_t count_tiles(hd_queue *queue, const sum_kernels *kernels, size_t count) {
    return hd_divide_up(count, looks_back(queue) ? LOOK_BACK_TILE(kernels->item_bytes) : TILE);
}

static size_t board_words(const sum_kernels *kernels, size_t tiles) {
    return TICKET_WORDS + nodes_below(LEVELS, tiles) * hd_divide_up(kernels->of_sums->item_bytes, sizeof(uint32_t));
}

static size_t starts_bytes(const sum_kernels *kernels, size_t tiles) { return tiles * kernels->of_sums->item_bytes; }

size_t hd_scan_scratch_bytes(hd_queue *queue, const sum_kernels *kernels, size_t count) {
    size_t tiles = count_tiles(queue, kernels, count);
    if (tiles <= 1) return 0;
    if (looks_back(queue)) return board_words(kernels, tiles) * sizeof(uint64_t);
    return starts_bytes(kernels, tiles) + hd_scan_scratch_bytes(queue, kernels->of_sums, tiles);
}

// Twice as far, what was prefetched leaves an H100's cache before it is read.
static unsigned tiles_to_prefetch(hd_queue *queue, const sum_kernels *kernels) {
    enum { PART_OF_CACHE = 6 };
    return hd_library_cache_bytes_(queue) / PART_OF_CACHE / LOOK_BACK_TILE(kernels->item_bytes) / kernels->item_bytes;
}

HD_KERNEL static void hd_scan_clear(uint64_t *words) { words[hd_global_id(0)] = 0; }

hd_status hd_run_scan(hd_queue *queue, const sum_kernels *kernels, scan_job job, void *scratch) {
    size_t tiles = count_tiles(queue, kernels, job.count);
    if (tiles > 1 && looks_back(queue)) {
        job.board = scratch;
        job.tiles_ahead = tiles_to_prefetch(queue, kernels);
        TRY(hd_launch(queue, hd_range(board_words(kernels, tiles)), hd_scan_clear, job.board));
    } else if (tiles > 1) {
        // No start depends on the last tile, which may be short. So its sum stays whatever the scratch held.
        job.starts = scratch;
        TRY(hd_launch(queue, hd_over_tiles(queue, tiles - 1), kernels->sum_tiles,
                      (tile_sums_job){scratch, job.in, NULL}));
        TRY(hd_run_scan(queue, kernels->of_sums, (scan_job){scratch, scratch, tiles, .is_exclusive = true},
                        (char *)scratch + starts_bytes(kernels, tiles)));
    }
    return hd_launch(queue, hd_over_tiles(queue, tiles), kernels->scan, job);
}

static hd_status check_and_scan(hd_queue *queue, hd_element_ type, scan_job job) {
    const sum_kernels *kernels;
    hd_items out = hd_items_of("out", job.out, job.count, type), in = hd_items_of("in", job.in, job.count, type);
    TRY(hd_find_sum_kernels(queue, type, &kernels));
    TRY(hd_check_array(queue, out));
    if (job.out != job.in) {
        TRY(hd_check_array(queue, in));
        TRY(hd_check_apart(queue, out, in));
    }
    if (!job.count) return HD_OK;
    size_t bytes = hd_scan_scratch_bytes(queue, kernels, job.count);
    if (!bytes) return hd_launch(queue, hd_over_tiles(queue, 1), kernels->scan, job);
    void *scratch;
    TRY(hd_library_scratch_(queue, bytes, &scratch));
    return hd_run_scan(queue, kernels, job, scratch);
}

static hd_status scan(hd_queue *queue, const char *call, void *out, const void *in, hd_element_ type, size_t n,
                      bool is_exclusive) {
    TRY(hd_library_begin_(queue, call, HD_ARGUMENTS(queue, out, in, n)));
    check_and_scan(queue, type, (scan_job){out, in, n, .is_exclusive = is_exclusive});
    return hd_library_end_(queue);
}

hd_status hd_inclusive_scan_(hd_queue *queue, void *out, const void *in, hd_element_ type, size_t n) {
    return scan(queue, "hd_inclusive_scan", out, in, type, n, false);
}

hd_status hd_exclusive_scan_(hd_queue *queue, void *out, const void *in, hd_element_ type, size_t n) {
    return scan(queue, "hd_exclusive_scan", out, in, type, n, true);
}
