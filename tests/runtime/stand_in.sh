#!/usr/bin/env bash
# The choice of device and image, and the CUDA back end's error paths, with the stand-in driver.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
use_stand_in stand_in
unset HEDDLE_DEVICE
portable=$PROGRAMS/scenarios_sm_50

test_the_best_device_that_has_an_image_is_the_default() {
    STAND_IN_GPUS=75,86,90 succeeds "$PROGRAMS/scenarios_sm_50" launch
    says_only "cuda:0 ran 50"
    STAND_IN_GPUS=75,86,90 succeeds "$PROGRAMS/scenarios_sm_80" launch
    says "using cuda:1 instead of cuda:0" "--target-cuda=sm_75" "cuda:1 ran"
    STAND_IN_GPUS=75,86,90 succeeds "$PROGRAMS/scenarios_sm_90a" launch gpu
    says "cuda:2 ran"
}

test_passing_over_a_gpu_is_said_once() {
    succeeds "$PROGRAMS/scenarios_cpu" launch_twice
    says_times 1 "using cpu:0 instead of cuda:0"
    says_times 2 "cpu:0 ran 1"
    says --target-cuda=sm_90
    HEDDLE_DEVICE=cpu STAND_IN_LOG=1 succeeds "$PROGRAMS/scenarios_cpu" launch
    says_only "cpu:0 ran 1"
}

test_no_image_names_the_kernel_the_architectures_and_the_flag() {
    STAND_IN_GPUS=86 refuses "$PROGRAMS/scenarios_sm_120" launch cuda
    says HD_ERROR_NO_IMAGE "kernel 'report_architecture'" "sm_86)" "x86-64-v4, sm_120;" --target-cuda=sm_86
    STAND_IN_GPUS=37 refuses "$portable" launch cuda
    says sm_37 "too old"
    STAND_IN_GPUS=130 refuses "$PROGRAMS/scenarios_cpu" launch cuda
    says sm_130 --target-cuda=sm_121
}

test_ptx_runs_on_later_gpus_but_not_if_it_is_specific() {
    STAND_IN_LOG=1 succeeds "$PROGRAMS/scenarios_sm_80" launch cuda
    says "load ptx sm_80"
    STAND_IN_GPUS=100 refuses "$PROGRAMS/scenarios_sm_90a" launch cuda
    says HD_ERROR_NO_IMAGE --target-cuda=sm_100
}

test_a_cubin_wins_and_ptx_stands_behind_it() {
    [[ -e $PROGRAMS/scenarios_sm_80.objects/scenarios.sm_80.cubin ]] || skip "there is no ptxas"
    STAND_IN_GPUS=80 STAND_IN_LOG=1 succeeds "$PROGRAMS/scenarios_sm_80" launch cuda
    says "load cubin"
    STAND_IN_GPUS=80 STAND_IN_LOG=1 STAND_IN_FAIL=cuModuleLoadDataEx:200:1 succeeds "$PROGRAMS/scenarios_sm_80" launch cuda
    says "load ptx sm_80"
}

test_an_old_driver_is_named_with_both_versions() {
    export STAND_IN_GPUS=121 STAND_IN_VERSION=12040
    refuses "$PROGRAMS/scenarios_sm_120" launch cuda
    says HD_ERROR_NO_IMAGE "update the driver"
    STAND_IN_GPUS=130 refuses "$PROGRAMS/scenarios_sm_120" launch cuda
    says "PTX 8.7" "CUDA 12.8" "CUDA 12.4" "up to 8.4"
    STAND_IN_GPUS=130 succeeds "$PROGRAMS/scenarios_sm_120" launch
    says "using cpu:0 instead of cuda:0" "PTX 8.7"
}

test_images_load_once_and_on_first_use() {
    STAND_IN_LOG=1 succeeds "$portable" launch_twice
    says_times 1 "load ptx"
    STAND_IN_LOG=1 succeeds "$portable" wrap_other_stream cuda:0
    lacks load
}

test_a_plugins_image_goes_after_its_work() {
    HEDDLE_DEVICE=cuda STAND_IN_LOG=1 succeeds "$PROGRAMS/plugin_host" "$PROGRAMS/plugin_2.so" "$PROGRAMS/plugin_3.so"
    says_times 120 ": load"
    says_times 120 ": unload"
    lacks "with work queued"
}

test_the_drivers_log_is_kept() {
    STAND_IN_FAIL=cuModuleLoadDataEx:218 refuses "$portable" launch cuda
    says HD_ERROR_DRIVER "kernel 'report_architecture' (sm_50 ptx)" "the stand-in's log"
}

test_a_fault_reaches_the_wait() {
    STAND_IN_FAIL=cuStreamSynchronize:700 refuses "$portable" launch
    says HD_ERROR_KERNEL CUDA_ERROR_ILLEGAL_ADDRESS "until it restarts"
}

test_a_broken_driver_costs_only_its_back_end() {
    for failure in cuInit:100 cuInit:803 cuInit:34 cuDeviceGetAttribute:999; do
        export STAND_IN_FAIL=$failure
        succeeds "$portable" launch
        says_only "cpu:0 ran 1"
        refuses "$portable" launch cuda
        says HD_ERROR_NO_DEVICE "no cuda device: ${failure%:*} gave" "(${failure#*:}:" cpu:0
    done
}

test_a_missing_symbol_costs_only_its_feature() {
    use_stand_in stand_in_without_launch
    succeeds "$portable" launch
    says_only "cpu:0 ran 1"
    succeeds heddle devices
    says "lacks cuLaunchKernel; update it"

    use_stand_in stand_in_without_optional
    HEDDLE_DEVICE=cuda succeeds "$PROGRAMS/stresses" calls
    says "lacks cuEventElapsedTime" "lacks cuMemHostRegister" "carried on"
    STAND_IN_FAIL=cuLaunchKernel:999 refuses "$portable" launch
    says "cuLaunchKernel gave an error (999"
}

test_a_graph_is_the_drivers_own_if_it_has_them() {
    export STAND_IN_LOG=1
    succeeds "$portable" replay cuda
    says "replayed 50"
    says_times 2 "instantiate a graph of 2 nodes"
    says_times 6 "replay a graph"
    says_times 2 "destroy a graph"
    says_times 1 "launch on GPU"

    use_stand_in stand_in_without_optional
    succeeds "$portable" replay cuda
    says "replayed 50"
    says_times 7 "launch on GPU"
}

test_shared_memory_works_without_migration() {
    STAND_IN_GPUS=52 succeeds "$portable" launch
    says_only "cuda:0 ran 50"
}

test_the_pool_yields_when_memory_runs_out() {
    succeeds "$portable" fill_the_device
    says CUDA_ERROR_OUT_OF_MEMORY "0 MiB of the GPU's 2048 MiB are free"
}

test_gpus_copy_to_each_other_directly_where_they_can() {
    export STAND_IN_GPUS=90,90 STAND_IN_LOG=1
    succeeds "$portable" copy_between_devices cuda:1
    says_times 1 "GPU 0 reaches 1"
    says_times 1 "GPU 1 reaches 0"
    STAND_IN_FAIL=cuCtxEnablePeerAccess:217 succeeds "$portable" copy_between_devices cuda:1
    lacks reaches
    succeeds "$portable" copy_between_devices cpu
    lacks reaches
}

test_another_gpus_stream_is_refused() {
    STAND_IN_GPUS=90,90 refuses "$portable" wrap_other_stream cuda:1
    says "belongs to another GPU"
}

run_tests "$@"
