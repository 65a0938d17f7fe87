# shellcheck shell=bash
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
export OMPI_ALLOW_RUN_AS_ROOT{,_CONFIRM}=1 OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
# All ranks are on this machine. MPI itself does not free all its memory.
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=^tcp,openib,ofi ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0

# [BIND=none] on_ranks COUNT COMMAND...: prints one rank's output after the other's, since a launcher mixes them, even
# within a line. A hang is a failure. MPI's own temporary files are not ours to count.
on_ranks() {
    local outputs status=0
    outputs=$(mktemp -d "$PWD/outputs.XXXXXX")
    # shellcheck disable=SC2016 # each rank's shell expands these
    TMPDIR=$PWD timeout 600 "${MPIRUN:-mpirun}" -n "$1" ${BIND:+--bind-to "$BIND"} \
        sh -c 'exec "$@" >"$0/$$" 2>&1' "$outputs" "${@:2}" </dev/null || status=$?
    cat /dev/null "$outputs"/*
    return $status
}
