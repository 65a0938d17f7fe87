#include "runtime/backends/library.h"

#include <dlfcn.h>
#include <string.h>

const char *hd_bind_symbols(void *library, const hd_symbol *symbols, size_t count, void *table) {
    for (const hd_symbol *symbol = symbols; symbol < symbols + count; symbol++) {
        void *address = dlsym(library, symbol->name);
        if (!address && symbol->is_required) return symbol->name;
        memcpy((char *)table + symbol->slot, (const void *)&address, sizeof address);
    }
    return NULL;
}
