// A table that must be the same on every device: a hash of each function's results.
#include "../differential/split_mix.h"
#include "check.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// `results` has `rows` rows.
typedef void printer(const char *name, const samples *list, int arity, const double *results, size_t rows);

static double without_payload(double x) { return isnan(x) ? NAN : x; }

static void print_hash(const char *name, const samples *list, int arity, const double *results, size_t rows) {
    (void)arity;
    uint64_t hash = 0;
    for (size_t i = 0; i < rows * list->count; i++) {
        uint64_t bits;
        memcpy(&bits, &(double){without_payload(results[i])}, sizeof bits);
        bits ^= hash;
        hash = split_mix(&bits);
    }
    printf("%-16s %-6s %016" PRIx64 "\n", name, list->format->name, hash);
}

static void print_each(const char *name, const samples *list, int arity, const double *results, size_t rows) {
    for (size_t i = 0; i < list->count; i++) {
        printf("%s in %s at ", name, list->format->name);
        print_arguments(list->items[i], arity);
        printf(" is");
        for (size_t row = 0; row < rows; row++) printf(" %a", without_payload(results[row * list->count + i]));
        puts("");
    }
}

// For a kernel that has `rows` results for each of its names.
static void print_family(printer *print, const function *f, const format *in, size_t count, const char *const *names,
                         size_t name_count, size_t rows) {
    bool is_wanted = false;
    for (size_t i = 0; i < name_count; i++) is_wanted |= is_chosen(names[i]);
    if (!is_wanted) return;
    samples list = samples_for(f, in, count, 0);
    double *results = evaluate(f->kernels[in->precision], &list, name_count * rows);
    for (size_t i = 0; i < name_count; i++)
        if (is_chosen(names[i])) print(names[i], &list, f->arity, results + i * rows * list.count, rows);
    free(results);
    free(list.items);
}

static bool print_all(printer *print, size_t count) {
    static const function user_family = {.arity = 4, .kernels = BOTH(user_expressions), .low = -20, .high = 20};
    for (const format *in = formats; in < formats + PRECISION_COUNT; in++) {
        for (const function *f = functions; f < functions + REAL_COUNT; f++)
            print_family(print, f, in, count, &f->name, 1, 1);
        print_family(print, &complex_family, in, count, complex_names, COMPLEX_COUNT, 2);
        print_family(print, &user_family, in, count, user_names, USER_COUNT, 1);
    }
    return true;
}

bool print_hashes(size_t count) { return print_all(print_hash, count); }
bool print_values(size_t count) { return print_all(print_each, count); }
