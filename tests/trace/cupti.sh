#!/usr/bin/env bash
# Tracing through CUPTI, with the stand-ins for it and for the driver.
# shellcheck source=tests/trace/common.sh
source "$(dirname "$0")/common.sh"
unset CUDA_{HOME,PATH} CONDA_PREFIX VIRTUAL_ENV
cupti=$PROGRAMS/watched/libcupti.so.13 foreign=$PROGRAMS/foreign_cuda
export HEDDLE_DEVICE=cuda LD_LIBRARY_PATH=$PROGRAMS/watched HEDDLE_CUPTI=$cupti

test_a_program_without_heddle_is_traced() {
    traces "$foreign"
    shows is_whole true
    shows '[slices("kernel") | [.name, .args.range, .args.group]]' '[["void scale<float>(float*)", "512x2", "128"]]'
    shows 'names("driver")' '["cuMemAlloc_v2", "cuMemAlloc_v2", "cuMemcpyAsync", "cuLaunchKernel", "cuStreamSynchronize", "cuMemFree_v2"]'
    shows arrows '[{from: ["cuMemcpyAsync"], to: "host to device"}, {from: ["cuLaunchKernel"], to: "void scale<float>(float*)"}]'
    shows '[slices | .args.result // empty]' '["CUDA_ERROR_OUT_OF_MEMORY"]'
    shows 'tracks[0]' '"cuda:0 stream 7"'
    matches "^driver's HD_DEVICE +cuda:0 +1 +4.00 KiB +0 B$"
}

test_driver_calls_have_the_arguments_that_the_toolkit_names() {
    traces --calls "$foreign"
    says cuCtxPushCurrent_v2 " = CUDA_ERROR_OUT_OF_MEMORY <"
    lacks cuGetErrorName
    if [[ -z ${HAS_CUPTI_HEADERS:-} ]]; then
        says "shown without arguments" -DHEDDLE_CUPTI=
        return
    fi
    matches 'cuModuleGetFunction\(hfunc=0x[0-9a-f]+, hmod=0x[0-9a-f]+, name="_Z5scaleIfEvPT_"\)' \
        'cuMemAlloc_v2\(dptr=0x[0-9a-f]+, bytesize=4096\)' 'CUDA_SUCCESS, \*dptr=0x' 'cuMemcpyAsync\(dst=0x.*ByteCount=4096, hStream=NULL\)' \
        'gridDimX=4, gridDimY=2, gridDimZ=1, blockDimX=128,'
}

test_heddles_work_is_timed_by_cupti_alone() {
    traces --calls "$scenarios" work
    has_the_work
    says cuGraphLaunch
    lacks cuEventRecord
    shows '[slices | select(.name == "cuLaunchKernel")] | length' 6
}

test_a_killed_program_keeps_what_cupti_had_gathered() {
    HEDDLE_SUBSCRIBERS=$BUILD/examples/kernel_times.so heddle trace -o t.json "$foreign" stay >log 2>&1 &
    eventually grep -q "on cuda:0" log
    kill -TERM $!
    ! wait $! || fail "it was not killed"
    shows 'names("kernel") | length' 1
}

test_dropped_records_are_reported() {
    STAND_IN_CUPTI_DROPS=2 traces "$foreign"
    says "lacks 2 events: CUPTI dropped"
    shows .otherData.lostEvents 2
}

# goes_on_with_events WORDS_OF_THE_WARNING...
goes_on_with_events() {
    traces "$scenarios" work
    says_times 1 warning
    says "$@" events
    has_the_work
}

test_another_tool_that_holds_the_subscription_is_a_warning() {
    STAND_IN_CUPTI_SUBSCRIBE=39 goes_on_with_events "another tool" "one subscription"
    echo 'int InitializeInjection(void) { return 1; }' | cc -shared -x c - -o other.so
    CUDA_INJECTION64_PATH=$PWD/other.so goes_on_with_events "CUDA_INJECTION64_PATH names another tool"
    STAND_IN_CUPTI_SUBSCRIBE=39 traces "$foreign"
    says "one subscription" "exited with 0"
}

