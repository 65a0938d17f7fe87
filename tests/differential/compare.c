// Runs each generated kernel on the device in HEDDLE_DEVICE, and serially on the host. Every byte of every array must
// agree. With seeds as arguments, runs only those kernels.
#include "serial_groups.h"
#include "split_mix.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GUARD_BYTES = 256, GROUP_SHAPES = 6 };

// A GPU takes a wide entry point when that fills it, and the CPU when the arrays outgrow its cache.
enum { WIDE_ITEMS_PER_UNIT = 25000, CPU_ARENA_BYTES = 24 << 20 };

// The CPU has a second entry point for groups whose width is a multiple of this.
enum { STRIP = 16 };

// The first wide trial is aligned as real programs are.
typedef enum { SMALL, WIDE_AND_ALIGNED, WIDE } trial_kind;

static uint64_t state;

static size_t below(size_t limit) { return split_mix(&state) % limit; }

// Plain noise would seldom be a small integer, the edge of a type, or a float of ordinary size.
static uint64_t awkward_word(void) {
    uint64_t bits = split_mix(&state);
    switch (bits >> 8 & 7) {
    case 0: return bits >> (bits & 63);
    case 1: return ~(bits >> (bits & 63));
    case 2: return ((uint64_t)1 << (bits & 63)) - (bits >> 63);
    case 3: return (bits & 0x83ffffff83ffffffU) | 0x4000000040000000U;
    case 4: return (bits & 0x807fffffffffffffU) | 0x4000000000000000U;
    default: return bits;
    }
}

static size_t item_bytes(array_layout layout) { return layout.element_bytes * layout.stride; }

static size_t wide_items(hd_queue *queue, const subject *of) {
    if (strncmp(hd_queue_device_id(queue), "cpu", 3) != 0)
        return (size_t)hd_queue_device(queue)->compute_units * WIDE_ITEMS_PER_UNIT;
    size_t bytes = 0;
    for (size_t i = 0; i < ARRAYS; i++) bytes += item_bytes(of->layouts[i]);
    return CPU_ARENA_BYTES / bytes;
}

static trial draw_range(hd_queue *queue, size_t items, bool is_wide) {
    trial drawn = {queue, .extents = {items, 1, 1}};
    size_t dimensions = 1 + below(3);
    for (size_t d = 1; d < dimensions; d++) {
        drawn.extents[d] = 2 + below(is_wide ? 2 : 6);
        drawn.extents[0] = drawn.extents[0] / drawn.extents[d] + 1;
    }
    drawn.pitch = drawn.extents[0] + (below(2) ? 0 : below(9));
    return drawn;
}

static size_t draw_group_items(void) {
    static const size_t usual[] = {1, 2, 8, 16, 32, 64, 128, 256};
    if (below(24) == 0) return MOST_GROUP_ITEMS - below(2) * below(200);
    return below(3) ? 1 + below(100) : usual[below(sizeof usual / sizeof *usual)];
}

static trial draw_groups(hd_queue *queue, const subject *of) {
    trial drawn = {queue, .extents = {1, 1, 1}, .group = {1, 1, 1}};
    size_t items = draw_group_items(), most;
    hd_check(hd_kernel_query(queue, of->kernel, HD_QUERY_MAX_GROUP_SIZE, &most));
    hd_check(hd_kernel_query(queue, of->kernel, HD_QUERY_SUBGROUP_SIZE, &drawn.subgroup));
    if (items > most) items = most;
    if (items > of->most_group_items) items = of->most_group_items;
    for (size_t d = 1; d < of->group_dimensions; d++) {
        drawn.group[d] = 1 + below(items < 5 ? items : 5);
        items /= drawn.group[d];
    }
    drawn.group[0] = items > STRIP && below(2) ? items / STRIP * STRIP : items;
    for (size_t d = 0; d < 3; d++) drawn.extents[d] = drawn.group[d] * (d ? 1 + (below(4) == 0) : 2 + below(3));
    drawn.pitch = drawn.extents[0] + (below(2) ? 0 : below(9));
    return drawn;
}

// Gives the bytes of the arena, and where in it each array starts.
static size_t lay_out(const subject *of, const trial *on, bool is_aligned, size_t starts[]) {
    size_t end = 0, items = on->pitch * on->extents[1] * on->extents[2] + SPARE_ITEMS;
    size_t common_skew = is_aligned || below(3) == 0 ? 0 : below(16);
    bool is_in_step = is_aligned || below(2);
    for (size_t i = 0; i <= SUMS; i++) {
        starts[i] = end + GUARD_BYTES + (is_in_step ? common_skew : below(16)) * of->layouts[i].element_bytes;
        end = (starts[i] + items * item_bytes(of->layouts[i])) / GUARD_BYTES * GUARD_BYTES + (size_t)2 * GUARD_BYTES;
    }
    return end;
}

