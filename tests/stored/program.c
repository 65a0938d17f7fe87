// Uses each part of the interface that is compiled into programs.
#include <heddle.h>
#include <heddle/algorithm.h>

#include <assert.h>
#include <math.h>
#include <stdio.h>

enum { ROWS = 4, COLUMNS = 64, CELLS = ROWS * COLUMNS };
typedef HD_VIEW(int, 2) grid;

void launch_cubes(hd_queue *queue, int *numbers, size_t count);

static const int steps[] = {3, 1, 4, 1};
HD_CONSTANT int offset = 100;

HD_KERNEL static void fill(grid cells) {
    size_t row = hd_global_id(1), column = hd_global_id(0);
    hd_at(cells, row, column) = offset + steps[row] * (int)column;
}

HD_KERNEL static void mirror(int *numbers) {
    HD_LOCAL int row[COLUMNS];
    row[hd_local_id(0)] = numbers[hd_global_id(0)];
    hd_barrier();
    numbers[hd_global_id(0)] = row[COLUMNS - 1 - hd_local_id(0)];
}

HD_KERNEL static void add_up(const int *numbers, HD_SUM(long) total) { *total += numbers[hd_global_id(0)]; }

HD_KERNEL static void show(const int *numbers, int least) {
    assert(numbers[0] >= least);
    printf("%d %d, whose logarithm is %.3f\n", numbers[0], numbers[CELLS - 1], logf((float)numbers[CELLS - 1]));
}

int main(void) {
    hd_queue *queue;
    grid cells;
    hd_graph *graph;
    long total;
    hd_check(hd_queue_create(&queue, NULL));
    hd_check(hd_view_create(&cells, queue, HD_DEVICE, "cells", ROWS, COLUMNS));
    hd_constant_set(queue, &offset, &(int){7});

    hd_record_begin(queue);
    hd_launch(queue, hd_range(COLUMNS, ROWS), fill, cells);
    hd_launch(queue, hd_grid(hd_range(ROWS), hd_range(COLUMNS)), mirror, cells.data);
    hd_record_end(queue, &graph);
    hd_graph_launch(queue, graph);
    hd_launch(queue, hd_range(1), show, cells.data, 0);
    hd_check(hd_wait(queue));

    hd_sort(queue, cells.data, CELLS);
    launch_cubes(queue, cells.data, CELLS);
    hd_launch(queue, hd_range(1), show, cells.data, 0);
    hd_launch(queue, hd_range(CELLS), add_up, cells.data, &total);
    hd_check(hd_wait(queue));
    printf("%ld in all\n", total);

    hd_launch(queue, hd_range(1), show, cells.data, 1000);
    if (hd_wait(queue) == HD_ERROR_ASSERTION) puts(hd_last_error());
    hd_graph_destroy(graph);
    hd_view_destroy(queue, &cells);
    hd_queue_destroy(queue);
}
