// Moves words. An item moves one, unless the two sides run along different axes: then a tile is read along the
// source's and written along the destination's.
#include "algorithm/tiles.h"
#include "algorithm/view/transfer.h"
#include "algorithm/words.h"

#include <stdlib.h>

typedef uint32_t word_128 __attribute__((ext_vector_type(4)));

// A tile with a shorter side would leave most of its group idle.
enum { LEAST_TILED_EXTENT = 16 };

#define TILE_SIDE(word_bytes) ((word_bytes) <= 4 ? 64 : 32)

// A GPU is slow to store part of a sector. For words of 1 and 2 bytes, the further loads would cost more.
enum { SECTOR_BYTES = 32 };
#define MARGIN(word_bytes) ((word_bytes) < 4 ? 0 : SECTOR_BYTES / (word_bytes) - 1)

typedef struct {
    ptrdiff_t to, from;
} offsets;

INLINE offsets step_along(offsets at, axis along, size_t index) {
    return (offsets){at.to + (ptrdiff_t)index * along.to, at.from + (ptrdiff_t)index * along.from};
}

// `number` counts through the axes from the third on. An early return would index them by a variable, and so put the
// job on a GPU's stack.
INLINE offsets outer_offsets(const transfer *job, unsigned axis_count, size_t number) {
    offsets at = {0, 0};
    UNROLLED for (unsigned a = 2; a < MOST_AXES; a++) {
        if (a >= axis_count) continue;
        size_t rest = a + 1 < axis_count ? number / job->axes[a].extent : 0;
        at = step_along(at, job->axes[a], number - rest * job->axes[a].extent);
        number = rest;
    }
    return at;
}

INLINE offsets item_offsets(const transfer *job, axis first, unsigned axis_count) {
    offsets at = outer_offsets(job, axis_count, hd_global_id(2));
    return step_along(step_along(at, job->axes[1], hd_global_id(1)), first, hd_global_id(0));
}

typedef struct {
    offsets corner;
    unsigned width, height; // along the first axis and the second
} tile;

INLINE tile tile_at(const transfer *job, size_t x, size_t y, size_t z, unsigned side) {
    offsets corner =
        step_along(step_along(outer_offsets(job, job->axis_count, z), job->axes[1], y * side), job->axes[0], x * side);
    return (tile){corner, items_from(x * side, job->axes[0].extent, side),
                  items_from(y * side, job->axes[1].extent, side)};
}

INLINE offsets in_tile(const transfer *job, const tile *of, unsigned x, unsigned y) {
    return step_along(step_along(of->corner, job->axes[1], y), job->axes[0], x);
}

#define DEFINE_MOVE(name, word, first_axis, axis_count)              \
    HD_KERNEL static void name(transfer job) {                       \
        offsets at = item_offsets(&job, first_axis, axis_count);     \
        ((word *)job.to)[at.to] = ((const word *)job.from)[at.from]; \
    }

// The padding keeps a tile's column off one bank of local memory, and off one set of a cache.
#if HD_ARCH_CPU
#define DEFINE_TILES(name, word)                                                                                  \
    HD_KERNEL static void name(transfer job, unsigned margin) {                                                   \
        (void)margin;                                                                                             \
        enum { SIDE = TILE_SIDE(sizeof(word)) };                                                                  \
        word turned[SIDE][SIDE + 1];                                                                              \
        tile of = tile_at(&job, hd_global_id(0), hd_global_id(1), hd_global_id(2), SIDE);                         \
        for (unsigned x = 0; x < of.width; x++)                                                                   \
            for (unsigned y = 0; y < of.height; y++)                                                              \
                turned[x][y] = ((const word *)job.from)[in_tile(&job, &of, x, y).from];                           \
        for (unsigned y = 0; y < of.height; y++)                                                                  \
            for (unsigned x = 0; x < of.width; x++) ((word *)job.to)[in_tile(&job, &of, x, y).to] = turned[x][y]; \
    }
#else
// All of an item's loads are under way before it uses one. A tile also reads the `margin` lines before its own, so that
// each row that it stores can be moved back to the start of a sector.
#define DEFINE_TILES(name, word)                                                                                    \
    HD_KERNEL HD_GROUP_LIMIT(GROUP) static void name(transfer job, unsigned margin) {                               \
        enum { SIDE = TILE_SIDE(sizeof(word)), LINES = GROUP / SIDE, STORES = SIDE / LINES };                       \
        enum { LOADS = STORES + (MARGIN(sizeof(word)) + LINES - 1) / LINES };                                       \
        HD_LOCAL word turned[LOADS * LINES][SIDE + 1];                                                              \
        size_t x = hd_group_id(0) * SIDE;                                                                           \
        tile of = tile_at(&job, hd_group_id(0), hd_group_id(1), hd_group_id(2), SIDE);                              \
        unsigned first = x ? 0 : margin, count = items_from(x, job.axes[0].extent + margin, SIDE + margin) - first; \
        unsigned lane = (unsigned)hd_local_id(0) % SIDE, line = (unsigned)hd_local_id(0) / SIDE;                    \
        ptrdiff_t from = in_tile(&job, &of, line, lane).from - margin * job.axes[0].from;                           \
        word held[LOADS] = {0};                                                                                     \
        UNROLLED for (unsigned r = 0; r < LOADS; r++, from += LINES * job.axes[0].from) {                           \
            if (lane < of.height && line + r * LINES - first < count) held[r] = ((const word *)job.from)[from];     \
        }                                                                                                           \
        UNROLLED for (unsigned r = 0; r < LOADS; r++) turned[line + r * LINES][lane] = held[r];                     \
        hd_barrier();                                                                                               \
        ptrdiff_t to = in_tile(&job, &of, lane, line).to;                                                           \
        unsigned start = (unsigned)((uintptr_t)job.to / sizeof(word) + (size_t)to) - lane;                          \
        UNROLLED for (unsigned r = 0; r < STORES; r++, to += LINES * job.axes[1].to) {                              \
            unsigned back = (start + r * LINES * (unsigned)job.axes[1].to) & margin, place = lane + margin - back;  \
            if (place - first < count && line + r * LINES < of.height)                                              \
                ((word *)job.to)[to - back] = turned[place][line + r * LINES];                                      \
        }                                                                                                           \
    }
