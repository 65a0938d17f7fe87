/** @file
 * Halo exchange and all-reduce over MPI, for data on any device. <heddle.h> does not include this header.
 *
 * Heddle's libraries never link MPI. They reach it through the functions at the end of this header, which are compiled
 * with the program's own <mpi.h>. Each call here is collective, and calls MPI on the caller's thread alone.
 */
#ifndef HEDDLE_MPI_H
#define HEDDLE_MPI_H

#include "ranks.h"
#include <mpi.h>
#include <string.h>

/** hd_halo_create(&halo, queue, communicator, view, width, reach): prepares to exchange the edges of views with this
 * one's extents and element size. A Cartesian communicator's dimensions are the view's first ones; any other
 * communicator is a line along the first. In those dimensions, the outer `width` layers at each end are the ghosts.
 * `reach` is an #hd_halo_reach.
 *
 * If any rank fails, or neighbours disagree, all ranks get an error and NULL. That is not a queue error.
 */
#define hd_halo_create(out, queue, communicator, view, width, reach) \
    hd_halo_create_((out), (queue), hd_mpi_ranks_(communicator), HD_ANY_VIEW_(view), (width), (reach))

/** hd_halo_begin(halo, view): starts to send the view's edges, as the work that is already on the halo's queue leaves
 * them. Work that is queued before hd_halo_end runs beside the exchange, and must not use the ghosts. A failure is a
 * queue error, and reaches the neighbours in hd_halo_end, so call that in any case.
 */
#define hd_halo_begin(halo, view) (HD_COPIES_(view, view), hd_halo_begin_((halo), HD_ANY_VIEW_(view)))

/** As MPI_Allreduce in place, on memory of any space, after the work already queued. It waits for the queue as hd_wait
 * does, and the result is there when it returns. If the ranks disagree on `count`, or one has an error, all get one.
 */
static inline hd_status hd_allreduce(hd_queue *queue, MPI_Comm communicator, void *data, size_t count,
                                     MPI_Datatype type, MPI_Op operation);

/** @cond */
HD_ASSERT_(sizeof(MPI_Comm) <= sizeof(hd_handle_) && sizeof(MPI_Request) <= sizeof(hd_handle_), "MPI's handles fit");

static inline MPI_Comm hd_mpi_communicator_(hd_handle_ handle) {
    MPI_Comm communicator;
    memcpy(&communicator, &handle, sizeof(MPI_Comm));
    return communicator;
}

static inline int hd_mpi_describe_(hd_handle_ handle, hd_grid_of_ranks_ *grid) {
    MPI_Comm communicator = hd_mpi_communicator_(handle);
    int topology = MPI_UNDEFINED, has_begun = 0, has_ended = 0;
    MPI_Initialized(&has_begun);
    MPI_Finalized(&has_ended);
    if (!has_begun || has_ended || communicator == MPI_COMM_NULL) return HD_NO_COMMUNICATOR_;
    MPI_Comm_rank(communicator, &grid->rank);
    MPI_Comm_size(communicator, grid->sizes);
    MPI_Topo_test(communicator, &topology);
    grid->dimensions = 1;
    grid->place[0] = grid->rank;
    if (topology != MPI_CART) return MPI_SUCCESS;
    MPI_Cartdim_get(communicator, &grid->dimensions);
    if (grid->dimensions > HD_MOST_RANK_) return MPI_SUCCESS;
    return MPI_Cart_get(communicator, grid->dimensions, grid->sizes, grid->wraps, grid->place);
}

static inline int hd_mpi_duplicate_(hd_handle_ *handle) {
    MPI_Comm copy;
    int result = MPI_Comm_dup(hd_mpi_communicator_(*handle), &copy);
    memcpy(handle, &copy, sizeof(MPI_Comm));
    return result;
}

static inline void hd_mpi_release_(hd_handle_ handle) {
    MPI_Comm communicator = hd_mpi_communicator_(handle);
    int has_ended = 0;
    MPI_Finalized(&has_ended);
    if (!has_ended) MPI_Comm_free(&communicator);
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it cannot follow a request through a handle */
static inline int hd_mpi_post_(hd_handle_ handle, hd_message_ *message) {
    MPI_Comm communicator = hd_mpi_communicator_(handle);
    MPI_Request request = MPI_REQUEST_NULL;
    int result =
        message->is_send
            ? MPI_Isend(message->data, message->bytes, MPI_BYTE, message->peer, message->tag, communicator, &request)
            : MPI_Irecv(message->data, message->bytes, MPI_BYTE, message->peer, message->tag, communicator, &request);
    memcpy(&message->request, &request, sizeof(MPI_Request));
    return result;
}

static inline int hd_mpi_finish_(hd_message_ *message) {
    MPI_Request request;
    MPI_Status status;
    memcpy(&request, &message->request, sizeof(MPI_Request));
    int result = MPI_Wait(&request, &status);
    return result != MPI_SUCCESS || message->is_send ? result : MPI_Get_count(&status, MPI_BYTE, &message->bytes);
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

static inline int hd_mpi_keep_least_(hd_handle_ handle, int64_t *values, int count) {
    return MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_INT64_T, MPI_MIN, hd_mpi_communicator_(handle));
}

static inline int hd_mpi_broadcast_(hd_handle_ handle, void *data, int bytes, int root) {
    return MPI_Bcast(data, bytes, MPI_BYTE, root, hd_mpi_communicator_(handle));
}

static inline hd_ranks_ hd_mpi_ranks_(MPI_Comm communicator) {
    hd_ranks_ ranks = {0,
                       hd_mpi_describe_,
                       hd_mpi_duplicate_,
                       hd_mpi_release_,
                       hd_mpi_post_,
                       hd_mpi_finish_,
                       hd_mpi_keep_least_,
                       hd_mpi_broadcast_};
    memcpy(&ranks.communicator, &communicator, sizeof(MPI_Comm));
    return ranks;
}

typedef struct hd_mpi_reduction_ {
    MPI_Datatype type;
    MPI_Op operation;
} hd_mpi_reduction_;

static inline size_t hd_mpi_item_bytes_(const void *how) {
    MPI_Aint lower = 0, extent = 0;
    MPI_Type_get_extent(((const hd_mpi_reduction_ *)how)->type, &lower, &extent);
    return lower == 0 && extent > 0 ? (size_t)extent : 0;
}

static inline int hd_mpi_reduce_(hd_handle_ handle, void *data, int count, const void *how) {
    const hd_mpi_reduction_ *reduction = (const hd_mpi_reduction_ *)how;
    return MPI_Allreduce(MPI_IN_PLACE, data, count, reduction->type, reduction->operation,
                         hd_mpi_communicator_(handle));
}

static inline hd_status hd_allreduce(hd_queue *queue, MPI_Comm communicator, void *data, size_t count,
                                     MPI_Datatype type, MPI_Op operation) {
    hd_mpi_reduction_ how = {type, operation};
    hd_combiner_ combiner = {&how, hd_mpi_item_bytes_, hd_mpi_reduce_};
    return hd_allreduce_(queue, hd_mpi_ranks_(communicator), data, count, combiner);
}
/** @endcond */

#endif
