#!/usr/bin/env bash
# The Python package on each device, as ./dev installs it; and its library from C.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
export PYTHONDONTWRITEBYTECODE=1

# passes DEVICE PYTEST_WORD...
passes() {
    needs_tool python
    succeeds heddle-cc -O2 -shared -fPIC --target-hip=gfx942 --target-spirv "$TESTS/arrays/kernels.c" -o kernels.so
    HEDDLE_DEVICE=$1 TEST_KERNELS=$PWD/kernels.so "$TOOLS/python/bin/pytest" -q --basetemp=pytest "${@:2}"
}

test_on_the_cpu() { passes cpu "$TESTS/arrays"; }

test_with_heddles_own_products() {
    HEDDLE_SKIP_LIBRARIES=openblas passes cpu "$TESTS"/arrays/test_{linalg,beyond_the_standard}.py -k 'products or convolve'
}

# Its integers have 32 bits. The package is imported where it sees no wheel.
test_with_the_systems_lapack() {
    needs_tool python
    ln -s "$TOOLS"/python/lib/python3*/site-packages/heddle .
    cat >hide_wheels.py <<'END'
import sys
whole, sys.path = sys.path, [folder for folder in sys.path if "site-packages" not in folder]
import heddle
sys.path = whole
assert "scipy" not in heddle._core.library(heddle.Device("cpu"), 1)
END
    PYTHONPATH=$PWD TEST_EXAMPLES=10 passes cpu -p hide_wheels "$TESTS/arrays/test_linalg.py" -k 'not products'
}

test_past_32_bits() { passes cpu "$TESTS/arrays" -m large; }

# PoCL compiles each module that it meets, so a few dtypes stand for all.
test_on_pocl() {
    use_opencl pocl
    export POCL_WORK_GROUP_SPECIALIZATION=0
    passes opencl "$TESTS"/arrays/test_{devices,exchange,kernels}.py
    passes opencl "$TESTS"/arrays/test_{elementwise,reductions,sorting}.py -k 'float32 or overlap'
}

test_extensions_on_pocl() {
    use_opencl pocl
    POCL_WORK_GROUP_SPECIALIZATION=0 TEST_EXAMPLES=8 passes opencl "$TESTS"/arrays/test_{fft,linalg,random,beyond_the_standard}.py \
        -k '(float32 and not determinants) or every_device or bincount'
}

test_on_the_emulated_amd_gpu() {
    LD_LIBRARY_PATH=$PROGRAMS/hip_stand_in TEST_EXAMPLES=3 passes hip "$TESTS"/arrays/test_{bad_input,indexing}.py
    LD_LIBRARY_PATH=$PROGRAMS/hip_stand_in passes hip "$TESTS/arrays/test_reductions.py" -k 'large_arrays and float32'
    LD_LIBRARY_PATH=$PROGRAMS/hip_stand_in passes hip "$TESTS"/arrays/test_{fft,linalg,random}.py \
        -k '(lengths and float32 and (360 or 4099)) or ragged or every_device'
}

test_on_a_gpu_without_double() {
    use_opencl pocl
    OPENCL_LAYERS=$PROGRAMS/libopencl_layer.so LAYER_INTEL_GPU=1 LAYER_HIDE=fp64 POCL_WORK_GROUP_SPECIALIZATION=0 \
        passes opencl "$TESTS/arrays/without_double.py"
}

test_from_c() {
    needs_tool python
    local BUILD=$TOOLS/../wheel
    link_plainly gcc -Wall -Wextra -Werror -I"$BUILD/include" "$TESTS"/{arrays/from_c,testing}.c -lcmocka -o from_c
    HEDDLE_DEVICE=cpu ./from_c
    LD_LIBRARY_PATH=$PROGRAMS/hip_stand_in HEDDLE_DEVICE=hip ./from_c '*results_*'
    echo '#include <heddle/array.h>' >user.c
    succeeds gcc -std=c11 -Wall -Wextra -Wpedantic -Werror -I"$BUILD/include" -c user.c
    succeeds g++ -x c++ -Wall -Wextra -Wpedantic -Werror -I"$BUILD/include" -c user.c
}

test_nvidias_libraries_are_declared_as_in_their_headers() {
    local include=${CUDA_HOME:-/usr/local/cuda}/include side
    [[ -e $include/cusolverDn.h ]] || skip "there is no cusolverDn.h; set CUDA_HOME"
    succeeds "$CLANG" -w -I"$TESTS/../src" -isystem "$include" -S -emit-llvm "$TESTS/arrays/nvidia_agreement.c" -o both.ll
    for side in ours theirs; do sed -n "/^declare /s/@${side}_/@/p" both.ll >$side; done
    grep -q cusolverDnZheevd ours || fail "no functions are declared"
    succeeds diff ours theirs
}

run_tests "$@"
