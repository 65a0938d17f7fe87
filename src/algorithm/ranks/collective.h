// What the calls of <heddle/mpi.h> share. A rank that fails still takes its part in each of them, or the others would
// hang.
#pragma once

#include "runtime/error.h"
#include "runtime/library.h"
#include "runtime/trace/trace.h"

#include <heddle/ranks.h>
#include <heddle/version.h>

#define TRACED(kind, name, function, ...) \
    HD_IN_SPAN(hd_trace_accepts_(HD_VERSION), kind, name, HD_RESULT_OF_CALL, function, __VA_ARGS__)

// Turns MPI's result into a status.
hd_status hd_check_mpi(int result);

hd_status hd_describe_ranks(const hd_ranks_ *ranks, const char *call, hd_grid_of_ranks_ *grid);

enum { MOST_COMPARED = 2 };

// Of numbers that all ranks must give alike. `most` is set by hd_agree.
typedef struct {
    int64_t least[MOST_COMPARED], most[MOST_COMPARED];
} spread;

// Gives `own` if that is a failure, and otherwise that of the lowest rank that has one. `compared` may be NULL.
hd_status hd_agree(const hd_ranks_ *ranks, int rank, hd_status own, spread *compared);

// Whether MPI is to be given addresses in the memory of the queue's device.
hd_status hd_ask_if_mpi_reaches(hd_queue *queue, bool *reaches);
