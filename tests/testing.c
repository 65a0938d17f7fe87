#include "testing.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TESTS = 512 };

static struct CMUnitTest tests[MOST_TESTS];
static size_t test_count;
static uint64_t generator;
static CMFixtureFunction suite_set_up;

void add_test(const char *name, CMUnitTestFunction body) {
    if (test_count == MOST_TESTS) abort();
    tests[test_count++] = (struct CMUnitTest){.name = name, .test_func = body};
}

static int seed_and_set_up(void **state) {
    const char *seed = getenv("TEST_SEED");
    generator = seed ? strtoull(seed, NULL, 10) : 1;
    return suite_set_up ? suite_set_up(state) : 0;
}

int run_all_tests(int argc, char **argv, CMFixtureFunction set_up, CMFixtureFunction tear_down) {
    suite_set_up = set_up;
    for (size_t i = 0; i < test_count; i++) {
        tests[i].setup_func = seed_and_set_up;
        tests[i].teardown_func = tear_down;
    }
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    return !test_count || _cmocka_run_group_tests(argv[0], tests, test_count, NULL, NULL) != 0;
}

// SplitMix64.
uint64_t random_bits(void) {
    uint64_t bits = generator += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

uint64_t random_below(uint64_t limit) { return random_bits() % limit; }

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (strstr(text, part)) return;
    print_error("\"%s\" is not in \"%s\"\n", part, text);
    _fail(file, line);
}
