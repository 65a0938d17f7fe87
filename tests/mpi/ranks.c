// What <heddle/mpi.h> does, on any number of ranks. usage: ranks SCENARIO
#include <heddle.h>
#include <heddle/mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))

enum { RANK = 3, UNTOUCHED = -1 };
typedef HD_VIEW(int, RANK) block;
typedef HD_STRIDED_VIEW(int, RANK) any_block;

static hd_queue *q;
static int rank, ranks, trial;
static unsigned seed = 1; // the same on all ranks

static void fail(int line, const char *condition) {
    fprintf(stderr, "rank %d, trial %d, line %d: not %s (last error: %s)\n", rank, trial, line, condition,
            hd_last_error());
    exit(1);
}

static int below(int limit) { return rand_r(&seed) % limit; }

// A global array with a margin, cut unevenly over a grid of ranks.
typedef struct {
    MPI_Comm communicator;
    int dimensions, width, wraps[RANK], whole[RANK], first[RANK], own[RANK], extents[RANK];
    hd_halo_reach reach;
} layout;

static layout random_layout(void) {
    layout made = {.dimensions = 1 + below(RANK)};
    made.width = 1 + below(3), made.reach = below(2);
    int sizes[RANK] = {1, 1, 1}, place[RANK] = {0};
    for (int left = ranks, factor = 2; left > 1; factor++)
        for (; left % factor == 0; left /= factor) sizes[below(made.dimensions)] *= factor;
    for (int d = 0; d < made.dimensions; d++) made.wraps[d] = below(2);
    MPI_Cart_create(MPI_COMM_WORLD, made.dimensions, sizes, made.wraps, 0, &made.communicator);
    MPI_Cart_coords(made.communicator, rank, made.dimensions, place);
    for (int d = 0; d < RANK; d++) {
        for (int each = 0; each < sizes[d]; each++) {
            int share = made.width + below(5);
            if (each == place[d]) made.first[d] = made.whole[d], made.own[d] = share;
            made.whole[d] += share;
        }
        made.extents[d] = made.own[d] + (d < made.dimensions ? 2 * made.width : 0);
    }
    return made;
}

typedef struct {
    int value, foreign, outside; // in how many dimensions it is another rank's, or past the array's end
} cell;

static cell cell_at(const layout *in, int flat, int step) {
    cell found = {.value = step};
    for (int d = RANK - 1; d >= 0; flat /= in->extents[d--]) {
        int own = flat % in->extents[d] - (d < in->dimensions ? in->width : 0), global = in->first[d] + own;
        if (in->wraps[d]) global = (global + in->whole[d]) % in->whole[d];
        bool is_outside = global < 0 || global >= in->whole[d];
        found.outside += is_outside;
        found.foreign += !is_outside && (own < 0 || own >= in->own[d]);
        found.value = found.value * 100 + global + in->width;
    }
    return found;
}

static bool is_filled(const layout *in, cell ghost) {
    return !ghost.foreign || in->reach == HD_HALO_CORNERS || ghost.foreign + ghost.outside == 1;
}

// Several steps are queued before any is read, so that a missing wait mixes them.
static void exchange_in(const layout *in) {
    enum { STEPS = 3 };
    const int *n = in->extents;
    block stored, seen[STEPS];
    any_block used;
    bool is_turned = below(2);
    hd_check(hd_view_create(&stored, q, below(3), "stored", n[0], n[1 + is_turned], n[2 - is_turned]));
    hd_check(hd_view_permute(&used, stored, 0, 1 + is_turned, 2 - is_turned));
    hd_halo *halo;
    hd_check(hd_halo_create(&halo, q, in->communicator, used, (size_t)in->width, in->reach));
    for (int step = 0; step < STEPS; step++) {
        hd_check(hd_view_mirror(&seen[step], q, used));
        for (int i = 0; i < n[0] * n[1] * n[2]; i++)
            seen[step].data[i] = cell_at(in, i, step).foreign ? UNTOUCHED : cell_at(in, i, step).value;
    }
    for (int step = 0; step < STEPS; step++) {
        hd_view_copy(q, used, seen[step]);
        hd_halo_begin(halo, used);
        hd_halo_end(halo);
        hd_view_copy(q, seen[step], used);
    }
    hd_check(hd_wait(q));
    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < n[0] * n[1] * n[2]; i++)
            EXPECT(seen[step].data[i] ==
                   (is_filled(in, cell_at(in, i, step)) ? cell_at(in, i, step).value : UNTOUCHED));
        hd_view_destroy(q, &seen[step]);
    }
    hd_halo_destroy(halo);
    hd_view_destroy(q, &stored);
}

static void halos(void) {
    for (trial = 0; trial < 24; trial++) {
        layout in = random_layout();
        exchange_in(&in);
        MPI_Comm_free(&in.communicator);
    }
}

