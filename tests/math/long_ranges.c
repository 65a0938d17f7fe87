// A GPU takes other code for a range that fills it. That code must give the same bits as a short range's.
#include "check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ITEMS_FOR_EACH_UNIT = 1 << 15 };

static double number_at(const void *numbers, size_t i, bool is_float) {
    return is_float ? ((const float *)numbers)[i] : ((const double *)numbers)[i];
}

// A column for each item, and a row for each argument.
HD_KERNEL static void repeat(const sample *given, unsigned count, bool is_float, void *arguments) {
    size_t at = hd_global_id(1) * hd_global_size(0) + hd_global_id(0);
    double x = given[(unsigned)hd_global_id(0) % count].at[hd_global_id(1)];
    if (is_float)
        ((float *)arguments)[at] = (float)x;
    else
        ((double *)arguments)[at] = x;
}

HD_KERNEL static void find_other(const void *results, const double *expected, unsigned count, bool is_float,
                                 unsigned *least_item) {
    unsigned i = (unsigned)hd_global_id(0);
    if (!is_same(number_at(results, i, is_float), expected[i % count])) hd_atomic_min(least_item, i);
}

static void *copy_on_device(const void *source, size_t bytes) {
    void *copy = allocate_on_device(bytes);
    hd_copy(queue, copy, source, bytes);
    return copy;
}

static bool check(const function *f, const format *in, size_t count) {
    size_t items = (size_t)hd_queue_device(queue)->compute_units * ITEMS_FOR_EACH_UNIT;
    bool is_float = in->precision == FLOAT;
    unsigned other = UINT32_MAX;
    samples list = samples_for(f, in, count, 0);
    double *usual = evaluate(f->kernels[in->precision], &list, 1);
    void *given = copy_on_device(list.items, list.count * sizeof *list.items);
    void *expected = copy_on_device(usual, list.count * sizeof *usual), *found = copy_on_device(&other, sizeof other);
    void *arguments = allocate_on_device(f->arity * items * in->bytes),
         *results = allocate_on_device(items * in->bytes);
    hd_launch(queue, hd_range(items, f->arity), repeat, given, (unsigned)list.count, is_float, arguments);
    hd_launch(queue, hd_range(items), f->kernels[in->precision], arguments, results);
    hd_launch(queue, hd_range(items), find_other, results, expected, (unsigned)list.count, is_float, found);
    hd_copy(queue, &other, found, sizeof other);
    hd_check(hd_wait(queue));
    if (other != UINT32_MAX) {
        printf("WRONG: %s in %s at ", f->name, in->name);
        print_arguments(list.items[other % list.count], f->arity);
        printf(" is %a, but not in item %u of %zu\n", usual[other % list.count], other, items);
    }
    void *blocks[] = {given, expected, found, arguments, results};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) hd_free(queue, blocks[i]);
    free(usual);
    free(list.items);
    return other == UINT32_MAX;
}

bool check_long_ranges(size_t count) {
    bool passed = true;
    for (const function *f = functions; f < functions + REAL_COUNT; f++)
        for (precision p = FLOAT; p < PRECISION_COUNT && is_chosen(f->name); p++)
            passed &= check(f, &formats[p], count);
    if (passed) puts("Long ranges give the same bits as short ones.");
    return passed;
}
