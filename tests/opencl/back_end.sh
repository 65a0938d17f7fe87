#!/usr/bin/env bash
# The OpenCL back end's choices and error paths, on PoCL behind the test layer.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
export HEDDLE_DEVICE=opencl
scenarios=$PROGRAMS/scenarios_spir64
own=$PROGRAMS/opencl_scenarios

test_a_missing_loader_or_driver_is_explained() {
    OCL_ICD_VENDORS=$PWD refuses "$scenarios" launch
    says '"opencl" matches no device' "no OpenCL driver is installed" cpu:0
    : >libOpenCL.so.1
    LD_LIBRARY_PATH=$PWD refuses "$scenarios" launch
    says "loader is missing" ocl-icd-libopencl1
    succeeds cc -shared -x c /dev/null -o libOpenCL.so.1
    LD_LIBRARY_PATH=$PWD refuses "$scenarios" launch
    says "lacks clGetPlatformIDs" "OpenCL 2.1 or later"
    HEDDLE_DEVICE='' LD_LIBRARY_PATH=$PWD succeeds "$scenarios" launch
    says_only "cpu:0 ran 1"
}

# is_passed_over REASON VARIABLE=VALUE
is_passed_over() {
    refuses env "$2" "$scenarios" launch
    says HD_ERROR_NO_DEVICE "(Portable Computing Language) is passed over, since it $1"
    succeeds env "$2" heddle devices
    says "$1"
    lacks opencl:0
}

test_a_device_that_cannot_serve_is_passed_over_with_the_reason() {
    is_passed_over "takes no SPIR-V" LAYER_IL=
    is_passed_over "has no generic address space" LAYER_HIDE=generic
    is_passed_over "has no 64-bit" LAYER_HIDE=64_bits
    is_passed_over "has neither unified shared memory nor fine-grained SVM" LAYER_HIDE=usm,fine_svm
    LAYER_FAIL=clGetDeviceIDs:1 succeeds heddle devices
    says 'platform "Portable Computing Language" is passed over' CL_OUT_OF_HOST_MEMORY
}

test_an_old_spirv_version_is_named() {
    LAYER_IL="SPIR-V_1.0 SPIR-V_1.1" refuses "$scenarios" launch
    says HD_ERROR_NO_IMAGE "SPIR-V 1.2, but this driver reads up to 1.1"
}

test_no_image_names_the_flag() {
    refuses "$PROGRAMS/scenarios_cpu" launch
    says HD_ERROR_NO_IMAGE "kernel 'report_architecture' has no image for opencl:0" --target-spirv
}

test_a_gpu_is_the_default_and_a_cpu_is_not() {
    unset HEDDLE_DEVICE
    succeeds "$own" types
    says "cpu:0, pass 1"
    lacks heddle:
    LAYER_INTEL_GPU=1 succeeds "$own" types
    says "opencl:0, pass 2"
    LAYER_INTEL_GPU=1 succeeds "$scenarios" launch gpu
    says_only "opencl:0 ran 1"
    HEDDLE_DEVICE=opencl succeeds "$own" types
    says "opencl:0, pass 1"
    refuses "$scenarios" launch gpu
    says '"gpu" matches no device'
}

test_a_device_without_double_runs_the_other_kernels() {
    export LAYER_HIDE=fp64 HEDDLE_CACHE_SIZE=0
    refuses "$own" types
    says "float 1.5" HD_ERROR_NO_IMAGE "kernel 'halve_double' cannot run on opencl:0: it uses double"
    HEDDLE_DEVICE='' LAYER_INTEL_GPU=1 succeeds "$own" types
    says "using cpu:0 instead of opencl:0" "double 2.5"
    succeeds heddle devices "$own"
    says "(no double)" "spir64 spv, but kernel 'halve_double'"
}

test_memory_that_cannot_be_lent_is_refused() {
    LAYER_HIDE=system_memory succeeds "$PROGRAMS/stresses" calls
    says "cannot reach ordinary memory; use hd_alloc" "carried on"
}

test_the_callers_context_memory_and_events() {
    succeeds "$own" own_context_and_memory
    says "result 4" CL_QUEUE_PROFILING_ENABLE
}

test_only_a_fitting_command_queue_is_wrapped() {
    succeeds "$own" wrap_streams
    says_times 2 wrapped
    says "runs out of order" "in another context"
}

test_two_devices() {
    export POCL_DEVICES="cpu cpu"
    succeeds "$own" copy_between_devices
    says_only same
    for id in $(heddle devices --json | jq -r '.devices[].id'); do
        succeeds "$scenarios" launch "$id"
        says_only "$id ran 1"
    done
    says opencl:1
    ONEAPI_DEVICE_SELECTOR=opencl:1 succeeds "$scenarios" launch
    says_only "opencl:1 ran 1"
}

test_a_failed_build_keeps_the_drivers_words() {
    export HEDDLE_CACHE_SIZE=0
    LAYER_FAIL=clBuildProgram:1 refuses "$own" types
    says "cannot load kernel 'halve_float' (spir64 spv) on opencl:0" CL_BUILD_PROGRAM_FAILURE
    refuses "$PROGRAMS/scenarios_bad_option" launch
    says CL_INVALID_BUILD_OPTIONS -Xsycl-target-backend "The driver's log" -cl-no-such-option
}

test_leaving_while_the_driver_compiles() {
    for delay in 0 5 10 20 30 40 60; do
        DELAY_MS=$delay HEDDLE_CACHE_SIZE=0 POCL_CACHE_DIR=$PWD/$delay succeeds "$own" leave_while_compiling
        says_only ""
        [[ $(find "$delay" -name '*.so') ]] || fail "the process ended before its kernel was compiled"
    done
}

test_each_call_may_fail() {
    for hidden in system_memory usm,system_memory; do
        for ((call = 1; ; call++)); do
            LAYER_HIDE=$hidden LAYER_FAIL="*:$call" succeeds "$PROGRAMS/stresses" calls
            [[ $output == *fails* ]] || break
        done
        ((call > 30)) || fail "only $call calls were made"
    done
}

test_the_cpu_loads_no_vendors_library() {
    output=$(HEDDLE_DEVICE=cpu LD_DEBUG=files "$PROGRAMS/conformance" "control_flow*" 2>&1)
    says libheddle "[  PASSED  ] 1 test"
    lacks libOpenCL libcuda libamdhip
}

run_tests "$@"
