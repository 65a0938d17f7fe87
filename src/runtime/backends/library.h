// Vendors' libraries, which are loaded when first needed and never closed: they start threads of their own.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *name;
    size_t slot; // the offset of its pointer in a table
    bool is_required;
} hd_symbol;

// Fills the table; optional functions that the library lacks become NULL. Gives the name of a required one that it
// lacks, or NULL.
const char *hd_bind_symbols(void *library, const hd_symbol *symbols, size_t count, void *table);
