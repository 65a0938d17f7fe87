// Factorisations on the host, by LAPACK.
#include "array/libraries/fortran.h"

#include <stdio.h>
#include <stdlib.h>

enum { STEPS = STEP_EXPAND_Q + 1 };

static fortran_routine *routines[STEPS][PRECISIONS];
static bool has_wide_integers;

static bool bind(void *handle, hd_queue *queue, char version[VERSION_BYTES]) {
    static const char *const names[STEPS][2] = {
        [FACTOR_CHOLESKY] = {"potrf", "potrf"}, [FACTOR_LU] = {"getrf", "getrf"},    [FACTOR_SOLVE] = {"gesv", "gesv"},
        [FACTOR_QR] = {"geqrf", "geqrf"},       [FACTOR_EIGH] = {"syevd", "heevd"},  [FACTOR_EIG] = {"geev", "geev"},
        [FACTOR_SVD] = {"gesdd", "gesdd"},      [STEP_EXPAND_Q] = {"orgqr", "ungqr"}};
    (void)queue;
    for (int step = 0; step < STEPS; step++)
        for (int p = 0; p < PRECISIONS; p++)
            if (!hd_find_routine(handle, &routines[step][p], p, names[step][p / 2])) return false;
    has_wide_integers = hd_has_wide_integers(handle);
    if (hd_describe_openblas(handle, version)) return true;

    // What it stores shows how wide its integers are.
    fortran_routine *get_version;
    int32_t parts[3][2] = {{0, -1}};
    if (!hd_find_function(handle, &get_version, "ilaver_")) return false;
    get_version(parts[0], parts[1], parts[2]);
    snprintf(version, VERSION_BYTES, "LAPACK %d.%d.%d", parts[0][0], parts[1][0], parts[2][0]);
    return parts[0][1] == -1;
}

const char *hd_lapack_description(void) {
    static const library_file files[] = {SCIPY_OPENBLAS, {"libopenblas.so.0", NULL}, {"liblapack.so.3", NULL}, {0}};
    static outside_library library = {"lapack", files, bind, .lock = PTHREAD_MUTEX_INITIALIZER};
    return hd_load_library(&library, NULL);
}

typedef struct {
    void *elements, *reals, *integers;
    int64_t element_count, real_count, integer_count; // with -1 elements, a routine only tells how many it wants
} workspace;

static void call(int step, const factor_job *job, int64_t i, const workspace *room) {
    fortran_routine *routine = routines[step][hd_precision_of(job->a->dtype)];
    bool is_complex = hd_dtype_kind(job->a->dtype) == KIND_COMPLEX;
    const int64_t *m = &job->rows, *n = &job->columns, *size = &room->element_count;
    char *a = hd_matrix_at(job->a, i), *values = hd_matrix_at(job->values, i), *left = hd_matrix_at(job->left, i);
    void *right = hd_matrix_at(job->right, i), *info = hd_matrix_at(job->failures, i), *work = room->elements;
    const char *vectors = job->width ? "V" : "N", *thin = job->width ? "S" : "N", *part = job->width == *m ? "A" : thin;
    const size_t letter = LETTER_LENGTH;
    switch (step) {
    case FACTOR_CHOLESKY: routine("L", n, a, n, info, letter); break;
    case FACTOR_LU: routine(n, n, a, n, values, info); break;
    case FACTOR_SOLVE: routine(n, &job->width, a, n, values, left, n, info); break;
    case FACTOR_QR: routine(m, n, a, m, values, work, size, info); break;
    case STEP_EXPAND_Q: routine(m, &job->width, *m < *n ? m : n, left, m, values, work, size, info); break;
    case FACTOR_EIGH:
        if (is_complex)
            routine(vectors, "L", n, a, n, values, work, size, room->reals, &room->real_count, room->integers,
                    &room->integer_count, info, letter, letter);
        else
            routine(vectors, "L", n, a, n, values, work, size, room->integers, &room->integer_count, info, letter,
                    letter);
        break;
    case FACTOR_EIG:
        if (is_complex)
            routine("N", vectors, n, a, n, values, left, n, left, n, work, size, room->reals, info, letter, letter);
        else
            routine("N", vectors, n, a, n, values, values + *n * (int64_t)hd_dtype_bytes(job->a->dtype), left, n, left,
                    n, work, size, info, letter, letter);
        break;
    default:
        if (is_complex)
            routine(part, m, n, a, m, values, left, m, right, n, work, size, room->reals, room->integers, info, letter);
        else
            routine(part, m, n, a, m, values, left, m, right, n, work, size, room->integers, info, letter);
    }
}

// No less than any of the routines' documents ask for. A query does not tell for all of them.
static int64_t count_reals(int step, const factor_job *job) {
    int64_t m = job->rows, n = job->columns;
    if (hd_dtype_kind(job->a->dtype) != KIND_COMPLEX || (step != FACTOR_EIGH && step != FACTOR_SVD) || !job->width)
        return 7 * n;
    return step == FACTOR_EIGH ? 1 + n * (5 + 2 * n) : n * (2 * m + 3 * n + 5);
}

static int64_t ask_for_elements(int step, const factor_job *job, workspace room) {
    if (step == FACTOR_CHOLESKY || step == FACTOR_LU || step == FACTOR_SOLVE) return 1;
    any_element answer = {0};
    room.elements = &answer;
    room.element_count = -1;
    call(step, job, 0, &room);
    any_element wanted = hd_convert_value(&answer, hd_real_dtype(job->a->dtype), HD_INT64);
    return (int64_t)(wanted.halves[0] + (wanted.halves[0] >> 22)); // a float may have rounded it down
}

static outcome run(int step, const factor_job *job) {
    uint64_t least = hd_min((uint64_t)job->rows, (uint64_t)job->columns);
    uint64_t most = hd_max(hd_max((uint64_t)job->rows, (uint64_t)job->columns), (uint64_t)job->width);
    if (!has_wide_integers && most > INT32_MAX / 8 / least) {
        hd_set_error(HD_ERROR_ARGUMENT,
                     "the system's LAPACK has 32-bit integers, so a matrix has fewer than 2^28 elements; "
                     "pip install scipy-openblas64");
        return FAILED;
    }
    size_t bytes = hd_dtype_bytes(job->a->dtype);
    workspace room = {.real_count = count_reals(step, job), .integer_count = 8 * job->columns};
    room.reals = malloc((size_t)room.real_count * hd_dtype_bytes(hd_real_dtype(job->a->dtype)));
    room.integers = malloc((size_t)room.integer_count * sizeof(int64_t));
    if (room.reals && room.integers) {
        room.element_count = ask_for_elements(step, job, room);
        room.elements = malloc((size_t)room.element_count * bytes);
    }
    bool has_room = room.elements;
    for (int64_t i = 0; i < job->count && has_room; i++) call(step, job, i, &room);
    free(room.elements);
    free(room.reals);
    free(room.integers);
    if (!has_room) hd_set_error(HD_ERROR_MEMORY, "the host has no memory for LAPACK's workspace; free some");
    return has_room ? DONE : FAILED;
}

bool hd_find_lapack(solver *out) {
    if (!hd_lapack_description())
        return hd_refuse(
            HD_ERROR_UNSUPPORTED,
            "this needs LAPACK, and none was found or HEDDLE_SKIP_LIBRARIES names it; pip install scipy-openblas64");
    *out = (solver){has_wide_integers ? HD_INT64 : HD_INT32, run};
    return true;
}
