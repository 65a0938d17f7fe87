#!/usr/bin/env bash
# The HIP back end's choices, limits and error paths, with the stand-in library.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
use_stand_in hip_stand_in
unset HEDDLE_DEVICE ROCM_PATH
export CUDA_VISIBLE_DEVICES=
exact=$PROGRAMS/scenarios_gfx942 generic=$PROGRAMS/scenarios_generic scenarios=$PROGRAMS/hip_scenarios
ran="hip:0 ran $((0x942))"

conforms() {
    for pattern in "$@"; do
        succeeds "$PROGRAMS/conformance" "$pattern"
        says "[       OK ]"
        lacks SKIPPED
    done
}

without_any_hip() {
    unset LD_LIBRARY_PATH
    [[ ! -e /opt/rocm && $(/sbin/ldconfig -p) != *libamdhip64* ]] || skip "ROCm is installed"
}

test_a_gfx1030_build_meets_a_gfx1032() {
    export STAND_IN_AMD_GPUS=gfx1032
    refuses "$PROGRAMS/scenarios_gfx1030" launch hip
    says HD_ERROR_NO_IMAGE "kernel 'report_architecture'" "gfx1032)" "x86-64-v4, gfx1030;" --target-hip=gfx1032
    succeeds "$PROGRAMS/scenarios_gfx1030" launch_twice
    says_times 1 "using cpu:0 instead of hip:0"
    says_times 2 "cpu:0 ran 1"
    says --target-hip=gfx1032
}

test_the_best_device_that_has_an_image_is_the_default() {
    succeeds "$exact" launch
    says_only "$ran"
    STAND_IN_AMD_GPUS=gfx1036,gfx942:sramecc+:xnack+ succeeds "$exact" launch
    says "using hip:1 instead of hip:0" --target-hip=gfx1036 "hip:1 ran"
    STAND_IN_AMD_GPUS=gfx803 refuses "$exact" launch hip
    says gfx803 "too old or too new"
}

test_a_native_build_finds_the_gpus() {
    STAND_IN_AMD_GPUS=gfx942:sramecc+:xnack-,gfx1032 succeeds heddle-cc --target-native -c "$SOURCES/scale.c" -o scale.o
    succeeds heddle inspect scale.o
    says gfx942 gfx1032
}

test_modes_must_match() {
    local strict=$PROGRAMS/scenarios_modes
    STAND_IN_AMD_GPUS=gfx942:sramecc+:xnack+ succeeds "$strict" launch hip
    says_only "$ran"
    for device in gfx942:sramecc+:xnack- gfx942:sramecc-:xnack+ gfx942:sramecc+:xnack+:later+; do
        export STAND_IN_AMD_GPUS=$device
        refuses "$strict" launch hip
        says HD_ERROR_NO_IMAGE "$device)" "gfx942:sramecc+:xnack+;"
        lacks stand-in:
        succeeds "$exact" launch hip
    done
}

test_a_generic_image_serves_its_family() {
    for device in gfx942 gfx950; do
        STAND_IN_AMD_GPUS=$device:sramecc+:xnack- STAND_IN_LOG=1 succeeds "$generic" launch
        says "load code object v6" "$ran"
    done
    STAND_IN_AMD_GPUS=gfx90a:sramecc+:xnack- refuses "$generic" launch hip
    says HD_ERROR_NO_IMAGE --target-hip=gfx90a

    # The stand-in loads this one, and cannot run it.
    STAND_IN_AMD_GPUS=gfx1032 STAND_IN_LOG=1 refuses "$generic" launch
    says "load code object v6" "launch on GPU 0" "only code for gfx942"
}

test_an_exact_image_wins_and_a_generic_one_stands_behind_it() {
    STAND_IN_LOG=1 succeeds "$scenarios" stray nowhere
    says "load code object v5" "no fault"
    STAND_IN_LOG=1 STAND_IN_FAIL=hipModuleLoadData:209:1 succeeds "$scenarios" stray nowhere
    says "load code object v6" "no fault"
}

