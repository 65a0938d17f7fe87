#include "algorithm/ranks/collective.h"

#include <dlfcn.h>
#include <heddle/device.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

hd_status hd_check_mpi(int result) {
    if (!result) return HD_OK;
    return hd_library_fail_(HD_ERROR_RANKS, "MPI gave the error %d; MPI_Error_string tells more", result);
}

hd_status hd_describe_ranks(const hd_ranks_ *ranks, const char *call, hd_grid_of_ranks_ *grid) {
    *grid = (hd_grid_of_ranks_){0};
    int result = ranks->describe(ranks->communicator, grid);
    if (result != HD_NO_COMMUNICATOR_) return hd_check_mpi(result);
    return hd_library_fail_(
        HD_ERROR_ARGUMENT,
        "%s has no communicator; call it between MPI_Init and MPI_Finalize, and not with MPI_COMM_NULL", call);
}

hd_status hd_agree(const hd_ranks_ *ranks, int rank, hd_status own, spread *compared) {
    int64_t values[1 + 2 * MOST_COMPARED] = {own == HD_OK ? INT64_MAX : rank};
    for (int i = 0; compared && i < MOST_COMPARED; i++)
        values[1 + 2 * i] = compared->least[i], values[2 + 2 * i] = -compared->least[i];
    TRY(hd_check_mpi(ranks->keep_least(ranks->communicator, values, 1 + 2 * MOST_COMPARED)));
    for (int i = 0; compared && i < MOST_COMPARED; i++)
        compared->least[i] = values[1 + 2 * i], compared->most[i] = -values[2 + 2 * i];
    if (values[0] == INT64_MAX) return HD_OK;

    hd_message reason = {""};
    snprintf(reason.text, sizeof reason.text, "%s", hd_last_error());
    TRY(hd_check_mpi(ranks->broadcast(ranks->communicator, reason.text, sizeof reason.text, (int)values[0])));
    return own ?: hd_library_fail_(HD_ERROR_RANKS, "rank %d failed: %s", (int)values[0], reason.text);
}

static bool is_on(const char *variable) { return getenv(variable) && hd_is_true_word(getenv(variable)); }

// Open MPI and MPICH have such functions, under names that no standard gives. Cray's MPICH has a variable.
static bool says_it_reaches(const char *backend) {
    static const char *const queries[][2] = {
        {"cuda", "MPIX_Query_cuda_support"}, {"hip", "MPIX_Query_rocm_support"}, {"hip", "MPIX_Query_hip_support"}};
    for (size_t i = 0; i < sizeof queries / sizeof *queries; i++) {
        int (*query)(void) = strcmp(backend, queries[i][0]) ? NULL : (int (*)(void))dlsym(RTLD_DEFAULT, queries[i][1]);
        if (query) return query();
    }
    return is_on("MPICH_GPU_SUPPORT_ENABLED");
}

hd_status hd_ask_if_mpi_reaches(hd_queue *queue, bool *reaches) {
    const char *backend = hd_queue_device(queue)->backend, *setting = getenv("HEDDLE_GPU_AWARE_MPI");
    bool is_set = setting && *setting;
    if (is_set && !hd_is_true_word(setting) && !hd_is_false_word(setting))
        return hd_library_fail_(HD_ERROR_ARGUMENT,
                                "HEDDLE_GPU_AWARE_MPI is \"%.100s\"; set it to ON or OFF, or unset it", setting);
    // No MPI knows OpenCL's pointers.
    *reaches = strcmp(backend, "cpu") == 0 ||
               (strcmp(backend, "opencl") != 0 && (is_set ? hd_is_true_word(setting) : says_it_reaches(backend)));
    return HD_OK;
}