static void sums(void) {
    enum { COUNT = 1000 };
    double plain[COUNT], seen[COUNT];
    for (trial = HD_DEVICE; trial <= HD_PLAIN; trial++) {
        double *data = trial == HD_PLAIN ? plain : hd_alloc(q, trial, sizeof seen);
        for (int i = 0; i < COUNT; i++) seen[i] = i * (rank + 1);
        hd_copy(q, data, seen, sizeof seen);
        hd_check(hd_allreduce(q, MPI_COMM_WORLD, data, COUNT - 1, MPI_DOUBLE, MPI_SUM));
        hd_copy(q, seen, data, sizeof seen);
        hd_check(hd_wait(q));
        for (int i = 0; i < COUNT; i++)
            EXPECT(2 * seen[i] == (i < COUNT - 1 ? i * ranks * (ranks + 1) : 2 * i * (rank + 1)));
        if (data != plain) hd_free(q, data);
    }
    hd_check(hd_allreduce(q, MPI_COMM_WORLD, NULL, 0, MPI_INT, MPI_MAX));
}

static void report(const char *what, hd_status status) {
    printf("%s on %d: %s: %s\n", what, rank, hd_status_name(status), status ? hd_last_error() : "");
}

static void mistakes_in_exchanges(hd_view2_f64 usual, hd_view2_f64 first) {
    hd_halo *halo;
    hd_check(hd_halo_create(&halo, q, MPI_COMM_WORLD, usual, 1, HD_HALO_FACES));
    for (int step = 0; step < ranks; step++) {
        hd_halo_begin(halo, step ? usual : first);
        hd_halo_end(halo);
    }
    report("spread", hd_wait(q));
    hd_halo_end(halo);
    report("unpaired", hd_wait(q));
    hd_halo_begin(halo, usual);
    hd_halo_destroy(halo);
    report("afterwards", hd_wait(q));
}

// The last rank makes each of them.
static void mistakes(void) {
    bool errs = rank == ranks - 1;
    hd_view2_f64 usual, wide;
    hd_check(hd_view_create(&usual, q, HD_DEVICE, "usual", 4 + rank, 5));
    hd_check(hd_view_create(&wide, q, HD_DEVICE, "wide", 4, 6));
    hd_halo *halo;
    report("extents", hd_halo_create(&halo, q, MPI_COMM_WORLD, errs ? wide : usual, 1, HD_HALO_FACES));
    EXPECT(!halo);
    report("reach", hd_halo_create(&halo, q, MPI_COMM_WORLD, usual, 1, errs));
    report("width", hd_halo_create(&halo, q, MPI_COMM_WORLD, usual, errs ? 9 : 1, HD_HALO_FACES));
    report("queue", hd_halo_create(&halo, errs ? NULL : q, MPI_COMM_WORLD, usual, 1, HD_HALO_FACES));
    report("null", hd_halo_create(&halo, q, MPI_COMM_NULL, usual, 1, HD_HALO_FACES));
    report("count", hd_allreduce(q, MPI_COMM_WORLD, usual.data, errs ? 2 : 3, MPI_DOUBLE, MPI_SUM));
    if (errs) hd_copy(q, NULL, usual.data, 1);
    report("pending", hd_allreduce(q, MPI_COMM_WORLD, usual.data, 3, MPI_DOUBLE, MPI_SUM));
    mistakes_in_exchanges(usual, errs ? wide : usual);
    hd_view_destroy(q, &usual), hd_view_destroy(q, &wide);
}

static bool is_spying;

// Through MPI's profiling interface.
int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request) {
    if (is_spying) printf("MPI sends from %s\n", hd_pointer_space(q, buf) == HD_DEVICE ? "the device" : "the host");
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

// As an MPI that is built for CUDA has it. The machine's own may have one too.
__attribute__((visibility("default"))) int MPIX_Query_cuda_support(void) { return getenv("POSE_AS_GPU_AWARE") != NULL; }

static void spy(void) {
    hd_view1_f32 line;
    hd_halo *halo;
    hd_check(hd_view_create(&line, q, HD_DEVICE, "line", 3));
    hd_check(hd_halo_create(&halo, q, MPI_COMM_WORLD, line, 1, HD_HALO_FACES));
    is_spying = true;
    hd_halo_begin(halo, line);
    puts("the program's own work is queued");
    hd_check(hd_halo_end(halo));
    hd_halo_destroy(halo);
    hd_view_destroy(q, &line);
}

int main(int argc, char **argv) {
    if (getenv("TEST_CHECKED")) hd_turn_checks_on_();
    if (getenv("TEST_SEED")) seed = (unsigned)strtoul(getenv("TEST_SEED") ?: "", NULL, 10);
    MPI_Init(&argc, &argv);
    static char line[BUFSIZ];
    setvbuf(stdout, line, _IOLBF, sizeof line); // MPICH turns buffering off, and the ranks' lines would mix
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    hd_check(hd_queue_create(&q, NULL));
    const char *scenario = argc > 1 ? argv[1] : "";
    if (strcmp(scenario, "exchange") == 0) halos(), sums(), puts("exchanged");
    if (strcmp(scenario, "mistakes") == 0) mistakes();
    if (strcmp(scenario, "spy") == 0) spy();
    hd_queue_destroy(q);
    MPI_Finalize();
}
