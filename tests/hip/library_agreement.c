// Checks our declarations against a real libamdhip64, which needs no GPU for this: library_agreement PATH
#include "runtime/backends/hip/driver.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static void *library;
static int symbols, results, failures;

static void check_symbol(const char *name) {
    symbols++;
    if (!dlsym(library, name)) failures++, fprintf(stderr, "it lacks %s\n", name);
}

static void check_result(int result, const char *ours) {
    if (strncmp(ours, "hipError", strlen("hipError")) != 0) return;
    hd_hip_driver hip = {.hipGetErrorName = dlsym(library, "hipGetErrorName")};
    const char *theirs = hip.hipGetErrorName(result);
    results++;
    if (strcmp(ours, theirs) != 0) failures++, fprintf(stderr, "%d is %s, not %s\n", result, theirs, ours);
}

int main(int argc, char **argv) {
    library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    if (!library) return fprintf(stderr, "%s\n", argc == 2 ? dlerror() : "name the library"), 2;
#define OWN_SYMBOL(name, is_required, result, parameters) check_symbol(#name);
#define TWIN_SYMBOL(slot, cuda, suffix, name, is_required, parameters) check_symbol(#name);
#define OWN_RESULT(ours, name, value) check_result(value, #name);
#define TWIN_RESULT(ours, value, cuda, name) check_result(value, #name);
    HD_HIP_FUNCTIONS(OWN_SYMBOL)
    HD_TWIN_FUNCTIONS(TWIN_SYMBOL)
    HD_HIP_RESULTS(OWN_RESULT)
    HD_TWIN_CONSTANTS(TWIN_RESULT)
    printf("checked %d symbols and %d results\n", symbols, results);
    return failures != 0;
}
