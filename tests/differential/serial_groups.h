// The reference's work-groups: each item is a fiber, which runs alone from one barrier to the next.
#pragma once

#include "subject.h"

extern const trial *serial_trial;
extern size_t serial_item[3];
extern char serial_local_memory[];

// Calls `item` for each item of the trial.
void serial_run(const trial *on, void (*item)(const trial *on), bool is_backwards);

// These abort unless all items of the group come from the same line.
void serial_barrier(int line);
__int128 serial_group_sum(int line, __int128 value);
__int128 serial_group_min(int line, __int128 value);
__int128 serial_group_max(int line, __int128 value);
__int128 serial_group_exclusive_sum(int line, __int128 value);
__int128 serial_group_broadcast(int line, __int128 value, size_t from);
__int128 serial_subgroup_sum(int line, __int128 value);
__int128 serial_subgroup_shuffle(int line, __int128 value, size_t lane);
__int128 serial_subgroup_ballot(int line, __int128 value);
