// Each real function against MPFR.
#include "check.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_SHOWN = 5 };

static bool check(const function *f, const format *in, size_t count) {
    samples list = samples_for(f, in, count, 0);
    double *results = evaluate(f->kernels[in->precision], &list, 1), worst = 0;
    size_t worst_at = 0, wrong = 0;
    for (size_t i = 0; i < list.count; i++) {
        double error = error_of(f, in, list.items[i], results[i]);
        if (error > worst) worst = error, worst_at = i;
        if (is_allowed(f, error) || wrong++ >= MOST_SHOWN) continue;
        printf("WRONG: %s in %s at ", f->name, in->name);
        print_arguments(list.items[i], f->arity);
        printf(" is %a, not %a: %.3g ULP\n", results[i], true_value(f, in, list.items[i]), error);
    }
    printf("%-16s %-6s %9zu %7zu %9.4f  ", f->name, in->name, list.count, wrong, worst);
    if (worst > 0) print_arguments(list.items[worst_at], f->arity);
    puts("");
    free(results);
    free(list.items);
    return !wrong;
}

bool check_accuracy(size_t count) {
    bool passed = true;
    printf("%-16s %-6s %9s %7s %9s  %s\n", "function", "type", "samples", "wrong", "worst ULP", "at");
    for (const function *f = functions; f < functions + REAL_COUNT; f++)
        for (precision p = FLOAT; p < PRECISION_COUNT && is_chosen(f->name); p++)
            passed &= check(f, &formats[p], count);
    return passed;
}
