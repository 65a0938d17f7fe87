#!/usr/bin/env bash
# Traces that need NVIDIA's own driver and CUPTI.
# shellcheck source=tests/trace/common.sh
source "$(dirname "$0")/common.sh"

needs_python_package() { python3 -c "import $1" 2>/dev/null || skip "python3 has no $1"; }

test_a_program_of_nvcc_is_traced() {
    command -v nvcc >/dev/null || skip "there is no nvcc"
    succeeds nvcc -arch=native "$TESTS/trace/plain.cu" -o plain
    traces --calls ./plain
    matches '^8$' 'cuMemAlloc_v2\(dptr=0x[0-9a-f]+, bytesize=4096\)' 'gridDimX=8, .*blockDimX=128, ' "^driver's HD_DEVICE +cuda:0 "
    lacks warning
    shows is_whole true
    shows '[slices("kernel") | [.name, .args.range]]' '[range(3) | ["void scale<float>(float*, float)", "1024"]]'
    shows '[slices("fill"), slices("copy") | [.name, .args.bytes]]' '[["fill", 4096], ["host to device", 4096], ["device to host", 2048]]'
    shows '[arrows[] | select(.to | test("scale")) | .from[-1] | test("^cuLaunchKernel")]' '[true, true, true]'
}

test_a_cupy_script_is_traced() {
    needs_python_package cupy
    traces python3 -c 'import cupy; x = cupy.arange(1 << 20, dtype="f4"); print(float(cupy.sqrt(cupy.sqrt(x)).max()))'
    lacks warning
    shows is_whole true
    shows 'names("kernel") | map(select(test("cupy_sqrt"))) | length' 2
    shows '[slices("copy")] | last.args.bytes' 4
}

test_a_pytorch_script_is_traced_with_its_own_cupti() {
    needs_python_package torch
    traces python3 -c 'import torch; print(torch.ones(1 << 20, device="cuda").sum().item())'
    lacks warning
    shows 'names("kernel") | any(test("reduce_kernel"))' true
}

test_heddles_work_is_timed_without_cupti_too() {
    HEDDLE_CUPTI=off traces "$scenarios" work
    has_the_work
}

test_nsight_sees_regions() {
    command -v ncu >/dev/null || skip "there is no ncu"
    TMPDIR=$PWD succeeds ncu --nvtx --nvtx-include inner/ --metrics launch__grid_size --clock-control none "$scenarios" work
    says_times 3 'Profiling "scale_'
    lacks 'Profiling "rows_'
}

run_tests "$@"
