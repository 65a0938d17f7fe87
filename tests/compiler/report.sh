#!/usr/bin/env bash
# The figures of --kernel-report, beside those that other tools read from the same code.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
LLVM=$(dirname "$(realpath "$CLANG")")

write_kernels() {
    with_heddle kernels.c <<'EOF'
HD_KERNEL void add(float *sum, const float *part) { sum[hd_global_id(0)] += part[hd_global_id(0)]; }
HD_KERNEL void count(int *total, const int *in) { hd_atomic_add(total, in[hd_global_id(0)]); }
HD_KERNEL void walk(int *at, const int *next) {
    for (int *own = &at[hd_global_id(0)]; next[*own] >= 0;) *own = next[*own];
}
HD_KERNEL void with_a_stack_and_a_name_that_is_long(int *out, const int *in) {
    int own[300];
    for (int k = 0; k < 300; k++) own[k] = in[k];
    out[hd_global_id(0)] = own[in[hd_global_id(0)]];
}
HD_KERNEL void turn(double *values, int *total) {
    HD_LOCAL double tile[256];
    tile[hd_local_id(0)] = values[hd_global_id(0)];
    hd_barrier();
    values[hd_global_id(0)] = tile[255 - hd_local_id(0)];
    hd_barrier();
    hd_atomic_add(total, (int)hd_local_id(0));
}
HD_KERNEL void crowded(float *values, int rounds) {
    float own[160];
#pragma unroll
    for (int k = 0; k < 160; k++) own[k] = values[hd_local_id(0) + 1024 * k];
    while (rounds--) {
#pragma unroll
        for (int k = 0; k < 160; k++) own[k] = own[k] * own[(k + 1) % 160] + 1;
    }
#pragma unroll
    for (int k = 0; k < 160; k++) values[hd_local_id(0) + 1024 * k] = own[k];
}
EOF
}

# Leaves the report in $report. Not all tests need the kernel that takes long.
report_on() {
    write_kernels
    [[ $* == *--target* ]] || sed -i '/void crowded/,$d' kernels.c
    succeeds heddle-cc --kernel-report --save-temps "$@" -c kernels.c
    report=$output
}

# row SYMBOL TARGET: leaves that entry point's one line in $output.
row() {
    local kind=
    [[ $1 != *_wide ]] || kind=" (wide)"
    output=$(grep -F ": ${1%_*} for $2$kind: " <<<"$report") || fail "no line for $1 on $2 in:"$'\n'"$report"
    says_times 1 " for "
}

test_nvidia_figures_are_those_of_ptxas() {
    local ptxas symbol stack spilled registers local_bytes
    ptxas=$(PATH=$PATH:/usr/local/cuda/bin command -v ptxas) || skip "there is no ptxas"
    HEDDLE_PTXAS=$ptxas report_on --target-cuda=sm_90 -Xsycl-target-backend -maxrregcount=64
    "$ptxas" -arch=sm_90 -maxrregcount=64 -v kernels.sm_90.ptx 2>&1 | awk '/properties for/ { name = $NF }
        /stack frame/ { stack = $1; spilled = $5 }
        / Used / { print name, stack, spilled, $5, $NF == "smem" ? $(NF - 2) : 0 }' >figures
    (($(wc -l <figures) == $(grep -c " for sm_90" <<<"$report"))) || fail "other entry points than ptxas has"
    while read -r symbol stack spilled registers local_bytes; do
        row "$symbol" sm_90
        says ", $registers registers, $stack bytes of stack, $spilled bytes spilled, $local_bytes bytes of local memory," \
            "sub-groups of 32"
    done <figures
    row crowded_plain sm_90 && lacks " 0 bytes spilled"
    row turn_plain sm_90 && says "kernels.c:12: " " 2048 bytes of local memory"
    row add_wide sm_90 && says ": 4 items per thread"
    succeeds grep ld.global.v4 kernels.sm_90.ptx
}

test_amd_figures_are_those_of_the_code_object() {
    local target symbol vector scalar stack spilled local_bytes lanes
    report_on --target-hip=gfx942,gfx1100
    for target in gfx942 gfx1100; do
        "$LLVM/llvm-readelf" --notes kernels.$target.hsaco | awk 'NF > 1 { value[$(NF - 1)] = $NF }
            /wavefront_size/ { print value[".name:"], value[".vgpr_count:"], value[".sgpr_count:"],
                value[".private_segment_fixed_size:"], value[".vgpr_spill_count:"] + value[".sgpr_spill_count:"],
                value[".group_segment_fixed_size:"], $NF }' >figures
        (($(wc -l <figures) == $(grep -c " for $target" <<<"$report"))) || fail "other entry points than $target has"
        while read -r symbol vector scalar stack spilled local_bytes lanes; do
            row "$symbol" $target
            says ", $vector vector and $scalar scalar registers, $stack bytes of stack, $spilled registers spilled," \
                ", $local_bytes bytes of local memory, sub-groups of $lanes"
        done <figures
    done
    row crowded_plain gfx942 && lacks " 0 registers spilled"
    row with_a_stack_and_a_name_that_is_long_plain gfx942 && lacks " 0 bytes of stack"
}

