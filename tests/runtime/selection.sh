#!/usr/bin/env bash
# Selectors, the CPU's variables, and `heddle devices`.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
use_stand_in stand_in
unset HEDDLE_DEVICE
export STAND_IN_GPUS=80,90
scenarios=$PROGRAMS/scenarios_sm_50

selects() {
    succeeds "$scenarios" launch "$1"
    says "$2 ran"
    HEDDLE_DEVICE=$1 succeeds "$scenarios" launch
    says "$2 ran"
}

test_selectors_as_people_type_them() {
    selects cpu cpu:0
    selects " CPU:0"$'\r' cpu:0
    selects Gpu cuda:0
    selects gpu:1 cuda:1
    selects cuda cuda:0
    selects "CUDA : 1 " cuda:1
    selects " " cuda:0
    selects "$(printf 'gpu:%059d \r' 1)" cuda:1 # as long as a selector may be
}

test_the_call_beats_the_variable() {
    HEDDLE_DEVICE=nonsense succeeds "$scenarios" launch cpu
    says_only "cpu:0 ran 1"
}

test_a_bad_selector_lists_the_devices() {
    for junk in nvidia cuda: cuda:-1 cuda:1x :0 cpu,cuda cuda:99999999999999999999 "$(printf 'x%.0s' {1..99})"; do
        HEDDLE_DEVICE=$junk refuses "$scenarios" launch
        says HD_ERROR_ARGUMENT "HEDDLE_DEVICE \"$junk\" is not understood" cpu:0 cuda:1
    done
    for absent in cuda:2 cpu:1 hip opencl:9; do
        refuses "$scenarios" launch $absent
        says HD_ERROR_NO_DEVICE "\"$absent\" matches no device" cpu:0 cuda:1
    done
}

test_a_missing_driver_is_explained() {
    : >libcuda.so.1
    export LD_LIBRARY_PATH=$PWD
    succeeds "$scenarios" launch
    says_only "cpu:0 ran 1"
    refuses "$scenarios" launch gpu
    says "driver is missing" libcuda.so.1 "install it"
    succeeds heddle devices
    says cpu:0 "no cuda device: NVIDIA's driver is missing"
    succeeds heddle devices --json
    output=$(jq -r '.absent[] | .backend + ": " + .reason' <<<"$output")
    says "cuda: no cuda device: NVIDIA's driver is missing"
}

test_every_listed_id_is_a_selector() {
    succeeds heddle devices
    says "sm_80" "2.0 GiB" 'Stand-in "GPU" 1'
    succeeds heddle devices --json
    listing=$output
    output=$(jq -r '.devices[2] | [.name, .architecture, .memory_bytes] | join("|")' <<<"$listing")
    says_only 'Stand-in "GPU" 1|sm_90|2147483648'
    for id in $(jq -r '.devices[].id' <<<"$listing"); do selects "$id" "$id"; done
}

test_the_tool_refuses_what_it_does_not_know() {
    refuses heddle device
    says "unknown command 'device'" "heddle devices"
    refuses heddle devices --jsno
    says "'--jsno'"
    refuses heddle
    says usage
}

cpu_column() { output=$("${@:2}" heddle devices | awk -v column="$1" '$1 == "cpu:0" { print $column }'); }

test_thread_counts() {
    cpu_column 3 taskset -c "$(taskset -pc $$ | grep -o '[0-9]*$')"
    says_only 1
    HEDDLE_NUM_THREADS=" 5 " succeeds "$scenarios" workers
    says "4 workers sleep"
    HEDDLE_NUM_THREADS=1 succeeds "$scenarios" workers
    says "0 workers sleep"
    for junk in 0 -1 four 2.5 1025; do
        HEDDLE_NUM_THREADS=$junk refuses "$scenarios" launch cpu
        says "HEDDLE_NUM_THREADS is \"$junk\"" "1 to 1024"
    done
}

test_the_cpu_level_can_be_lowered() {
    cpu_column 2 env HEDDLE_CPU_ARCH=X86-64-v2
    says_only x86-64-v2
    HEDDLE_CPU_ARCH=avx2 refuses "$scenarios" launch cpu
    says 'HEDDLE_CPU_ARCH is "avx2"' x86-64-v2
}

test_the_cpu_level_is_the_loaders() {
    cpu_column 2 env
    says_only "$(/lib64/ld-linux-x86-64.so.2 --help | awk '/x86-64-v.*supported/ && !seen++ { print $1 }')"
}

run_tests "$@"
