// The folder in which the traced processes leave their events.
#pragma once

#include "trace/spool.h"

typedef struct {
    uint64_t offset;
    hd_spool_context context;
} spool_cursor;

typedef struct {
    char *path;
    hd_spool_header header;
    spool_cursor printed; // for --calls
    bool is_damaged;
} spool;

typedef struct {
    char *path;
    spool *spools; // by rank, and then by process
    size_t count;
} spool_folder;

// False, with errno set, if it cannot be made.
bool make_spool_folder(const char *parent, spool_folder *folder);
void remove_spool_folder(spool_folder *folder);

// Finds the new spools, and reads each one's header again.
void refresh_spools(spool_folder *folder);

// Visits the events from the cursor, which starts as zeros, up to the end that the header gave.
typedef void spool_visitor(const spool *from, const hd_trace_event *event);
void read_spool(spool *from, spool_cursor *cursor, spool_visitor *visit);

// From malloc. Such as "app" or "app (rank 1)".
char *name_of_process(const spool *of);
