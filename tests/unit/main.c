#include "../testing.h"

int main(int argc, char **argv) { return run_all_tests(argc, argv, NULL, NULL); }
