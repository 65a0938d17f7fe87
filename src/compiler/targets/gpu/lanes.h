// How many items a GPU's thread runs in lockstep.
#pragma once

#include "compiler/passes/lockstep/lockstep.h"

enum { GPU_VECTOR_BYTES = 16 };

// Whether adjacent items gain from one thread's taking them.
bool can_pack(const lockstep_plan *plan);

// Each thread's access to the widest stream fills one vector, so that a warp's accesses stay dense. 0 for no lockstep.
unsigned choose_lanes(const lockstep_plan *plan);
