// A halo: halo_plan.c makes it, and halo_exchange.c uses it.
#pragma once

#include "algorithm/ranks/collective.h"

// What neighbours compare.
typedef struct {
    size_t extents[HD_MOST_RANK_], item_bytes, width;
    unsigned rank;
    hd_halo_reach reach;
} halo_shape;

// The elements that go to one neighbour, and those that come from it.
typedef struct {
    size_t extents[HD_MOST_RANK_], edge[HD_MOST_RANK_], ghosts[HD_MOST_RANK_]; // the last two are first indices
    size_t offset, bytes;                                                      // in each half of a buffer
    hd_message_ send, receive;
} halo_side;

struct hd_halo {
    hd_queue *queue;
    hd_ranks_ ranks; // with a communicator of its own, so that no message is taken for the program's
    halo_shape shape;
    halo_side *sides;
    unsigned side_count;

    // Each has what is sent, and then what is received. The stage and its queue are there if MPI cannot reach the
    // device.
    char *packed, *stage;
    size_t half_bytes;
    hd_queue *stage_queue;

    // Of the exchange that has begun.
    bool has_begun, is_posted, has_failed;
    int result;
    hd_event *ready; // happens when MPI may use its buffers
    hd_any_view_ view;
    ptrdiff_t strides[HD_MOST_RANK_];
};
