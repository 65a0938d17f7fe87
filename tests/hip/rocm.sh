#!/usr/bin/env bash
# What ROCm's real libraries and headers show without a GPU.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
rocm=$TOOLS/rocm
unset HEDDLE_DEVICE
PATH=$(dirname "$CLANG"):$PATH

test_hip_has_our_symbols_and_result_codes() {
    needs_tool rocm
    succeeds "$PROGRAMS/hip_library_agreement" "$rocm/lib/libamdhip64.so"
    says checked
    lacks " 0 "
}

test_hip_reports_no_device() {
    needs_tool rocm
    [[ ! -e /dev/kfd ]] || skip "there may be an AMD GPU"
    export ROCM_PATH=$rocm CUDA_VISIBLE_DEVICES=
    succeeds heddle devices
    says "no hip device: hipInit gave hipErrorNoDevice (100: no ROCm-capable device is detected)" /dev/kfd
    succeeds "$PROGRAMS/scenarios_gfx942" launch
    says_only "cpu:0 ran 1"
    refuses "$PROGRAMS/scenarios_gfx942" launch hip
    says HD_ERROR_NO_DEVICE hipErrorNoDevice
}

# comgr_reads FILE TARGET
comgr_reads() {
    local descriptors
    descriptors=$(llvm-nm --dynamic "$1" | grep -c '\.kd$')
    succeeds ./read_with_comgr "$1"
    says "isa amdgcn-amd-amdhsa--$2 version 1.2"
    says_times "$descriptors" "takes its block by_value"
}

test_comgr_reads_our_objects() {
    needs_tool rocm
    succeeds "$CLANG" -Wall -Wextra -Wshadow -Werror -idirafter "$rocm/include" "$TESTS/hip/read_with_comgr.c" \
        "$rocm/lib/libamd_comgr.so" -Wl,-rpath,"$rocm/lib",--allow-shlib-undefined -o read_with_comgr

    succeeds heddle inspect --extract conformance "$PROGRAMS/conformance"
    local objects=(conformance/*.hsaco) object target
    ((${#objects[@]} >= 6)) || fail "the conformance suite has only ${#objects[@]} code objects"
    for object in "${objects[@]}"; do comgr_reads "$object" gfx942; done

    for target in gfx90a gfx90a:sramecc+:xnack- gfx1100 gfx1201 gfx11-generic; do
        succeeds heddle-cc -O2 --target-hip=$target -c "$TESTS/conformance/kernels.c" -o kernels.o
        succeeds heddle inspect --extract $target kernels.o
        comgr_reads $target/*.hsaco $target
    done

    head -c 4096 "${objects[0]}" >cut.hsaco
    refuses ./read_with_comgr cut.hsaco
}

# conda-forge's HIP has no headers.
test_declarations_agree_with_the_header() {
    local root include=
    for root in /usr /opt/rocm "$rocm" "${ROCM_PATH:-}"; do
        [[ ! -e $root/include/hip/hip_runtime_api.h ]] || include=$root/include
    done
    [[ -n $include ]] || skip "there is no hip_runtime_api.h; set ROCM_PATH"
    succeeds "$CLANG" -I"$TESTS/../src" -isystem "$include" -S -emit-llvm "$TESTS/hip/header_agreement.c" -o both.ll
    for side in ours theirs; do sed -n "/^declare /s/@${side}_/@/p" both.ll >$side; done
    grep -q hipModuleLaunchKernel ours || fail "no functions are declared"
    succeeds diff ours theirs
}

run_tests "$@"