#endif

#define DEFINE_KERNELS(word, bits)                                 \
    DEFINE_MOVE(hd_view_rows_##bits, word, ((axis){0, 1, 1}), 3)   \
    DEFINE_MOVE(hd_view_steps_##bits, word, job.axes[0], 3)        \
    DEFINE_MOVE(hd_view_deep_##bits, word, job.axes[0], MOST_AXES) \
    DEFINE_TILES(hd_view_tiles_##bits, word)
DEFINE_KERNELS(uint8_t, 8)
DEFINE_KERNELS(uint16_t, 16)
DEFINE_KERNELS(uint32_t, 32)
DEFINE_KERNELS(uint64_t, 64)
DEFINE_KERNELS(word_128, 128)

#define KERNELS(bits) \
    [(bits) / 8] = {hd_view_rows_##bits, hd_view_steps_##bits, hd_view_deep_##bits, hd_view_tiles_##bits}
static const struct {
    void (*rows)(transfer), (*steps)(transfer), (*deep)(transfer), (*tiles)(transfer, unsigned);
} kernels[] = {KERNELS(8), KERNELS(16), KERNELS(32), KERNELS(64), KERNELS(128)};

// The compiler widens the accesses along a run by itself.
static unsigned choose_word(const transfer *job) {
    uintptr_t all = (uintptr_t)job->to | (uintptr_t)job->from | job->run_bytes;
    for (unsigned a = 0; a < job->axis_count; a++) all |= (uintptr_t)job->axes[a].to | (uintptr_t)job->axes[a].from;
    return job->run_bytes == sizeof(word_128) && all % sizeof(word_128) == 0 ? sizeof(word_128) : hd_word_bytes(all);
}

static void move_axis_forward(transfer *job, unsigned from, unsigned to) {
    axis moved = job->axes[from];
    memmove(&job->axes[to + 1], &job->axes[to], (from - to) * sizeof moved);
    job->axes[to] = moved;
}

// Afterwards steps count words, and the axes that are not used have one index.
static void count_in_words(transfer *job, ptrdiff_t word_bytes) {
    for (axis *each = job->axes; each < job->axes + MOST_AXES; each++)
        *each = each < job->axes + job->axis_count
                    ? (axis){each->extent, each->to / word_bytes, each->from / word_bytes}
                    : (axis){1, 0, 0};
    if (job->run_bytes == (size_t)word_bytes) return;
    job->axes[job->axis_count] = (axis){job->run_bytes / (size_t)word_bytes, 1, 1};
    move_axis_forward(job, job->axis_count++, 0);
}

static unsigned sources_axis(const transfer *job) {
    unsigned shortest = 0;
    for (unsigned a = 1; a < job->axis_count; a++)
        if (labs(job->axes[a].from) < labs(job->axes[shortest].from)) shortest = a;
    return shortest;
}

static size_t outer_items(const transfer *job) {
    size_t items = 1;
    for (unsigned a = 2; a < job->axis_count; a++) items *= job->axes[a].extent;
    return items;
}

static bool rows_start_within_sectors(const transfer *job, unsigned word_bytes) {
    uintptr_t all = (uintptr_t)job->to;
    for (unsigned a = 1; a < job->axis_count; a++) all |= (uintptr_t)job->axes[a].to * word_bytes;
    return job->axes[0].to == 1 && all % SECTOR_BYTES;
}

static hd_status queue_tiles(hd_queue *queue, const transfer *job, unsigned word_bytes) {
    bool is_cpu = hd_is_on(queue, "cpu");
    unsigned side = TILE_SIDE(word_bytes),
             margin = !is_cpu && rows_start_within_sectors(job, word_bytes) ? MARGIN(word_bytes) : 0;
    hd_shape tiles = hd_range(hd_divide_up(job->axes[0].extent + margin, side), hd_divide_up(job->axes[1].extent, side),
                              outer_items(job));
    return hd_launch(queue, is_cpu ? tiles : hd_grid(tiles, hd_range(GROUP)), kernels[word_bytes].tiles, *job, margin);
}

hd_status hd_queue_transfer(hd_queue *queue, transfer job) {
    if (!job.axis_count) return hd_copy(queue, job.to, job.from, job.run_bytes);
    unsigned word_bytes = choose_word(&job);
    count_in_words(&job, word_bytes);
    const axis *axes = job.axes;
    if (sources_axis(&job)) {
        move_axis_forward(&job, sources_axis(&job), 1);
        if (hd_is_on(queue, "cpu") || hd_min(axes[0].extent, axes[1].extent) >= LEAST_TILED_EXTENT)
            return queue_tiles(queue, &job, word_bytes);
        // A group then spans all of the short axis and some of the long one, which suits both sides.
        if (axes[1].extent < axes[0].extent) move_axis_forward(&job, 1, 0);
    }
    void (*kernel)(transfer) =
        axes[0].to == 1 && axes[0].from == 1 ? kernels[word_bytes].rows : kernels[word_bytes].steps;
    if (job.axis_count > 3) kernel = kernels[word_bytes].deep;
    return hd_launch(queue, hd_range(axes[0].extent, axes[1].extent, outer_items(&job)), kernel, job);
}