static trial placed(trial on, void *arena, const size_t starts[]) {
    for (size_t i = 0; i <= SUMS; i++) on.arrays[i] = (char *)arena + starts[i];
    return on;
}

// The items of a group run in both orders, so that a race in the kernel is not blamed on the device.
static void run_reference(const subject *of, trial on, void *arena, size_t bytes, const size_t starts[]) {
    trial forwards = placed(on, arena, starts);
    if (!of->kernel) {
        of->run(&forwards);
        return;
    }
    void *copy = memcpy(aligned_alloc(GUARD_BYTES, bytes), arena, bytes);
    trial backwards = placed(on, copy, starts);
    serial_run(&forwards, of->run, false);
    serial_run(&backwards, of->run, true);
    if (memcmp(arena, copy, bytes) != 0) {
        fprintf(stderr, "the generator is at fault: kernel_%" PRIu64 " has a race\n", of->seed);
        abort();
    }
    free(copy);
}

static void report(const subject *of, const trial *on, const size_t starts[], const uint8_t *found,
                   const uint8_t *expected) {
    size_t at = 0, array = 0;
    while (found[at] == expected[at]) at++;
    while (array < SUMS && at >= starts[array + 1]) array++;
    printf("seed %" PRIu64 ": kernel_%" PRIu64 " over %zu x %zu x %zu with pitch %zu left %#x, not %#x, ", of->seed,
           of->seed, on->extents[0], on->extents[1], on->extents[2], on->pitch, found[at], expected[at]);
    if (of->kernel) printf("with groups of %zu x %zu x %zu, ", on->group[0], on->group[1], on->group[2]);
    size_t bytes = item_bytes(of->layouts[array]), offset = at - starts[array];
    if (at < starts[array] || !bytes)
        printf("in a guard zone\n");
    else if (array == SUMS)
        printf("in the checksum of item %zu\n", offset / bytes);
    else
        printf("in array%zu, at byte %zu of item %zu\n", array, offset % bytes, offset / bytes);
}

static bool agrees(hd_queue *queue, const subject *of, const subject *reference, trial_kind kind) {
    bool is_wide = kind != SMALL;
    trial on = of->kernel ? draw_groups(queue, of)
                          : draw_range(queue, (is_wide ? wide_items(queue, of) : 200) + below(400), is_wide);
    size_t starts[SUMS + 1], bytes = lay_out(of, &on, kind == WIDE_AND_ALIGNED, starts);
    uint64_t *expected = aligned_alloc(GUARD_BYTES, bytes), *found = malloc(bytes);
    char *arena = hd_alloc(queue, HD_DEVICE, bytes);
    if (!expected || !found || !arena) abort();
    for (size_t i = 0; i < bytes / sizeof *expected; i++) expected[i] = awkward_word();

    hd_copy(queue, arena, expected, bytes);
    run_reference(reference, on, expected, bytes, starts);
    trial on_device = placed(on, arena, starts);
    of->run(&on_device);
    hd_copy(queue, found, arena, bytes);
    bool ran = hd_wait(queue) == HD_OK, is_same = ran && memcmp(found, expected, bytes) == 0;
    if (!ran)
        printf("seed %" PRIu64 ": %s\n", of->seed, hd_last_error());
    else if (!is_same)
        report(of, &on, starts, (uint8_t *)found, (uint8_t *)expected);
    hd_free(queue, arena);
    free(found);
    free(expected);
    return is_same;
}

static bool is_chosen(uint64_t seed, char **words) {
    for (char **word = words; *word; word++)
        if (strtoull(*word, NULL, 10) == seed) return true;
    return !*words;
}

int main(int count, char **words) {
    (void)count;
    setvbuf(stdout, NULL, _IOLBF, 0); // a driver may crash later
    hd_queue *queue;
    hd_check(hd_queue_create(&queue, NULL));
    unsigned kernels = 0, failures = 0;
    for (size_t k = 0; device_subjects[k]; k++) {
        const subject *of = device_subjects[k], *reference = reference_subjects[k];
        if (!is_chosen(of->seed, words + 1)) continue;
        state = of->seed;
        kernels++;
        bool is_same = true;
        for (trial_kind kind = SMALL; is_same && kind <= (of->streams ? WIDE : SMALL); kind++)
            is_same = agrees(queue, of, reference, kind);
        for (int shape = 1; is_same && of->kernel && shape < GROUP_SHAPES; shape++)
            is_same = agrees(queue, of, reference, SMALL);
        failures += !is_same;
    }
    printf("%u of %u kernels agree on %s\n", kernels - failures, kernels, hd_queue_device_id(queue));
    hd_queue_destroy(queue);
    return failures || !kernels;
}
