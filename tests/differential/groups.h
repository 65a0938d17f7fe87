// Work-groups in generated programs. With REFERENCE they come from serial_groups.c.
#pragma once

#include "subject.h"

// How many items' slots of that type a group has room for.
#define ROOM(type, stride) LESSER(MOST_GROUP_ITEMS, 1 + 8192 / SLOT_BYTES(type, stride))
#define SLOT_BYTES(type, stride) (sizeof(type) * (stride))
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GROUP_ITEMS(on) ((on)->group[0] * (on)->group[1] * (on)->group[2])

// In the item's sub-group, which may be the last and short.
#define LANES(l, size) LESSER(SUBGROUP_SIZE(), (size) - (l) / SUBGROUP_SIZE() * SUBGROUP_SIZE())

#define SWAP(a, b)              \
    ({                          \
        __auto_type kept = (a); \
        (a) = (b);              \
        (b) = kept;             \
    })

#ifdef REFERENCE
#include "serial_groups.h"

#define LOCAL static
#define LOCAL_MEMORY() (void *)serial_local_memory
#define LOCAL_ID(d) (ITEM(d) % LOCAL_SIZE(d))
#define LOCAL_SIZE(d) serial_trial->group[d]
#define GROUP_ID(d) (ITEM(d) / LOCAL_SIZE(d))
#define GROUP_COUNT(d) (EXTENT(d) / LOCAL_SIZE(d))
#define SUBGROUP_SIZE() (unsigned)serial_trial->subgroup
#define BARRIER() serial_barrier(__LINE__)
#define ATOMIC(operation, at, value) __atomic_fetch_##operation(at, value, __ATOMIC_RELAXED)
#define COLLECTIVE(name, type, value) (type) serial_##name(__LINE__, (type)(value))
#define COLLECTIVE_FROM(name, type, value, from) (type) serial_##name(__LINE__, (type)(value), from)
#define RUN_GROUPS(on, bytes, kernel, ...) kernel(__VA_ARGS__) // serial_run calls it for each item
#else
#define LOCAL HD_LOCAL
#define LOCAL_MEMORY hd_local_memory
#define LOCAL_ID hd_local_id
#define LOCAL_SIZE hd_local_size
#define GROUP_ID hd_group_id
#define GROUP_COUNT hd_group_count
#define SUBGROUP_SIZE hd_subgroup_size
#define BARRIER hd_barrier
#define ATOMIC(operation, at, value) hd_atomic_##operation(at, value)
#define COLLECTIVE(name, type, value) (type) hd_##name((type)(value))
#define COLLECTIVE_FROM(name, type, value, from) (type) hd_##name((type)(value), from)
#define RUN_GROUPS(on, bytes, ...) \
    hd_launch((on)->queue, hd_with_local(hd_groups(RANGE((on)->extents), RANGE((on)->group)), bytes), __VA_ARGS__)
#endif
