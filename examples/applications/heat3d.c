// Heat flow in three dimensions, over MPI. Any number of ranks gives the same bits.
//   heddle-cc -O2 --target-cuda heat3d.c $(pkg-config --cflags --libs mpi-c) -o heat3d
//   mpirun -n 4 ./heat3d [SIDE [STEPS [DEPTH]]]
#include "heat3d.h"

#include <heddle.h>
#include <heddle/mpi.h>

typedef hd_view3_f64 field;

HD_KERNEL static void flow(field next, field now, size_t first_z, size_t first_y) {
    size_t x = 1 + hd_global_id(0), y = first_y + hd_global_id(1), z = first_z + hd_global_id(2);
    double around = hd_at(now, z, y, x - 1) + hd_at(now, z, y, x + 1) + hd_at(now, z, y - 1, x) +
                    hd_at(now, z, y + 1, x) + hd_at(now, z - 1, y, x) + hd_at(now, z + 1, y, x);
    hd_at(next, z, y, x) = (1 - 6 * RATE) * hd_at(now, z, y, x) + RATE * around;
}

// This rank's cells along z or y. Its own are 1 to `count`; those from `begin` to before `end` need no neighbour's.
typedef struct {
    int offset, count, begin, end;
} share;

static share share_of(int cells, int place, int ranks) {
    share own = {(int)((long)cells * place / ranks), 0, place > 0 ? 2 : 1, 0};
    own.count = (int)((long)cells * (place + 1) / ranks) - own.offset;
    own.end = place + 1 < ranks && own.count >= own.begin ? own.count : own.count + 1;
    return own;
}

static hd_queue *q;

static void flow_in(field next, field now, int first_z, int end_z, int first_y, int end_y) {
    hd_launch(q, hd_range(hd_extent(now, 2) - 2, end_y - first_y, end_z - first_z), flow, next, now, first_z, first_y);
}

// The inside is computed while the edges travel.
static void step(hd_halo *halo, field next, field now, share z, share y) {
    hd_halo_begin(halo, now);
    flow_in(next, now, z.begin, z.end, y.begin, y.end);
    hd_halo_end(halo);
    flow_in(next, now, 1, z.begin, 1, y.count + 1);
    flow_in(next, now, z.end, z.count + 1, 1, y.count + 1);
    flow_in(next, now, z.begin, z.end, 1, y.begin);
    flow_in(next, now, z.begin, z.end, y.end, y.count + 1);
}

// On the host. It calls `visit` for each own cell, with the hump's height there and the cell's number in the whole box.
static void for_each_cell(field seen, heat_problem box, share z, share y, void (*visit)(double *, double, uint64_t)) {
    for (int k = 1; k <= z.count; k++)
        for (int j = 1; j <= y.count; j++) {
            double row = hump(z.offset + k, box.cells[0]) * hump(y.offset + j, box.cells[1]);
            uint64_t first = ((uint64_t)(z.offset + k) * box.cells[1] + y.offset + j) * box.cells[2];
            for (int i = 1; i <= box.cells[2]; i++)
                visit(&hd_at(seen, k, j, i), row * hump(i, box.cells[2]), first + i);
        }
}

static double height, error;
static uint64_t checksum;

static void start_cell(double *cell, double start, uint64_t number) { (void)number, *cell = start; }

static void check_cell(double *cell, double start, uint64_t number) { // NOLINT(readability-non-const-parameter)
    uint64_t bits;
    memcpy(&bits, cell, sizeof bits);
    checksum += bits * (2 * number + 1);
    error = worse(error, isnan(*cell) ? INFINITY : fabs(*cell - height * start));
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    heat_problem box = read_heat_problem(argc, argv);
    int rank, ranks, grid[2] = {0, 0}, place[2];
    MPI_Comm world;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (box.cells[0] >= ranks * box.cells[1]) grid[1] = 1; // a long box is best cut into slices
    MPI_Dims_create(ranks, 2, grid);
    MPI_Cart_create(MPI_COMM_WORLD, 2, grid, (int[]){0, 0}, 1, &world);
    MPI_Comm_rank(world, &rank);
    MPI_Cart_coords(world, rank, 2, place);
    share z = share_of(box.cells[0], place[0], grid[0]), y = share_of(box.cells[1], place[1], grid[1]);

    field now, next, seen;
    hd_halo *halo;
    hd_check(hd_queue_create(&q, NULL));
    hd_check(hd_view_create(&now, q, HD_DEVICE, "heat", z.count + 2, y.count + 2, box.cells[2] + 2));
    hd_check(hd_view_create(&next, q, HD_DEVICE, "heat", z.count + 2, y.count + 2, box.cells[2] + 2));
    hd_check(hd_view_mirror(&seen, q, now));
    hd_check(hd_halo_create(&halo, q, world, now, 1, HD_HALO_FACES));
    for_each_cell(seen, box, z, y, start_cell);
    hd_view_copy(q, now, seen);
    step(halo, next, now, z, y); // which loads the kernels before the clock starts
    hd_check(hd_wait(q));

    MPI_Barrier(world);
    double start = seconds_now();
    for (int done = 1; done <= box.steps; done++) {
        step(halo, next, now, z, y);
        field older = now;
        now = next, next = older;
        if (done % 50 == 0 || done == box.steps) hd_check(hd_wait(q));
        if (done % 50 == 0 && rank == 0) show_progress((double)done / box.steps);
    }
    MPI_Barrier(world);
    double seconds = seconds_now() - start;

    hd_view_copy(q, seen, now);
    hd_check(hd_wait(q));
    height = height_at_end(box);
    for_each_cell(seen, box, z, y, check_cell);
    hd_check(hd_allreduce(q, world, &error, 1, MPI_DOUBLE, MPI_MAX));
    hd_check(hd_allreduce(q, world, &checksum, 1, MPI_UINT64_T, MPI_SUM));
    if (rank == 0)
        printf("%d x %d ranks on %s; checksum %016llx\n", grid[0], grid[1], hd_queue_device(q)->backend,
               (unsigned long long)checksum);
    int status = rank == 0 ? report_heat(box, seconds, error) : 0;

    hd_halo_destroy(halo);
    hd_view_destroy(q, &now), hd_view_destroy(q, &next), hd_view_destroy(q, &seen);
    hd_queue_destroy(q);
    MPI_Finalize();
    return status;
}
