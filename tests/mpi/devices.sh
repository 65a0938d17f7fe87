#!/usr/bin/env bash
# <heddle/mpi.h> on the device in HEDDLE_DEVICE.
# shellcheck source=tests/mpi/common.sh
source "$(dirname "$0")/common.sh"

test_ghosts_and_sums_are_those_of_one_global_array() {
    for count in ${RANKS:-1 2 6}; do
        succeeds on_ranks "$count" "$PROGRAMS/ranks" exchange
        says_times "$count" exchanged
    done
}

test_one_ranks_mistake_is_an_error_on_all() {
    succeeds on_ranks 3 "$PROGRAMS/ranks" mistakes
    says "extents on 0: HD_ERROR_RANKS: rank 1 failed: rank 1 has extents (5, 5)" "but rank 2 has extents (4, 6)" \
        "width on 2: HD_ERROR_ARGUMENT: a halo of width 9 does not fit the view 'usual'" \
        "pending on 0: HD_ERROR_RANKS: rank 2 failed: hd_copy" "spread on 0: HD_ERROR_RANKS: rank 1 has failed" \
        "spread on 2: HD_ERROR_ARGUMENT: hd_halo_begin was given the view 'wide'"
    says_times 3 "but rank 2 has extents (4, 6)"
    says_times 3 "width 1 with corners"
    says_times 3 "does not fit"
    says_times 3 "was given NULL"
    says_times 3 MPI_COMM_NULL
    says_times 3 "from 2 to 3 items"
    says_times 3 "destination is NULL"
    says_times 3 "must take turns"
    says_times 3 ": HD_OK"
    says afterwards\ on\ {0,1,2}:\ HD_OK
}

run_tests "$@"
