// check_math: the math library's tests that run kernels, on the device that HEDDLE_DEVICE names.
#include "check.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    bool (*run)(size_t number);
    size_t usual_number;
    const char *help;
} command;

static const command commands[] = {
    {"accuracy", check_accuracy, 10000, "[SAMPLES] [NAME...]  each real function's worst error, against MPFR"},
    {"sweep", sweep, 1, "[STRIDE] [NAME...]   the same for every STRIDE-th float, and for 2^24 / STRIDE samples"},
    {"complex", check_complex, 4000, "[SAMPLES] [NAME...]  each complex function's worst error, against MPC"},
    {"hashes", print_hashes, 10000, "[SAMPLES] [NAME...]  a hash of each function's results"},
    {"values", print_values, 10000, "[SAMPLES] [NAME...]  the results behind those hashes"},
    {"long", check_long_ranges, 10000, "[SAMPLES] [NAME...]  a range that fills the device gives the same bits"},
    {"constants", check_constants, 1, "[NAME...]            constant arguments give the same bits"},
    {"flags", check_flags, 1, "[NAME...]            all functions work at -O0 and with -ffast-math"},
};

#define NAME(name, ...) #name,
const char *const complex_names[] = {COMPLEX_FUNCTIONS(NAME)}, *const user_names[] = {USER_EXPRESSIONS(NAME)};
static const char *const all_names[] = {REAL_FUNCTIONS(NAME) COMPLEX_FUNCTIONS(NAME) USER_EXPRESSIONS(NAME)};

_Thread_local hd_queue *queue;
static char **chosen;

void give_up(const char *reason) {
    fprintf(stderr, "check_math: %s\n", reason);
    exit(2);
}

static void *unless_null(void *memory) {
    if (!memory) give_up("out of memory; ask for fewer samples");
    return memory;
}

void *allocate(size_t count, size_t bytes) { return unless_null(calloc(count, bytes)); }
void *allocate_on_device(size_t bytes) { return unless_null(hd_alloc(queue, HD_DEVICE, bytes)); }

double *run(kernel *code, const format *in, size_t items, const double *numbers, size_t in_count, size_t out_count) {
    bool is_float = in->precision == FLOAT;
    double *results = allocate(out_count, sizeof *results);
    float *floats = allocate(in_count > out_count ? in_count : out_count, sizeof *floats);
    void *input = allocate_on_device(in_count * in->bytes), *output = allocate_on_device(out_count * in->bytes);
    for (size_t i = 0; is_float && i < in_count; i++) floats[i] = (float)numbers[i];
    hd_copy(queue, input, is_float ? (const void *)floats : numbers, in_count * in->bytes);
    hd_launch(queue, hd_range(items), code, input, output);
    hd_copy(queue, is_float ? (void *)floats : results, output, out_count * in->bytes);
    hd_check(hd_wait(queue));
    for (size_t i = 0; is_float && i < out_count; i++) results[i] = floats[i];
    hd_free(queue, input), hd_free(queue, output);
    free(floats);
    return results;
}

double *evaluate(kernel *code, const samples *list, size_t rows) {
    size_t count = list->count;
    double *numbers = allocate(MOST_ARGUMENTS * count, sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        for (size_t row = 0; row < MOST_ARGUMENTS; row++) numbers[row * count + i] = list->items[i].at[row];
    double *results = run(code, list->format, count, numbers, MOST_ARGUMENTS * count, rows * count);
    free(numbers);
    return results;
}

void print_arguments(sample arguments, int arity) {
    for (int i = 0; i < arity; i++) printf("%s%a", i ? ", " : "", arguments.at[i]);
}

// "sincos" chooses "sincos_sine" too.
static bool matches(const char *name, const char *word) {
    size_t length = strlen(word);
    return strncmp(name, word, length) == 0 && (!name[length] || name[length] == '_');
}

bool is_chosen(const char *name) {
    for (char **word = chosen; *word; word++)
        if (matches(name, *word)) return true;
    return !*chosen;
}

static bool is_known(const char *word) {
    for (size_t i = 0; i < COUNT_OF(all_names); i++)
        if (matches(all_names[i], word)) return true;
    fprintf(stderr, "check_math: there is no function '%s'. A name stands for both precisions, and is one of:\n", word);
    for (size_t i = 0; i < COUNT_OF(all_names); i++) fprintf(stderr, " %s", all_names[i]);
    fputs("\n", stderr);
    return false;
}

static int usage(void) {
    fputs("usage: HEDDLE_DEVICE=DEVICE check_math COMMAND\n", stderr);
    for (size_t i = 0; i < COUNT_OF(commands); i++) fprintf(stderr, "  %-9s %s\n", commands[i].name, commands[i].help);
    fputs("SAMPLES and STRIDE are positive integers. TEST_SEED varies the samples.\n", stderr);
    return 2;
}

// A device that should be there and is not must fail the run, and not leave it to the CPU.
int main(int argc, char **argv) {
    if (argc < 2 || !getenv("HEDDLE_DEVICE")) return usage();
    const command *wanted = commands;
    while (strcmp(wanted->name, argv[1]) != 0)
        if (++wanted == commands + COUNT_OF(commands)) return usage();
    size_t number = wanted->usual_number;
    chosen = argv + 2;
    if (*chosen && isdigit((unsigned char)**chosen)) {
        char *end;
        number = strtoull(*chosen++, &end, 10);
        if (*end || !number || number > UINT32_MAX) return usage();
    }
    for (char **word = chosen; *word; word++)
        if (!is_known(*word)) return 2;
    setvbuf(stdout, NULL, _IOLBF, 0);
    hd_check(hd_queue_create(&queue, NULL));
    bool passed = wanted->run(number);
    hd_queue_destroy(queue);
    return !passed;
}
