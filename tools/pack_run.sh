#!/usr/bin/env bash
# The entry point of a pack.
# usage: run test [DEVICE...]    the conformance suite, the algorithms, the checks, stress, traces, MPI, the applications, the random kernels
#                                and the process tests (default: every device)
#        run math [DEVICE...]    the math library gives the bits that it gave where it was packed (default: every device)
#        run sweep DEVICE [STRIDE] [FUNCTION...]  the math library's worst errors, for every float or every STRIDE-th
#        run arrays DEVICE [CHECKOUT]  the Python package's tests, or the Array API's own suite; needs pytest, Hypothesis
#                                and scikit-learn
#        run sanitize            the conformance suite and the algorithms under compute-sanitizer
#        run bench [SECTION...]  the benchmarks; needs gcc, and nvcc for the GPU's peers
set -euo pipefail
BUILD=$(cd "$(dirname "$0")" && pwd)
export BUILD PYTHONPATH=$BUILD/python${PYTHONPATH:+:$PYTHONPATH} LD_LIBRARY_PATH=$BUILD/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

conformance() {
    local suite failed=0
    for suite in conformance algorithms; do
        "$@" "$BUILD/tests/$suite" 2>&1 | grep -v '^\[ *\(RUN\|OK\) *\]' || failed=1
    done
    return $failed
}

all_devices() { "$BUILD/bin/heddle" devices | awk '$1 ~ /^[a-z]+:[0-9]+$/ { print $1 }'; }

fit_to_mpich() {
    mpicc -E -dM -include mpi.h -x c /dev/null 2>/dev/null | grep 'define MPICH ' >/dev/null || return 0
    local program libraries=(-rdynamic -L"$BUILD/lib" -l:libheddle_algorithm.so.0 -l:libheddle.so.0 -lm)
    for program in examples/heat3d tests/ranks; do mpicc "$BUILD/lib/${program#*/}_mpich.o" "${libraries[@]}" -o "$BUILD/$program"; done
}

run_test() {
    local devices=("$@") device failed=0
    (($#)) || mapfile -t devices < <(all_devices)
    "$BUILD/bin/heddle" devices
    for device in "${devices[@]}"; do
        echo "== $device"
        export HEDDLE_DEVICE=$device
        conformance env TEST_LARGE=1 || failed=1
        "$BUILD/tests/differential" || failed=1
        SCENARIOS_TARGET=$([[ $device == cuda* ]] && echo sm_50 || echo everywhere) bash "$BUILD/tests/runtime/lifetime.sh" || failed=1
        bash "$BUILD/tests/checked/devices.sh" || failed=1
        SHARE=${SHARE:-10} bash "$BUILD/tests/stress/devices.sh" || failed=1
        bash "$BUILD/tests/trace/devices.sh" || failed=1
        if command -v mpirun >/dev/null; then
            bash "$BUILD/tests/mpi/devices.sh" || failed=1
            bash "$BUILD/tests/projects/applications.sh" || failed=1
        else
            echo "There is no mpirun, so MPI and the applications are not tested."
        fi
        "$BUILD/examples/warp_sum" || failed=1
        [[ $device == opencl* ]] || bash "$BUILD/tests/messages/lifetime.sh" || failed=1
        [[ $device != cuda* ]] || bash "$BUILD/tests/runtime/hardware.sh" || failed=1
        [[ $device != cuda* ]] || bash "$BUILD/tests/trace/hardware.sh" || failed=1
    done
    return $failed
}

run_math() {
    local devices=("$@") device level failed=0 check=$BUILD/tests/math/check_math
    (($#)) || mapfile -t devices < <(all_devices)
    echo "== this CPU, beside the one that made the pack"
    HEDDLE_DEVICE=cpu TEST_SEED=1 "$check" hashes | diff "$BUILD/tests/math/hashes.txt" - && echo "All hashes are equal." || failed=1
    for device in "${devices[@]}"; do
        if [[ $device != cpu* ]]; then
            echo "== $device"
            "$BUILD/tests/math/same_bits.sh" 10000 HEDDLE_DEVICE="$device" || failed=1
            continue
        fi
        for level in x86-64-v{2,3,4}; do
            echo "== $device, $level"
            HEDDLE_DEVICE=cpu HEDDLE_CPU_ARCH=$level "$check" hashes 1 fabs >/dev/null || continue # the processor lacks it
            "$BUILD/tests/math/same_bits.sh" 10000 HEDDLE_CPU_ARCH="$level" || failed=1
        done
    done
    return $failed
}

run_sweep() { HEDDLE_DEVICE=${1:?name a device, such as cuda} "$BUILD/tests/math/check_math" sweep "${@:2}"; }

# The OpenBLAS that the package depends on is too large to pack, and NumPy's wheel has the same.
borrow_openblas() {
    local file
    for file in "$(python3 -c 'import numpy; print(numpy.__path__[0])' 2>/dev/null)".libs/libscipy_openblas64_*.so; do
        [[ ! -e $file ]] || { ln -sf "$file" "$BUILD/lib/libscipy_openblas64_.so" && LD_LIBRARY_PATH+=:${file%/*}; }
    done
}

run_arrays() {
    borrow_openblas
    export HEDDLE_DEVICE=${1:?name a device, such as cuda} TEST_KERNELS=$BUILD/python/kernels.so
    if (($# > 1)); then "$BUILD/tests/arrays/standard.sh" "${@:2}"; else python3 -m pytest -q -rs -m '' "$BUILD/tests/arrays"; fi
}

# Some tests make driver calls fail on purpose.
run_sanitize() { conformance env HEDDLE_DEVICE=cuda compute-sanitizer --error-exitcode 1 --report-api-errors no --leak-check full; }

run_bench() { borrow_openblas && "$BUILD/bench/run.sh" "$BUILD" "$@"; }

case ${1:-test} in
test | math | sweep | arrays | sanitize | bench) fit_to_mpich && "run_${1:-test}" "${@:2}" ;;
*) sed -n 's/^# //; 3,10p' "$0" >&2 && exit 2 ;;
esac
