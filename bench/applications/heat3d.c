// The twin of examples/applications/heat3d.c in plain MPI, with OpenMP in each rank. It cuts the box into slices.
#include "../../examples/applications/heat3d.h"
#include "../peers/peer.h"

#include <mpi.h>

static size_t rows, columns; // with the walls

static void flow(double *restrict next, const double *restrict now, int first_z, int end_z) {
    size_t plane = rows * columns;
#pragma omp parallel for collapse(2)
    for (int z = first_z; z < end_z; z++)
        for (size_t y = 1; y < rows - 1; y++) {
            size_t row = z * plane + y * columns;
#pragma omp simd
            for (size_t i = row + 1; i < row + columns - 1; i++)
                next[i] = (1 - 6 * RATE) * now[i] + RATE * (now[i - 1] + now[i + 1] + now[i - columns] +
                                                            now[i + columns] + now[i - plane] + now[i + plane]);
        }
}

static void step(double *next, double *now, int count, int below, int above) {
    size_t plane = rows * columns;
    MPI_Request requests[4];
    MPI_Irecv(now, (int)plane, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(now + (count + 1) * plane, (int)plane, MPI_DOUBLE, above, 1, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(now + plane, (int)plane, MPI_DOUBLE, below, 1, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(now + count * plane, (int)plane, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[3]);
    flow(next, now, 2, count);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    flow(next, now, 1, 2);
    flow(next, now, count, count + 1);
}

static double start_at(heat_problem box, int offset, size_t cell) {
    int z = offset + (int)(cell / columns / rows), y = (int)(cell / columns % rows), x = (int)(cell % columns);
    if (!z || !y || !x || z > box.cells[0] || y > box.cells[1] || x > box.cells[2]) return 0;
    return hump(z, box.cells[0]) * hump(y, box.cells[1]) * hump(x, box.cells[2]);
}

int main(int argc, char **argv) {
    int rank, ranks, provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    heat_problem box = read_heat_problem(argc, argv);
    int offset = box.cells[0] * rank / ranks, count = box.cells[0] * (rank + 1) / ranks - offset;
    int below = rank ? rank - 1 : MPI_PROC_NULL, above = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
    rows = box.cells[1] + 2, columns = box.cells[2] + 2;
    size_t plane = rows * columns, cells = (count + 2) * plane;
    double *fields[2] = {peer_allocate(cells * sizeof(double)), peer_allocate(cells * sizeof(double))}, error = 0;
#pragma omp parallel for
    for (size_t i = 0; i < cells; i++) fields[0][i] = start_at(box, offset, i), fields[1][i] = 0;
    step(fields[1], fields[0], count, below, above);

    MPI_Barrier(MPI_COMM_WORLD);
    double start = seconds_now();
    for (int done = 0; done < box.steps; done++) step(fields[1 - done % 2], fields[done % 2], count, below, above);
    MPI_Barrier(MPI_COMM_WORLD);
    double seconds = seconds_now() - start, height = height_at_end(box);

    for (size_t i = plane; i < cells - plane; i++)
        error = worse(error, fabs(fields[box.steps % 2][i] - height * start_at(box, offset, i)));
    int status = rank == 0 ? report_heat(box, seconds, error) : !(error <= allowed_error(box));
    MPI_Finalize();
    return status;
}
