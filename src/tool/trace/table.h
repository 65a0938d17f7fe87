// Aligned columns of text.
#pragma once

#include <stdio.h>

enum { MOST_COLUMNS = 8, MOST_ROWS = 12 };

typedef struct {
    const char *alignments; // an 'l' or an 'r' for each column
    char *cells[MOST_ROWS + 1][MOST_COLUMNS];
    size_t widths[MOST_ROWS + 1][MOST_COLUMNS];
    size_t rows; // with the heading, and with those that do not fit
} table;

// The first is the heading.
#define ADD_ROW(to, ...) add_row(to, (const char *[MOST_COLUMNS]){__VA_ARGS__})
void add_row(table *to, const char *const cells[MOST_COLUMNS]);

// Nothing, if it has only its heading. It releases the cells.
void write_table(FILE *to, table *written);
