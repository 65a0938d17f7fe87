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

test_past_32_bits() { passes cpu "$TESTS/arrays" -m large; }

# PoCL compiles each module that it meets, so a few dtypes stand for all.
test_on_pocl() {
    use_opencl pocl
    export POCL_WORK_GROUP_SPECIALIZATION=0
    passes opencl "$TESTS"/arrays/test_{devices,exchange,kernels}.py
    passes opencl "$TESTS"/arrays/test_{elementwise,reductions,sorting}.py -k 'float32 or overlap'
}

test_on_the_emulated_amd_gpu() {
    LD_LIBRARY_PATH=$PROGRAMS/hip_stand_in TEST_EXAMPLES=3 passes hip "$TESTS"/arrays/test_{bad_input,indexing}.py
    LD_LIBRARY_PATH=$PROGRAMS/hip_stand_in passes hip "$TESTS/arrays/test_reductions.py" -k 'large_arrays and float32'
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
    echo '#include <heddle/array.h>' >user.c
    succeeds gcc -std=c11 -Wall -Wextra -Wpedantic -Werror -I"$BUILD/include" -c user.c
    succeeds g++ -x c++ -Wall -Wextra -Wpedantic -Werror -I"$BUILD/include" -c user.c
}

run_tests "$@"