test_a_missing_or_unfit_cupti_is_a_warning() {
    HEDDLE_CUPTI=$PWD/nothing goes_on_with_events "not found at $PWD/nothing" "set HEDDLE_CUPTI"
    : >libcupti.so
    HEDDLE_CUPTI=$PWD goes_on_with_events "libcupti.so: file too short"
    cc -shared -x c /dev/null -o libcupti.so
    HEDDLE_CUPTI=$PWD goes_on_with_events "lacks cuptiGetVersion"
    STAND_IN_CUPTI_SUBSCRIBE=15 goes_on_with_events CUPTI_ERROR_STAND_IN "set HEDDLE_CUPTI"
    STAND_IN_CUPTI_ENABLE=14 goes_on_with_events "cannot watch the GPU"
    for version in 12 140000; do
        STAND_IN_CUPTI_VERSION=$version goes_on_with_events "has version $version" "CUDA 11 to 13"
        shows 'names("driver") | any(. == "cuLaunchKernel") and all(. != "cuEventRecord")' true
    done
    HEDDLE_CUPTI=' Off' traces "$scenarios" work
    lacks warning
    shows 'names("driver")' '[]'
}

# finds PATH [VARIABLE=VALUE...]: in a tree that has only that CUPTI.
finds() {
    local path="$PWD/a [b]/$1"
    mkdir -p "${path%/*}" && cp "$cupti" "$path"
    succeeds env -u HEDDLE_CUPTI STAND_IN_CUPTI_LOG=1 "${@:2}" heddle trace "$foreign"
    says "CUPTI is $(realpath "$path")" "void scale<float>"
    rm "$path"
}

test_the_library_is_found_in_each_layout() {
    ! grep -q '^HEDDLE_CUPTI:STRING=.' "$BUILD/CMakeCache.txt" || skip "this build was given its CUPTI"
    local root="$PWD/a [b]"
    mkdir -p "$root/bin" "$root/venv/bin" links/bin
    for program in bin/nvcc venv/bin/python3; do install /dev/null "$root/$program"; done
    ln -s "$root/bin/nvcc" links/bin/nvcc
    finds any.so "HEDDLE_CUPTI=$root/any.so"
    finds libcupti.so.12 "HEDDLE_CUPTI=$root"
    finds extras/CUPTI/lib64/libcupti.so "HEDDLE_CUPTI=$root"
    finds nvidia/cu13/lib/libcupti.so.13 "HEDDLE_CUPTI=$root"
    finds extras/CUPTI/lib64/libcupti.so.12 "CUDA_HOME=$root"
    finds lib64/libcupti.so.13 "CUDA_PATH=$root" CUDA_HOME=/nothing
    finds targets/x86_64-linux/lib/libcupti.so.13 "PATH=$PWD/links/bin:$PATH"
    finds lib/x86_64-linux-gnu/libcupti.so.11.8 "PATH=$root/bin:$PATH"

    # A toolkit of this machine would come before these.
    local path=$BUILD/bin
    finds lib/libcupti.so.12 "CONDA_PREFIX=$root" "PATH=$path"
    finds lib/python3.12/site-packages/nvidia/cuda_cupti/lib/libcupti.so.12 "VIRTUAL_ENV=$root" "PATH=$path"
    finds venv/lib/python3.13/site-packages/nvidia/cu13/lib/libcupti.so.13 "PATH=$root/venv/bin:$path"
}

test_the_cupti_that_a_program_has_loaded_comes_first() {
    mkdir toolkit own && cp "$cupti" toolkit && cp "$cupti" own
    succeeds env -u HEDDLE_CUPTI STAND_IN_CUPTI_LOG=1 "CUDA_HOME=$PWD/toolkit" ASAN_OPTIONS=verify_asan_link_order=0 \
        heddle trace env LD_PRELOAD=own/libcupti.so.13 "$foreign"
    says "CUPTI is $(realpath own)" "void scale<float>"
    lacks toolkit/
}

run_tests "$@"
