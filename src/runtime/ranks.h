// This process among those that mpirun or srun has started on this machine. Only the launcher's variables are read, so
// MPI need not have begun.
#pragma once

typedef struct {
    unsigned index, count; // 0 of 1 without a launcher
    unsigned processors;   // that all of them share; 0 if the launcher does not say
    const char *variable;  // that gave the index, or NULL
} hd_local_rank;

hd_local_rank hd_read_local_rank(void);

// How many of the ranks run on this one's `own` processors, if the launcher has spread them evenly over `all`.
unsigned hd_ranks_sharing(unsigned ranks, unsigned own, unsigned all);
