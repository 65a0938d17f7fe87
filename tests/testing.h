// cmocka, with tests that list themselves, and a seeded generator.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

void add_test(const char *name, CMUnitTestFunction body);

#define TEST(name)                                                                       \
    static void name(void **state);                                                      \
    __attribute__((constructor)) static void add_##name(void) { add_test(#name, name); } \
    static void name(__attribute__((unused)) void **state)

// Runs the tests that match argv[1], if given. Each starts from the seed in TEST_SEED, or from 1.
int run_all_tests(int argc, char **argv, CMFixtureFunction set_up, CMFixtureFunction tear_down);

uint64_t random_bits(void);
uint64_t random_below(uint64_t limit);

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PICK(...) ((const size_t[]){__VA_ARGS__})[random_below(COUNT_OF(((const size_t[]){__VA_ARGS__})))]

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);
