#include "serial_groups.h"

#include "../fibers.h"

#include <stdio.h>
#include <stdlib.h>

enum { RETURNED = 0 };

const trial *serial_trial;
size_t serial_item[3];
_Alignas(128) char serial_local_memory[32 << 10];

static void (*run_item)(const trial *on);
static size_t current, count;
static int line_reached;
static __int128 offers[MOST_GROUP_ITEMS];

void serial_barrier(int line) {
    line_reached = line;
    fiber_yield();
}

static void run_items_forever(void) {
    for (;; serial_barrier(RETURNED)) run_item(serial_trial);
}

static void resume(const size_t origin[3], size_t index) {
    current = index;
    for (int d = 0; d < 3; index /= serial_trial->group[d++])
        serial_item[d] = origin[d] + index % serial_trial->group[d];
    fiber_resume((unsigned)current, run_items_forever);
}

static void run_group(const size_t origin[3], bool is_backwards) {
    do {
        for (size_t turn = 0; turn < count; turn++) {
            int before = line_reached;
            resume(origin, is_backwards ? count - 1 - turn : turn);
            if (!turn || line_reached == before) continue;
            fprintf(stderr, "the generator is at fault: items wait at lines %d and %d\n", before, line_reached);
            abort();
        }
    } while (line_reached != RETURNED);
}

void serial_run(const trial *on, void (*item)(const trial *on), bool is_backwards) {
    serial_trial = on;
    run_item = item;
    count = on->group[0] * on->group[1] * on->group[2];
    size_t origin[3];
    for (origin[2] = 0; origin[2] < on->extents[2]; origin[2] += on->group[2])
        for (origin[1] = 0; origin[1] < on->extents[1]; origin[1] += on->group[1])
            for (origin[0] = 0; origin[0] < on->extents[0]; origin[0] += on->group[0]) run_group(origin, is_backwards);
}

static size_t first_lane(void) { return current - current % serial_trial->subgroup; }
static size_t end_of_lanes(void) { return first_lane() + serial_trial->subgroup; }

// Folds the offers of the items from `first` up to `end`.
#define FOLD(start, first, end, step)                                      \
    serial_barrier(line);                                                  \
    offers[current] = value;                                               \
    serial_barrier(line);                                                  \
    __int128 result = (start);                                             \
    for (size_t i = (first); i < (end) && i < count; i++) result = (step); \
    return result

// clang-format off
__int128 serial_group_sum(int line, __int128 value) { FOLD(0, 0, count, result + offers[i]); }
__int128 serial_group_min(int line, __int128 value) { FOLD(value, 0, count, offers[i] < result ? offers[i] : result); }
__int128 serial_group_max(int line, __int128 value) { FOLD(value, 0, count, offers[i] > result ? offers[i] : result); }
__int128 serial_group_exclusive_sum(int line, __int128 value) { FOLD(0, 0, current, result + offers[i]); }
__int128 serial_group_broadcast(int line, __int128 value, size_t from) { FOLD(0, from, from + 1, offers[i]); }
__int128 serial_subgroup_sum(int line, __int128 value) { FOLD(0, first_lane(), end_of_lanes(), result + offers[i]); }
// clang-format on

__int128 serial_subgroup_shuffle(int line, __int128 value, size_t lane) {
    return serial_group_broadcast(line, value, first_lane() + lane);
}

__int128 serial_subgroup_ballot(int line, __int128 value) {
    FOLD(0, first_lane(), end_of_lanes(), result | offers[i] << (i - first_lane()));
}
