// A call with constant arguments must give the bits that it gives with the same arguments from memory.
#include "check.h"

#include <stdio.h>
#include <stdlib.h>

#define TRIPLE(x, y, z) x, y, z,
static const double constants[] = {CONSTANT_ARGUMENTS(TRIPLE)};

static bool check(const function *f, const samples *list, const double *folded) {
    static const char *const ways[WAY_COUNT] = {"all arguments", "the first argument", "the later arguments"};
    double *results = evaluate(f->kernels[list->format->precision], list, 1);
    bool passed = true;
    for (size_t i = 0; i < list->count; i++) {
        for (size_t way = 0; way < (f->arity == 1 ? 1 : WAY_COUNT); way++) {
            double result = folded[(i * WAY_COUNT + way) * REAL_COUNT];
            if (is_same(result, results[i])) continue;
            printf("WRONG: %s in %s at ", f->name, list->format->name);
            print_arguments(list->items[i], f->arity);
            printf(" is %a, but %a with %s constant\n", results[i], result, ways[way]);
            passed = false;
        }
    }
    free(results);
    return passed;
}

bool check_constants(size_t unused) {
    (void)unused;
    kernel *const kernels[] = BOTH(constant_calls);
    bool passed = true;
    for (const format *in = formats; in < formats + PRECISION_COUNT; in++) {
        samples list = {.format = in};
        add_constants(&list);
        double *folded =
            run(kernels[in->precision], in, 1, constants, COUNT_OF(constants), list.count * WAY_COUNT * REAL_COUNT);
        for (size_t i = 0; i < REAL_COUNT; i++)
            if (is_chosen(functions[i].name)) passed &= check(&functions[i], &list, folded + i);
        free(folded);
        free(list.items);
    }
    return passed;
}
