#include "algorithm/ranks/collective.h"

#include <inttypes.h>
#include <limits.h>

typedef struct {
    hd_ranks_ ranks;
    hd_combiner_ combiner;
    void *data, *stage; // the stage is for memory that MPI does not reach
    size_t count, item_bytes;
    int result;
} reduction;

static hd_status make_ready(hd_queue *queue, reduction *job) {
    if (!queue || (job->count && !job->data))
        return hd_library_fail_(HD_ERROR_ARGUMENT, "hd_allreduce was given a NULL %s; check the call that made it",
                                queue ? "pointer" : "queue");
    if (job->count > INT_MAX)
        return hd_library_fail_(HD_ERROR_ARGUMENT, "hd_allreduce takes up to %d items, not %zu; reduce them in parts",
                                INT_MAX, job->count);
    if (!job->item_bytes)
        return hd_library_fail_(HD_ERROR_ARGUMENT,
                                "hd_allreduce needs a datatype that starts at its address; resize it");
    bool reaches;
    TRY(hd_ask_if_mpi_reaches(queue, &reaches));
    hd_space space = job->count ? hd_pointer_space(queue, job->data) : HD_HOST;
    if (!reaches && (space == HD_DEVICE || space == HD_SHARED)) {
        job->stage = hd_alloc(queue, HD_HOST, job->count * job->item_bytes);
        if (!job->stage) return HD_ERROR_MEMORY;
        hd_copy(queue, job->stage, job->data, job->count * job->item_bytes);
    }
    return hd_wait(queue);
}

static void combine(void *context) {
    reduction *job = context;
    job->result =
        job->combiner.reduce(job->ranks.communicator, job->stage ?: job->data, (int)job->count, job->combiner.how);
}

static hd_status agree_and_combine(hd_queue *queue, reduction *job, int rank) {
    spread sizes = {.least = {job->count > INT_MAX ? 0 : (int64_t)job->count, (int64_t)job->item_bytes}};
    TRY(hd_agree(&job->ranks, rank, make_ready(queue, job), &sizes));
    if (sizes.least[0] != sizes.most[0] || sizes.least[1] != sizes.most[1])
        return hd_library_fail_(HD_ERROR_RANKS,
                                "the ranks gave hd_allreduce from %" PRId64 " to %" PRId64 " items, of %" PRId64
                                " to %" PRId64 " bytes; give all one count and one datatype",
                                sizes.least[0], sizes.most[0], sizes.least[1], sizes.most[1]);
    if (!job->count) return HD_OK;
    TRY(hd_library_run_as_current_(queue, combine, job));
    TRY(hd_check_mpi(job->result));
    if (!job->stage) return HD_OK;
    hd_copy(queue, job->data, job->stage, job->count * job->item_bytes);
    return hd_wait(queue);
}

static hd_status reduce(hd_queue *queue, void *data, size_t count, hd_ranks_ ranks, hd_combiner_ combiner) {
    hd_grid_of_ranks_ grid;
    TRY(hd_describe_ranks(&ranks, "hd_allreduce", &grid));
    reduction job = {ranks, combiner, data, .count = count, combiner.item_bytes(combiner.how)};
    hd_status status = agree_and_combine(queue, &job, grid.rank);
    hd_free(queue, job.stage);
    return status;
}

hd_status hd_allreduce_(hd_queue *queue, hd_ranks_ ranks, void *data, size_t count, hd_combiner_ combiner) {
    return TRACED(HD_TRACE_WAIT, "hd_allreduce", reduce, queue, data, count, ranks, combiner);
}
