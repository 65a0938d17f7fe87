/** @file
 * The part of <heddle/mpi.h> that needs no <mpi.h>.
 */
#ifndef HEDDLE_RANKS_H
#define HEDDLE_RANKS_H

#include "view.h"

/** The buffers and the communicator for exchanges of one shape. One thread uses it at a time. */
typedef struct hd_halo hd_halo;

/** Which ghosts an exchange fills. The numbers never change. */
typedef enum hd_halo_reach {
    HD_HALO_FACES = 0,  /**< Those beside a face: enough for a stencil along the axes. */
    HD_HALO_CORNERS = 1 /**< Also those at edges and corners. */
} hd_halo_reach;

/** Waits for the neighbours' edges, and queues their copy into the ghosts. Those without a neighbour stay as they are.
 * It gives the queue's status.
 */
HD_API_ hd_status hd_halo_end(hd_halo *halo);

/** Ends an exchange that was begun, and releases the halo. Call it before its queue is destroyed. NULL is fine. */
HD_API_ void hd_halo_destroy(hd_halo *halo);

/* These are compiled into programs, and never change. */

typedef uint64_t hd_handle_;
enum { HD_NO_COMMUNICATOR_ = -1 };

typedef struct hd_grid_of_ranks_ {
    int rank, dimensions, sizes[HD_MOST_RANK_], wraps[HD_MOST_RANK_], place[HD_MOST_RANK_];
} hd_grid_of_ranks_;

typedef struct hd_message_ {
    void *data;
    int bytes; /* of a finished receive, those that came */
    int is_send, peer, tag;
    hd_handle_ request;
} hd_message_;

/* Each that gives an int gives MPI's result. */
typedef struct hd_ranks_ {
    hd_handle_ communicator;
    int (*describe)(hd_handle_, hd_grid_of_ranks_ *zeroed);
    int (*duplicate)(hd_handle_ *);
    void (*release)(hd_handle_);
    int (*post)(hd_handle_, hd_message_ *);
    int (*finish)(hd_message_ *);
    int (*keep_least)(hd_handle_, int64_t *values, int count);
    int (*broadcast)(hd_handle_, void *data, int bytes, int root);
} hd_ranks_;

typedef struct hd_combiner_ {
    const void *how;
    size_t (*item_bytes)(const void *how); /* 0 for a type that does not start at its address */
    int (*reduce)(hd_handle_, void *data, int count, const void *how);
} hd_combiner_;

HD_API_ hd_status hd_halo_create_(hd_halo **out, hd_queue *queue, hd_ranks_ ranks, hd_any_view_ view, size_t width,
                                  hd_halo_reach reach);
HD_API_ hd_status hd_halo_begin_(hd_halo *halo, hd_any_view_ view);
HD_API_ hd_status hd_allreduce_(hd_queue *queue, hd_ranks_ ranks, void *data, size_t count, hd_combiner_ combiner);

#endif
