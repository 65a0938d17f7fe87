#include "runtime/trace/nvtx.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

enum { VERSION = 3, CALLBACKS_TABLE = 1, VERSION_TABLE = 3 };
enum { CORE = 1, MODULES = 7, MOST_FUNCTIONS = 16, RANGE_PUSH_A = 9, RANGE_POP = 11 };

typedef void (*any_function)(void);

// A tool fills the tables of every module that it knows. No function has the number 0.
static const unsigned function_counts[MODULES] = {0, 16, 9, 15, 7, 16, 7};
static any_function functions[MODULES][MOST_FUNCTIONS];
static any_function *tables[MODULES][MOST_FUNCTIONS + 1];

static int get_function_table(unsigned module, any_function ***table, unsigned *count) {
    if (!module || module >= MODULES) return 0;
    for (unsigned i = 1; i < function_counts[module]; i++) tables[module][i] = &functions[module][i];
    if (table) *table = tables[module];
    if (count) *count = function_counts[module];
    return 1;
}

static void note_tools_version(uint32_t version) { (void)version; }

static const void *get_export_table(uint32_t which) {
    static const struct {
        size_t bytes;
        int (*get_function_table)(unsigned, any_function ***, unsigned *);
    } callbacks = {sizeof callbacks, get_function_table};
    static const struct {
        size_t bytes;
        uint32_t version, reserved;
        void (*note_tools_version)(uint32_t);
    } version = {sizeof version, VERSION, 0, note_tools_version};
    if (which == CALLBACKS_TABLE) return &callbacks;
    return which == VERSION_TABLE ? &version : NULL;
}

static void attach_tool(void) {
    const char *path = secure_getenv("NVTX_INJECTION64_PATH");
    void *library = path && *path ? dlopen(path, RTLD_LAZY) : NULL;
    if (!library) return;
    int (*attach)(const void *(*)(uint32_t)) = dlsym(library, "InitializeInjectionNvtx2");
    if (!attach || !attach(get_export_table)) functions[CORE][RANGE_PUSH_A] = functions[CORE][RANGE_POP] = NULL;
}

void hd_nvtx_push(const char *name) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, attach_tool);
    if (functions[CORE][RANGE_PUSH_A]) ((int (*)(const char *))functions[CORE][RANGE_PUSH_A])(name);
}

void hd_nvtx_pop(void) {
    if (functions[CORE][RANGE_POP]) ((int (*)(void))functions[CORE][RANGE_POP])();
}
