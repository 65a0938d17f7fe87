#!/usr/bin/env bash
# What each rank takes by default, and what MPI is given.
# shellcheck source=tests/mpi/common.sh
source "$(dirname "$0")/common.sh"
use_stand_in stand_in
unset HEDDLE_DEVICE
export STAND_IN_GPUS=90,90,90
scenarios=$PROGRAMS/scenarios_sm_50

# takes DEVICE VARIABLE=VALUE...
takes() {
    succeeds env "${@:2}" "$scenarios" launch
    says "$1 ran"
}

test_ranks_take_gpus_in_turn_under_open_mpi_and_mpich() {
    for MPIRUN in mpirun.openmpi mpirun.mpich; do
        succeeds on_ranks 4 "$scenarios" launch
        says_times 2 "cuda:0 ran"
        says "cuda:1 ran" "cuda:2 ran"
        lacks instead
    done
}

test_ranks_take_gpus_in_turn_under_slurm() {
    takes cuda:2 SLURM_LOCALID=2 SLURM_NODEID=0 SLURM_STEP_TASKS_PER_NODE=3
    takes cuda:1 SLURM_LOCALID=4 SLURM_NODEID=3 'SLURM_STEP_TASKS_PER_NODE=2(x3),5,1'
    takes cuda:0 SLURM_LOCALID=2 SLURM_NODEID=0 SLURM_STEP_TASKS_PER_NODE=3 STAND_IN_GPUS=90 # --gpus-per-task=1
    takes cuda:1 SLURM_LOCALID=0 SLURM_STEP_TASKS_PER_NODE=1 OMPI_COMM_WORLD_LOCAL_RANK=1 OMPI_COMM_WORLD_LOCAL_SIZE=2
    takes cuda:0 SLURM_LOCALID=1 'SLURM_STEP_TASKS_PER_NODE=(x'
}

test_the_ranks_outputs_do_not_mix() {
    succeeds on_ranks 2 sh -c 'printf a; sleep 0.2; printf b >&2; sleep 0.2; echo c'
    says_only $'abc\nabc'
}

test_a_rank_keeps_to_what_is_selected_visible_and_built_for() {
    export MPI_LOCALRANKID=1 MPI_LOCALNRANKS=2
    takes cuda:1 HEDDLE_DEVICE=gpu
    takes cuda:0 HEDDLE_DEVICE=cuda:0
    takes cpu:0 HEDDLE_DEVICE=cpu
    takes cuda:2 'ONEAPI_DEVICE_SELECTOR=!cuda:1'
    scenarios=$PROGRAMS/scenarios_sm_80 takes cuda:2 STAND_IN_GPUS=90,75,90
}

threads() { "$@" heddle devices --json | jq '.devices[] | select(.id == "cpu:0").compute_units'; }

test_ranks_share_the_cores_that_they_are_not_bound_to() {
    local all
    all=$(threads env)
    ((all >= 2)) || skip "this machine has one processor"
    output=$(BIND=none threads on_ranks 2 | xargs)
    says_only "$((all / 2)) $((all / 2))"
    output=$(BIND=none threads on_ranks 1)
    says_only "$all"
    output=$(threads env HEDDLE_NUM_THREADS=3 MPI_LOCALRANKID=0 MPI_LOCALNRANKS=2)
    says_only 3
    # A step of two tasks, each bound to as many processors as this machine has.
    output=$(threads env SLURM_LOCALID=1 SLURM_STEP_TASKS_PER_NODE=2 SLURM_CPUS_ON_NODE=$((2 * $(nproc))))
    (($(nproc) != all)) || says_only "$all"
}

# gives_mpi PLACE VARIABLE=VALUE...
gives_mpi() {
    succeeds on_ranks 2 env "${@:2}" "$PROGRAMS/ranks" spy
    says_times 2 "MPI sends from the $1"
}

test_only_a_gpu_aware_mpi_is_given_device_memory() {
    export STAND_IN_KERNELS=$PROGRAMS/stand_in/algorithms.so STAND_IN_GPUS=75,75
    gives_mpi host
    says $'queued\nMPI sends'
    gives_mpi device POSE_AS_GPU_AWARE=1
    gives_mpi host POSE_AS_GPU_AWARE=1 HEDDLE_GPU_AWARE_MPI=off
    gives_mpi device 'HEDDLE_GPU_AWARE_MPI= Yes'
    HEDDLE_GPU_AWARE_MPI=cuda refuses on_ranks 2 "$PROGRAMS/ranks" spy
    says "set it to ON or OFF"
}

test_the_header_works_with_mpich_and_in_cxx_and_no_library_links_mpi() {
    ! grep -q '^HEDDLE_SANITIZE:STRING=.' "$BUILD/CMakeCache.txt" || skip "these compilers lack this build's sanitizer"
    link_plainly mpicc.mpich -D_GNU_SOURCE -rdynamic -I"$BUILD/include" "$TESTS/mpi/ranks.c" -o ranks
    HEDDLE_DEVICE=cpu MPIRUN=mpirun.mpich succeeds on_ranks 2 ./ranks exchange
    says_times 2 exchanged
    echo '#include <heddle/mpi.h>
hd_status f(hd_halo **h, hd_queue *q, hd_view2_f64 v);
hd_status f(hd_halo **h, hd_queue *q, hd_view2_f64 v) {
    return hd_halo_create(h, q, MPI_COMM_WORLD, v, 1, HD_HALO_FACES) ? HD_ERROR_RANKS : hd_halo_begin(*h, v);
}' >user.c
    succeeds mpicc.openmpi -std=c11 -Wall -Wextra -Wpedantic -Werror -I"$BUILD/include" -c user.c
    succeeds mpicxx.openmpi -x c++ -DOMPI_SKIP_MPICXX -Wall -Wextra -Werror -I"$BUILD/include" -c user.c
    succeeds ldd "$BUILD"/lib/libheddle*.so.0
    lacks libmpi
}

run_tests "$@"
