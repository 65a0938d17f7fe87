/** @file
 * What kernels have of work-groups. A kernel that uses any of it must be launched with hd_groups or hd_grid.
 */
#ifndef HEDDLE_GROUP_H
#define HEDDLE_GROUP_H

#include "generic.h"
#include "kernel.h"
#include <stdbool.h>
#include <stdint.h>

/** @def HD_LOCAL
 * `HD_LOCAL float tile[16][16];` in a function: one for each work-group. It has no initial value.
 */
/** @def HD_GROUP_LIMIT
 * `HD_KERNEL HD_GROUP_LIMIT(256) void f(...)`: no group has more items, so each may have more of a GPU's registers.
 */
#ifdef HD_DEVICE_PASS
#define HD_LOCAL static __attribute__((__loader_uninitialized__, __section__("heddle_local")))
#define HD_GROUP_LIMIT(items) __attribute__((annotate("heddle_group_limit", (long long)(items))))
#else
#define HD_LOCAL static
#define HD_GROUP_LIMIT(items)
#endif

/** The item's index in its group; 0 past the range's dimensions. */
HD_API_ HD_KERNEL_SIDE_ size_t hd_local_id(unsigned dimension);
/** The group's index in the launch; likewise. */
HD_API_ HD_KERNEL_SIDE_ size_t hd_group_id(unsigned dimension);

/** The items of a group; 1 past the range's dimensions. */
HD_API_ HD_KERNEL_SIDE_ size_t hd_local_size(unsigned dimension);
/** The groups of the launch; likewise. */
HD_API_ HD_KERNEL_SIDE_ size_t hd_group_count(unsigned dimension);

/** The group's memory that hd_with_local asked for: aligned to 128 bytes, apart from HD_LOCAL variables, and with no
 * initial value.
 */
HD_API_ HD_KERNEL_SIDE_ void *hd_local_memory(void);

/** All items of the group meet, and their writes become visible to each other. All must reach it, or none. */
HD_API_ HD_KERNEL_SIDE_ void hd_barrier(void);

/** A sub-group is a run of the group's items, counted with dimension 0 fastest. The last may have fewer than this. */
HD_API_ HD_KERNEL_SIDE_ unsigned hd_subgroup_size(void);
/** The sub-group's index in its group. */
HD_API_ HD_KERNEL_SIDE_ unsigned hd_subgroup_id(void);
/** The item's index in its sub-group. */
HD_API_ HD_KERNEL_SIDE_ unsigned hd_subgroup_lane(void);

/** As hd_barrier, for a sub-group. */
HD_API_ HD_KERNEL_SIDE_ void hd_subgroup_barrier(void);

/** Bit `n` is the predicate of lane `n`. All items of the sub-group must reach it, or none. */
HD_API_ HD_KERNEL_SIDE_ uint64_t hd_subgroup_ballot(bool predicate);

/** @name Collectives
 * They take integers, `float` and `double`, after the integer promotions. All items of the group or sub-group must
 * reach one, or none. Each gives the same result to all, except for the exclusive sum and the shuffle.
 * @{
 */
/** The sum of the group's values. */
#define hd_group_sum(value) HD_COLLECTIVE_(hd_group_sum, value)
/** The least of them. */
#define hd_group_min(value) HD_COLLECTIVE_(hd_group_min, value)
/** The greatest. */
#define hd_group_max(value) HD_COLLECTIVE_(hd_group_max, value)
/** The sum over the items before this one, counted with dimension 0 fastest. */
#define hd_group_exclusive_sum(value) HD_COLLECTIVE_(hd_group_exclusive_sum, value)
/** The value of item `from`, counted likewise. */
#define hd_group_broadcast(value, from) HD_COLLECTIVE_FROM_(hd_group_broadcast, value, from)
/** The sum of the sub-group's values. */
#define hd_subgroup_sum(value) HD_COLLECTIVE_(hd_subgroup_sum, value)
/** The value that `lane` gave. */
#define hd_subgroup_shuffle(value, lane) HD_COLLECTIVE_FROM_(hd_subgroup_shuffle, value, lane)
/** @} */

#define HD_DECLARE_COLLECTIVES_(type, suffix)                 \
    type hd_group_sum##suffix(type value);                    \
    type hd_group_min##suffix(type value);                    \
    type hd_group_max##suffix(type value);                    \
    type hd_group_exclusive_sum##suffix(type value);          \
    type hd_group_broadcast##suffix(type value, size_t from); \
    type hd_subgroup_sum##suffix(type value);                 \
    type hd_subgroup_shuffle##suffix(type value, size_t lane);
HD_FOR_INTEGERS_(HD_DECLARE_COLLECTIVES_)
HD_FOR_REALS_(HD_DECLARE_COLLECTIVES_)

HD_API_ HD_KERNEL_SIDE_ void hd_called_on_host_(const char *name);

#ifdef HD_DEVICE_PASS
#define HD_COLLECTIVE_(name, value) HD_BY_TYPE_(name, +(value))(value)
#define HD_COLLECTIVE_FROM_(name, value, from) HD_BY_TYPE_(name, +(value))(value, (size_t)(from))
#else
#define HD_COLLECTIVE_(name, value) (hd_called_on_host_(#name), +(value))
#define HD_COLLECTIVE_FROM_(name, value, from) ((void)(from), hd_called_on_host_(#name), +(value))
#endif

#endif
