// Spools: the files in which a traced process leaves its events for `heddle trace`, which deletes them. Both sides are
// of one release, so the format has no version.
//
// The process writes through a shared mapping, and so the kernel has each event even if the process is killed.
#pragma once

#include <heddle/subscriber.h>
#include <stddef.h>

// What `heddle trace` sets for the recorder: the spools' folder, and whether it was given --calls.
#define HD_SPOOL_FOLDER_VARIABLE "HEDDLE_TRACE_SPOOL_"
#define HD_SPOOL_DETAILS_VARIABLE "HEDDLE_TRACE_CALLS_"

enum {
    HD_SPOOL_HEADER_BYTES = 4096,
    HD_LONGEST_TRACE_TEXT = 4095, // a longer one is cut
    HD_LONGEST_RECORD = 4 * (HD_LONGEST_TRACE_TEXT + 1) + 256,
    HD_NO_RANK = -1,
};

typedef struct {
    _Atomic uint64_t end; // of the last whole record; 0 until the rest is set
    uint64_t events, dropped;
    int error; // errno of the first drop
    int pid, rank;
    char program[64];
} hd_spool_header;

// A record holds only what differs from the one before. Each side starts with zeros.
typedef struct {
    int64_t time_ns;
    int thread;
} hd_spool_context;

// Gives the record's end.
unsigned char *hd_spool_encode(hd_spool_context *context, const hd_trace_event *event, unsigned char *to);

// Gives the record's end, or NULL if it is damaged. The event's texts point into it.
const unsigned char *hd_spool_decode(hd_spool_context *context, const unsigned char *from, const unsigned char *end,
                                     hd_trace_event *event);

// Of this process among several that mpirun or srun has started.
int hd_mpi_rank(void);
