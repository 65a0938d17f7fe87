#include "tool/trace/table.h"

#include "runtime/arithmetic.h"
#include "tool/trace/text.h"

#include <stdlib.h>

enum { WIDEST_CELL = 48 };

void add_row(table *to, const char *const cells[MOST_COLUMNS]) {
    size_t row = to->rows++;
    for (size_t column = 0; row <= MOST_ROWS && to->alignments[column]; column++)
        to->cells[row][column] = for_terminal(cells[column] ?: "", WIDEST_CELL, &to->widths[row][column]);
}

static void write_row(FILE *to, const table *of, size_t row, const size_t widths[MOST_COLUMNS]) {
    size_t spaces = 0; // put off, so that no line ends in them
    for (size_t column = 0; of->alignments[column]; column++) {
        size_t room = widths[column] - of->widths[row][column], before = of->alignments[column] == 'r' ? room : 0;
        spaces += before;
        if (*of->cells[row][column]) fprintf(to, "%*s%s", (int)spaces, "", of->cells[row][column]), spaces = 0;
        spaces += room - before + 2;
    }
    fputc('\n', to);
}

void write_table(FILE *to, table *written) {
    size_t rows = hd_min(written->rows, MOST_ROWS + 1), widths[MOST_COLUMNS] = {0};
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < MOST_COLUMNS; column++)
            widths[column] = hd_max(widths[column], written->widths[row][column]);
    if (rows > 1) fputc('\n', to);
    for (size_t row = 0; row < rows; row++) {
        if (rows > 1) write_row(to, written, row, widths);
        for (size_t column = 0; column < MOST_COLUMNS; column++) free(written->cells[row][column]);
    }
    if (written->rows > rows) fprintf(to, "and %zu more\n", written->rows - rows);
}
