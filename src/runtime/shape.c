#include "runtime/shape.h"

#include "runtime/arithmetic.h"

#include <string.h>

// Of sizes that fill a device alike, this one wins: it leaves a barrier few items to wait for, and a CPU long loops.
enum { USUAL_GROUP = 256, SMALL_GROUP = 64 };

#define SIZES "%zu x %zu x %zu"
#define EACH_OF(sizes) (sizes)[0], (sizes)[1], (sizes)[2]

// SIZE_MAX if it overflows.
static size_t product(const size_t sizes[3]) {
    size_t all;
    if (!sizes[0] || !sizes[1] || !sizes[2]) return 0;
    return __builtin_mul_overflow(sizes[0], sizes[1], &all) || __builtin_mul_overflow(all, sizes[2], &all) ? SIZE_MAX
                                                                                                           : all;
}

static bool asks_for_groups(const hd_function *function) {
    return hd_uses_groups(function) && !hd_is_chunked(function);
}

static hd_status apply_driver_limit(hd_device *device, const hd_function *function, size_t *items) {
    if (!device->backend->limit_group) return HD_OK;
    if (!function->most_group_items) {
        unsigned by_driver = 0;
        TRY(device->backend->limit_group(device, function, &by_driver));
        ((hd_function *)function)->most_group_items = by_driver;
    }
    *items = hd_min(*items, function->most_group_items);
    return HD_OK;
}

// A kernel that uses no groups runs as a range, whatever groups its launch names.
static hd_status limit_group(hd_device *device, const hd_function *function, size_t *items) {
    *items = hd_min(function->traits->group_limit, device->info.max_group_size);
    return asks_for_groups(function) ? apply_driver_limit(device, function, items) : HD_OK;
}

// Code with sub-groups is built for the full size.
hd_status hd_size_chunk_group(hd_device *device, const hd_function *function, size_t *items) {
    *items = HD_GROUP_THREADS;
    return function->traits->subgroup_size == 1 ? apply_driver_limit(device, function, items) : HD_OK;
}

static hd_status check_group(const size_t group[3], hd_device *device, const hd_function *function) {
    size_t items = product(group), limit;
    if (!items)
        return hd_fail(HD_ERROR_ARGUMENT, "its group of " SIZES " has no items; give each size as 1 or more",
                       EACH_OF(group));
    TRY(limit_group(device, function, &limit));
    if (items > limit) {
        const char *reason = "for its registers; use smaller groups, or name their size in HD_GROUP_LIMIT";
        if (limit == function->traits->group_limit) reason = "by its HD_GROUP_LIMIT; use smaller groups, or raise that";
        if (limit == device->info.max_group_size) reason = "on this device; use smaller groups";
        return hd_fail(HD_ERROR_ARGUMENT, "its group of " SIZES " items is too large: the limit is %zu items %s",
                       EACH_OF(group), limit, reason);
    }
    if (group[2] > HD_MAX_GROUP_DEPTH)
        return hd_fail(HD_ERROR_ARGUMENT,
                       "its group has %zu items in dimension 2, and the limit is %d; move them to dimension 0",
                       group[2], HD_MAX_GROUP_DEPTH);
    return HD_OK;
}

static size_t spare_local_bytes(const hd_device *device, const hd_function *function) {
    return device->info.local_memory_bytes - hd_min(function->traits->local_bytes, device->info.local_memory_bytes);
}

static hd_status check_local_memory(size_t asked, const hd_device *device, const hd_function *function) {
    const hd_kernel_traits *traits = function->traits;
    if (traits->local_bytes > device->info.local_memory_bytes || asked > spare_local_bytes(device, function))
        return hd_fail(HD_ERROR_ARGUMENT,
                       "it needs too much local memory (%u bytes of its own, and %zu from hd_with_local): the limit is "
                       "%zu bytes on this device; use smaller tiles",
                       traits->local_bytes, asked, device->info.local_memory_bytes);
    return HD_OK;
}

static hd_status check_groups(const hd_shape *shape, hd_device *device, const hd_function *function) {
    TRY(check_group(shape->group_, device, function));
    return check_local_memory(shape->local_bytes_, device, function);
}