test_an_old_release_is_named_with_both_versions() {
    STAND_IN_ROCM=6.3 refuses "$generic" launch hip
    says HD_ERROR_NO_IMAGE gfx9-4-generic "needs ROCm 6.4" "this is ROCm 6.3" "own architecture"
    STAND_IN_ROCM=5.2 refuses "$exact" launch hip
    says HD_ERROR_NO_IMAGE "needs ROCm 5.3" "this is ROCm 5.2"
    STAND_IN_ROCM=5.2 succeeds "$exact" launch
    says "using cpu:0 instead of hip:0" "cpu:0 ran 1"
    for release in 5.3 6.3 7.0; do
        STAND_IN_ROCM=$release succeeds "$exact" launch
        says_only "$ran"
    done
}

test_rocm_5_has_other_layouts_and_numbers() {
    use_stand_in hip_stand_in_5
    export STAND_IN_ROCM=5.7
    succeeds heddle devices
    says gfx942:sramecc+:xnack-
    HEDDLE_DEVICE=hip conforms "the_vendors_memory_*" "a_plain_source_*" "a_free_follows_*"
}

test_rocm_path_is_searched() {
    without_any_hip
    refuses "$exact" launch hip
    says HD_ERROR_NO_DEVICE libamdhip64.so "install ROCm" ROCM_PATH
    mkdir -p rocm/lib
    for version in 5 6 7; do
        ln -s "$PROGRAMS/hip_stand_in/libamdhip64.so.6" rocm/lib/libamdhip64.so.$version
        ROCM_PATH=$PWD/rocm succeeds "$exact" launch
        says_only "$ran"
        rm rocm/lib/*
    done
}

test_a_library_that_does_not_load_is_explained() {
    without_any_hip
    mkdir -p rocm/lib
    echo broken >rocm/lib/libamdhip64.so.6
    ROCM_PATH=$PWD/rocm refuses "$exact" launch hip
    says HD_ERROR_NO_DEVICE "rocm/lib/libamdhip64.so.6: file too short"
}

test_a_broken_library_costs_only_its_back_end() {
    for failure in hipInit:100 hipInit:101 hipGetDeviceCount:35 hipGetDevicePropertiesR0600:999; do
        export STAND_IN_FAIL=$failure
        succeeds "$exact" launch
        says_only "cpu:0 ran 1"
        refuses "$exact" launch hip
        says HD_ERROR_NO_DEVICE "no hip device: ${failure%:*} gave" "(${failure#*:}:" cpu:0
    done
    STAND_IN_FAIL='' STAND_IN_AMD_GPUS='' refuses "$exact" launch hip
    says hipErrorNoDevice HIP_VISIBLE_DEVICES /dev/kfd
}

test_a_missing_symbol_costs_only_its_feature() {
    use_stand_in hip_stand_in_without_launch
    succeeds "$exact" launch
    says_only "cpu:0 ran 1"
    succeeds heddle devices
    says "lacks hipModuleLaunchKernel; update it"

    use_stand_in hip_stand_in_without_optional
    HEDDLE_DEVICE=hip succeeds "$PROGRAMS/stresses" calls
    says "lacks hipEventElapsedTime" "lacks hipHostRegister" "carried on"
    refuses "$scenarios" wrap_stream_of_first_gpu hip:0
    says "lacks hipGetStreamDeviceId"
    STAND_IN_FAIL=hipModuleLaunchKernel:999 refuses "$exact" launch
    says "hipModuleLaunchKernel gave an error (999"
}

test_a_graph_is_hips_own_from_rocm_6() {
    export STAND_IN_LOG=1
    succeeds "$exact" replay hip
    says "replayed $((0x942))"
    says_times 6 "replay a graph"
    says_times 1 "launch on GPU"

    STAND_IN_ROCM=5.7 LD_LIBRARY_PATH=$PROGRAMS/hip_stand_in_5 succeeds "$exact" replay hip
    says "replayed $((0x942))"
    says_times 7 "launch on GPU"
    use_stand_in hip_stand_in_without_optional
    succeeds "$exact" replay hip
    says_times 7 "launch on GPU"
}

test_a_stray_address_reaches_the_wait() {
    export STAND_IN_AMD_GPUS=gfx942,gfx942 ASAN_OPTIONS=detect_leaks=0
    for where in plain past_the_end freed other_gpu; do
        refuses "$scenarios" stray $where
        says "stray global address" HD_ERROR_KERNEL hipErrorIllegalAddress hd_alloc
    done
}

test_images_load_once_and_go_after_their_work() {
    STAND_IN_LOG=1 succeeds "$exact" launch_twice
    says_times 1 "load code object"
    HEDDLE_DEVICE=hip STAND_IN_LOG=1 succeeds "$PROGRAMS/plugin_host" "$PROGRAMS/plugin_2.so" "$PROGRAMS/plugin_3.so"
    says_times 120 ": load"
    says_times 120 ": unload"
    lacks "with work queued"
}

test_the_pool_yields_when_memory_runs_out() {
    succeeds "$exact" fill_the_device
    says hipErrorOutOfMemory "0 MiB of the GPU's 2048 MiB are free"
}

test_memory_without_hmm() {
    succeeds "$scenarios" locate_callers_registered_memory
    says_only "kernels reach it"
    export STAND_IN_NO_HMM=1
    succeeds "$exact" launch
    says_only "$ran"
    succeeds "$PROGRAMS/stresses" calls
    says "cannot reach host memory at its own address" "carried on"
    succeeds "$scenarios" locate_callers_registered_memory
    says_only "it is plain"
}

# splits DIMENSION X Y Z: the stand-in accepts several launches, and they have a thread for each item of that dimension.
splits() {
    STAND_IN_LOG=1 succeeds "$scenarios" submit "${@:2}"
    local launches=0 threads=0 items=${*:$1+2:1} words
    while read -ra words; do
        ((++launches, threads += words[5 + 2 * $1] * words[12 + 2 * $1]))
    done < <(grep "launch on" <<<"$output")
    ((launches > 1 && threads * ($1 ? 1 : 4) >= items && threads < items + 1024)) ||
        fail "$launches launches have $threads threads for $items items"
}

test_launches_are_split_at_the_grid_limits() {
    splits 0 $(((1 << 35) + 1)) 1 1
    splits 1 1 $(((1 << 32) + 1)) 1
    splits 2 1 1 $(((1 << 24) + 1))
    splits 1 1000 $((4 * 65536 + 1)) 1 # a group has four rows
}

test_several_gpus() {
    export STAND_IN_AMD_GPUS=gfx942:sramecc+:xnack-,gfx950:sramecc+:xnack+
    STAND_IN_LOG=1 succeeds "$scenarios" pass_around hip:0 hip:1
    says "v5 on GPU 0" "v6 on GPU 1" "launch on GPU 1" "hip:0 and hip:1 agree"
    succeeds "$scenarios" wrap_stream_of_first_gpu hip:0
    refuses "$scenarios" wrap_stream_of_first_gpu hip:1
    says "belongs to another GPU" '"hip:1"'
    STAND_IN_AMD_GPUS=gfx942,gfx942 HEDDLE_DEVICE=hip:1 conforms "the_vendors_memory_*" "*_callers_*" "*_event"
}

test_copies_between_nvidia_and_amd() {
    export LD_LIBRARY_PATH=$LD_LIBRARY_PATH:$PROGRAMS/stand_in STAND_IN_KERNELS=$PROGRAMS/stand_in/hip_scenarios.so
    succeeds "$scenarios" pass_around cuda hip
    says_only "cuda:0 and hip:0 agree"
    succeeds "$scenarios" pass_around hip cuda
    says_only "hip:0 and cuda:0 agree"
}

run_tests "$@"