test_cpu_widths_are_those_of_the_machine_code() {
    local level floats register
    report_on -g
    for variant in "2 4 xmm" "3 8 ymm" "4 16 zmm"; do
        read -r level floats register <<<"$variant"
        row add_plain "x86-64-v$level" && says ": vectorised $floats wide,"
        succeeds objdump --disassemble="add_plain.v$level" kernels.o
        grep -q "addps.*%$register" <<<"$output" || fail "no addps on $register in:"$'\n'"$output"
        for kernel in count walk; do
            row ${kernel}_plain "x86-64-v$level" && says ": not vectorised ("
            succeeds objdump --disassemble="${kernel}_plain.v$level" kernels.o
            lacks mm0
        done
    done
    row walk_plain x86-64-v3 && says "a loop of its own"
    row turn_plain x86-64-v3 && says ": 2 of 3 item loops vectorised 4 wide" " 2048 bytes of local memory"
    report_on -O0 -g
    row add_plain x86-64-v4 && says "not vectorised (built for debugging)"
}

test_a_kernel_with_an_assertion_runs_in_packs() {
    with_heddle packs.c <<'EOF'
#include <assert.h>
HD_KERNEL void halve(float *x) {
    assert(x[hd_global_id(0)] > 0);
    x[hd_global_id(0)] /= 2;
}
EOF
    succeeds heddle-cc --kernel-report -c packs.c
    says "halve for x86-64-v3: vectorised in packs of 16 items"
    succeeds objdump --disassemble=halve_plain.v3 packs.o
    says vmulps
}

test_tests_of_indices_leave_the_loop() {
    with_heddle proven.c <<'EOF'
#include <assert.h>
HD_KERNEL void halve(float *x, size_t n) {
    assert(hd_global_id(0) < n);
    x[hd_global_id(0)] /= 2;
}
HD_KERNEL void edges(hd_view2_f32 sum, hd_view2_f32 gap, hd_view2_f32 in) {
    int r = (int)hd_global_id(1), c = (int)hd_global_id(0);
    hd_at(sum, r, c) = hd_at(in, r, c) + (c ? hd_at(in, r, c - 1) : 0);
    hd_at(gap, r, c) = hd_at(in, r, c) - hd_at(in, r + 1, c);
}
EOF
    succeeds heddle-cc --kernel-report --checked -c proven.c
    says "halve for x86-64-v3: vectorised 8 wide" "edges for x86-64-v3: vectorised 8 wide"
}

test_unknown_figures_are_called_so() {
    HEDDLE_PTXAS=OFF report_on --target-cuda=sm_90 --target-spirv
    for target in sm_90 spir64; do
        row turn_plain $target && says "registers and stack unknown" " 2048 bytes of local memory"
    done
}

test_the_report_is_in_order_and_changes_no_code() {
    local targets=(--target-spirv --target-hip=gfx942 "--target-cuda=sm_90,sm_50")
    succeeds heddle-cc "${targets[@]}" -c "$SOURCES/stepping.c" -o quiet.o
    says_only ""
    heddle-cc "${targets[@]}" --kernel-report -c "$SOURCES/stepping.c" 2>report >printed
    [[ ! -s printed ]] || fail "the report went to standard output"
    output=$(awk '{ print $4 }' report | tr -d : | uniq | xargs)
    says_only "x86-64-v2 x86-64-v3 x86-64-v4 sm_50 sm_90 gfx942 spir64"
    same_files quiet.o stepping.o
}

test_kernels_that_wait_for_the_link_are_reported_there() {
    with_heddle other.c <<<'HD_FUNCTION float half(float x) { return x / 2; }'
    with_heddle caller.c <<<'float half(float); HD_KERNEL void k(float *x) { x[hd_global_id(0)] = half(x[hd_global_id(0)]); }'
    succeeds heddle-cc --kernel-report -c other.c caller.c
    says_only ""
    succeeds heddle-cc -r other.o caller.o -o both.o
    says "k for x86-64-v3: vectorised 8 wide"
}

run_tests "$@"