static hd_status check_range(const hd_shape *shape, const hd_function *function) {
    if (asks_for_groups(function))
        return hd_fail(HD_ERROR_ARGUMENT,
                       "it uses work-groups, but has a plain range; launch it with hd_groups(hd_range(items), "
                       "hd_range(size)), where the limit of the size is %u",
                       function->traits->group_limit);
    if (shape->local_bytes_)
        return hd_fail(HD_ERROR_ARGUMENT, "hd_with_local was given a plain range; give it hd_groups or hd_grid");
    return HD_OK;
}

static hd_status count_groups(const hd_shape *shape, size_t items[3], size_t groups[3]) {
    for (int d = 0; d < 3; d++) {
        size_t size = shape->size_[d], group = shape->group_[d];
        if (shape->kind_ == HD_SHAPE_GRID_) {
            groups[d] = size;
            items[d] = product((size_t[]){size, group, 1});
        } else if (size % group && product(shape->size_)) {
            return hd_fail(HD_ERROR_ARGUMENT,
                           "its group of " SIZES " does not divide its range of " SIZES " in dimension %d; round the "
                           "range up, and test the index in the kernel",
                           EACH_OF(shape->group_), EACH_OF(shape->size_), d);
        } else {
            groups[d] = size / group;
        }
    }
    return HD_OK;
}

hd_status hd_apply_shape(const hd_shape *shape, hd_device *device, const hd_function *function,
                         hd_launch_block *block) {
    size_t items[3] = {EACH_OF(shape->size_)}, groups[3] = {0};
    if (shape->kind_ == HD_SHAPE_RANGE_) {
        TRY(check_range(shape, function));
    } else {
        TRY(check_groups(shape, device, function));
        TRY(count_groups(shape, items, groups));
        for (int d = 0; d < 3; d++) block->group[d] = (uint16_t)shape->group_[d];
        block->local_bytes = (uint32_t)shape->local_bytes_;
    }
    if (product(items) > INT64_MAX)
        return hd_fail(HD_ERROR_ARGUMENT, "its range of " SIZES " has 2^63 items or more; look for a negative size",
                       EACH_OF(items));
    memcpy(block->size, asks_for_groups(function) ? groups : items, sizeof block->size);
    return HD_OK;
}

static hd_status find_best_group(hd_device *device, const hd_function *function, size_t *best) {
    size_t limit, most_resident = 0;
    TRY(limit_group(device, function, &limit));
    for (*best = USUAL_GROUP; *best > 1 && *best > limit;) *best /= 2;
    if (!asks_for_groups(function) || !device->backend->count_resident_groups) return HD_OK;
    TRY(check_local_memory(0, device, function));
    static const unsigned sizes[] = {USUAL_GROUP, USUAL_GROUP / 2, USUAL_GROUP * 2, HD_MAX_GROUP_ITEMS, SMALL_GROUP};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        unsigned groups = 0;
        if (sizes[i] <= limit) TRY(device->backend->count_resident_groups(device, function, sizes[i], &groups));
        if ((size_t)groups * sizes[i] <= most_resident) continue;
        most_resident = (size_t)groups * sizes[i];
        *best = sizes[i];
    }
    return HD_OK;
}

hd_status hd_answer_query(hd_device *device, const hd_function *function, hd_query query, size_t *answer) {
    size_t found;
    switch (query) {
    case HD_QUERY_BEST_GROUP_SIZE: TRY(find_best_group(device, function, &found)); break;
    case HD_QUERY_MAX_GROUP_SIZE: TRY(limit_group(device, function, &found)); break;
    case HD_QUERY_SUBGROUP_SIZE: found = function->traits->subgroup_size; break;
    case HD_QUERY_LOCAL_BYTES: found = function->traits->local_bytes; break;
    case HD_QUERY_MAX_WITH_LOCAL: found = spare_local_bytes(device, function); break;
    default:
        return hd_fail(HD_ERROR_ARGUMENT, "hd_kernel_query does not know the query %d; give one of HD_QUERY_*",
                       (int)query);
    }
    *answer = found;
    return HD_OK;
}
