# shellcheck shell=bash
# For test scripts: source this, define test_* functions, and end with `run_tests "$@"`.
# Each test runs in an empty folder. BUILD is the build folder, or a pack.
set -euo pipefail
shopt -s inherit_errexit nullglob

TESTS=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
BUILD=$(cd "${BUILD:?set BUILD to the build folder}" && pwd)
export PATH=$BUILD/bin:$PATH PROGRAMS=$BUILD/tests SOURCES=$TESTS/programs EXAMPLES=$TESTS/../examples
TOOLS=${TOOLS:-$BUILD/tools}
unset HEDDLE_TARGET_{CUDA,HIP,AMD,SPIRV} HEDDLE_{NUM_THREADS,CPU_ARCH,PTXAS,CACHE_SIZE} ONEAPI_DEVICE_SELECTOR SYCL_{BE,DEVICE_FILTER}
unset {OMPI,MV2}_COMM_WORLD_LOCAL_RANK MPI_LOCALRANKID SLURM_LOCALID HEDDLE_GPU_AWARE_MPI
export HEDDLE_CACHE_DIR=$TOOLS/../caches/heddle POCL_CACHE_DIR=$TOOLS/../caches/pocl # the sanitizers' builds share them
readonly SKIPPED=77

fail() {
    echo "FAILED in ${FUNCNAME[*]:1}: $*" >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit $SKIPPED
}

# needs_tool NAME: a folder that ./dev installs in build/tools. CI must have them all.
needs_tool() {
    [[ ! -d $TOOLS/$1 ]] || return 0
    [[ -z ${CI:-} ]] || fail "build/tools/$1 is missing"
    skip "build/tools/$1 is missing; ./dev test installs it"
}

# use_opencl TOOL: makes that the only OpenCL driver. OPENCL_DRIVER does the same for a whole script.
use_opencl() {
    needs_tool "$1"
    export OCL_ICD_VENDORS=$TOOLS/$1/etc/OpenCL/vendors
    export LSAN_OPTIONS=suppressions=$TESTS/opencl/leaks.txt:print_suppressions=0
}

# These two leave both of the command's streams in $output.
succeeds() { output=$("$@" 2>&1) || fail "'$*' failed:"$'\n'"$output"; }

# A crash is not a refusal.
refuses() {
    local status=0
    output=$("$@" 2>&1) || status=$?
    ((status == 1 || status == 2)) || fail "'$*' ended with $status:"$'\n'"$output"
    lacks Sanitizer "runtime error" "Stack dump" "ended by a signal"
}

says() { for part in "$@"; do [[ $output == *"$part"* ]] || fail "no '$part' in:"$'\n'"$output"; done; }
lacks() { for part in "$@"; do [[ $output != *"$part"* ]] || fail "unwanted '$part' in:"$'\n'"$output"; done; }
says_only() { [[ $output == "$1" ]] || fail "not just '$1':"$'\n'"$output"; }

says_times() {
    local count
    count=$(grep -cF -- "$2" <<<"$output") || true
    ((count == $1)) || fail "'$2' stands $count times, not $1, in:"$'\n'"$output"
}

same_files() { cmp "$1" "$2" || fail "$1 and $2 differ"; }
exists() { for path in "$@"; do [[ -s $path ]] || fail "$path is missing or empty"; done; }
is_absent() { for path in "$@"; do [[ ! -e $path ]] || fail "$path is there"; done; }

# For a program made of scale.c and scale_main.c.
scales() {
    succeeds "$@"
    says_only 42
}

# with_heddle FILE: writes standard input there, after the include.
with_heddle() { { echo '#include <heddle.h>' && cat; } >"$1"; }

link_plainly() { succeeds "$@" -L"$BUILD/lib" -lheddle -Wl,-rpath,"$BUILD/lib"; }

use_stand_in() { export LD_LIBRARY_PATH=$PROGRAMS/$1 STAND_IN_KERNELS=$PROGRAMS/stand_in/kernels.so; }

run_test() {
    folder=$(mktemp -d)
    trap 'rm -rf "$folder"' EXIT
    mkdir "$folder/work" "$folder/tmp"
    cd "$folder/work"
    export TMPDIR=$folder/tmp
    [[ -z ${OPENCL_DRIVER:-} ]] || use_opencl "$OPENCL_DRIVER"
    "$1"
    [[ -z $(ls -A "$TMPDIR") ]] || fail "temporary files were left: $(ls "$TMPDIR")"
}

# With a name, runs that test. Without, runs each in a process of its own.
run_tests() {
    if (($#)); then
        run_test "$1"
        return
    fi
    local passed=0 failed=0 skipped=0 name status
    for name in $(compgen -A function test_); do
        status=0
        "$BASH" "$0" "$name" || status=$?
        case $status in
        0) ((++passed)) ;;
        "$SKIPPED") ((++skipped)) ;;
        *) ((++failed)) && echo "$name failed" ;;
        esac
    done
    echo "$passed passed, $failed failed, $skipped skipped"
    ((failed == 0))
}
