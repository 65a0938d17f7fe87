#!/usr/bin/env bash
# Runs the fuzzers from real inputs: a seeded number of runs, or for FUZZ_SECONDS. What fails is left in the build folder.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

# libFuzzer's own status for a finding would pass for a skip.
fuzz() {
    local length=(-seed=1 -runs=150000)
    [[ -z ${FUZZ_SECONDS:-} ]] || length=("-max_total_time=$FUZZ_SECONDS")
    "$PROGRAMS/fuzz_$1" "${length[@]}" -verbosity=0 -print_final_stats=1 -artifact_prefix="$BUILD/" . ||
        fail "the $1 fuzzer found a fault"
}

test_containers() {
    with_heddle table.c <<<'static const char *const names[] = {"a", "b"};
        HD_KERNEL void pick(char *out, int i) { *out = *names[i]; }'
    succeeds heddle-cc -c table.c --target-cuda --target-hip=gfx90a:xnack+ --target-spirv -o every.o
    succeeds heddle-cc -c table.c --target-spirv -o spirv.o
    for object in ./*.o; do objcopy -O binary --only-section=heddle_images "$object"; done
    fuzz container
}

test_selectors() {
    local number=0 text
    for text in cpu gpu:1 cuda:0 hip opencl:12 'opencl:0,1;!hip:*' '*:gpu;level_zero:fpga' native_cpu:cpu cuda:gpu:0,host pi_opencl; do
        number=$((number + 1))
        printf %s "$text" >$number
    done
    fuzz selectors
}

run_tests "$@"
