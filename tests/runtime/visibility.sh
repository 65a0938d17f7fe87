#!/usr/bin/env bash
# DPC++'s variables, which hide devices. Two stand-in GPUs and PoCL are there to hide.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
use_stand_in stand_in
unset HEDDLE_DEVICE
export STAND_IN_GPUS=80,90

# shows VARIABLE=VALUE IDS
shows() {
    succeeds env "$1" heddle devices --json
    output=$(jq -r '.devices[].id' <<<"$output" | xargs)
    says_only "$2"
}

test_oneapi_device_selector() {
    shows ONEAPI_DEVICE_SELECTOR= "cpu:0 cuda:0 cuda:1 opencl:0"
    shows 'ONEAPI_DEVICE_SELECTOR=cuda:*' "cuda:0 cuda:1"
    shows 'ONEAPI_DEVICE_SELECTOR=*:gpu' "cuda:0 cuda:1"
    shows 'ONEAPI_DEVICE_SELECTOR=*:cpu' "cpu:0 opencl:0"
    shows 'ONEAPI_DEVICE_SELECTOR=opencl:0,1;!hip:*' "opencl:0"
    shows 'ONEAPI_DEVICE_SELECTOR=!cuda:0' "cpu:0 cuda:1 opencl:0"
    shows $'ONEAPI_DEVICE_SELECTOR= Native_CPU:* ; CUDA : 1;\r' "cpu:0 cuda:1"
    shows 'ONEAPI_DEVICE_SELECTOR=level_zero:gpu' ""
}

test_the_older_variables() {
    shows SYCL_DEVICE_FILTER=cuda:gpu:1,host "cpu:0 cuda:1"
    shows SYCL_DEVICE_FILTER=CPU "cpu:0 opencl:0"
    shows SYCL_BE=PI_CUDA "cuda:0 cuda:1"
    shows SYCL_BE=pi_opencl "opencl:0"
    SYCL_BE=PI_CUDA shows 'ONEAPI_DEVICE_SELECTOR=*:0' "cuda:0"
}

test_a_hidden_device_is_never_chosen() {
    export ONEAPI_DEVICE_SELECTOR=cuda:1
    for selector in "" gpu gpu:0 cuda cuda:1; do
        succeeds "$PROGRAMS/scenarios_sm_50" launch "$selector"
        says_only "cuda:1 ran 50"
    done
    for selector in cpu cuda:0 gpu:1; do
        refuses "$PROGRAMS/scenarios_sm_50" launch $selector
        says "matches no device" "is hidden by ONEAPI_DEVICE_SELECTOR" "ONEAPI_DEVICE_SELECTOR hides this back end"
    done
    ONEAPI_DEVICE_SELECTOR=hip:0 refuses "$PROGRAMS/scenarios_sm_50" launch
    says "no device can be used"
}

test_a_junk_token_is_named() {
    for case in 'ONEAPI_DEVICE_SELECTOR=cuda:0;vulkan:* vulkan' 'ONEAPI_DEVICE_SELECTOR=cuda:gpus gpus' \
        'ONEAPI_DEVICE_SELECTOR=cuda cuda' 'ONEAPI_DEVICE_SELECTOR=cuda:0.1 0.1' 'SYCL_DEVICE_FILTER=cuda:-1 -1' \
        'SYCL_BE=PI_METAL pi_metal'; do
        refuses env "${case% *}" "$PROGRAMS/scenarios_sm_50" launch cpu
        says HD_ERROR_ARGUMENT "${case%%=*}" "is not understood at \"${case#* }\""
        refuses env "${case% *}" heddle devices
        says "at \"${case#* }\""
    done
    HEDDLE_DEVICE=opencl:first refuses "$PROGRAMS/scenarios_sm_50" launch
    says 'at "first"' opencl:0
}

run_tests "$@"
