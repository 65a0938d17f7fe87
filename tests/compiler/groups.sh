#!/usr/bin/env bash
# Work-groups and atomics: the code that they become, and the faults that are reported.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

# launching BODY: builds a program that runs it in 3 groups of WIDTH items. The body starts on line 4.
launching() {
    with_heddle k.c <<EOF
#include <stdlib.h>
HD_KERNEL void k(int *p, int n) { size_t i = hd_global_id(0);
$1
}
int main(int argc, char **argv) {
    hd_queue *q;
    hd_check(hd_queue_create(&q, NULL));
    int *p = hd_alloc(q, HD_SHARED, 4096);
    hd_launch(q, hd_grid(hd_range(3), hd_range(atoi(argv[1]))), k, p, atoi(argv[argc - 1]));
    hd_check(hd_wait(q));
}
EOF
    succeeds heddle-cc "${@:2}" k.c -o k
}

# misses LINE: in the last group, with both entry points.
misses() {
    for width in 32 10; do
        succeeds ./k $width $((3 * width))
        refuses ./k $width $((3 * width - 4))
        says "kernel 'k'" "k.c:$1:" "only some items of group (2, 0, 0)" HD_ERROR_KERNEL
    done
}

test_a_barrier_that_only_some_items_reach_is_reported_with_its_line() {
    launching $'hd_barrier(); if (i >= (size_t)n) return;\np[i] = 1;\nhd_barrier();'
    misses 6
    launching $'for (size_t k = i; k < (size_t)n; k += hd_global_size(0)) {\np[k] = hd_group_sum(p[k]);\n}' -O2
    misses 5
    launching $'hd_barrier(); if (i % 2) { p[i] = 1; if (i >= (size_t)n) return; } else p[2 * i] = 2;\nhd_barrier();' -g
    misses 5
}

# generated FLAG BODY: leaves the assembly of that target in $output.
generated() {
    with_heddle k.c <<<$'#include <stdatomic.h>\n'"HD_KERNEL void k(float *f, double *d, atomic_int *a, int *p) { $2 }"
    rm -rf out
    HEDDLE_PTXAS=OFF succeeds heddle-cc -c "$1" k.c
    succeeds heddle inspect --extract out k.o
    output=$(cat out/*.ptx /dev/null && for file in out/*.hsaco; do "$(dirname "$(realpath "$CLANG")")/llvm-objdump" -d "$file"; done)
}

has() { grep -qE -- "$1" <<<"$output" || fail "no '$1' in:"$'\n'"$output"; }

test_a_float_atomic_add_is_an_instruction_where_that_is_safe() {
    local adds='HD_LOCAL float near; hd_atomic_add(f, 1); hd_atomic_add(d, 1); *p = hd_atomic_add(&near, 1);'
    generated --target-cuda=sm_60 "$adds"
    has 'atom.*global.add.f32' && has 'atom.*global.add.f64' && has 'atom.*shared.add.f32'
    lacks .cas.
    generated --target-cuda=sm_50 "$adds"
    has 'atom.*global.add.f32' && has 'atom.*cas.b64'
    generated --target-hip=gfx942 "$adds"
    says global_atomic_add_f32 global_atomic_add_f64 ds_add_rtn_f32
    lacks cmpswap
    # Its instruction does nothing on host memory, which any pointer may lead to.
    generated --target-hip=gfx90a "$adds"
    says cmpswap ds_add_rtn_f32
    lacks global_atomic_add_f32
}

test_orders_become_fences_for_nvidia() {
    local architecture
    for architecture in sm_50 sm_90; do
        generated --target-cuda=$architecture '*p = 1; atomic_fetch_add_explicit(a, 1, memory_order_release);'
        output=$(tr -d '\n' <<<"$output") && has 'st.global[^;]*;\s*(membar.gl|fence[.a-z_]*gpu);\s*atom'
        generated --target-cuda=$architecture 'if (atomic_load_explicit(a, memory_order_acquire)) *f = *p;'
        output=$(tr -d '\n' <<<"$output") && has 'ld.(volatile|relaxed)[^;]*;\s*(membar.gl|fence[.a-z_]*gpu)'
        generated --target-cuda=$architecture 'hd_atomic_add(p, 1);'
        lacks membar fence
    done
}

test_a_group_limit_reaches_the_assembler() {
    with_heddle k.c <<<'HD_KERNEL HD_GROUP_LIMIT(8 * 16) void k(int *p) { *p = hd_local_id(0); }'
    succeeds heddle-cc -c --target-cuda --save-temps k.c
    output=$(cat k.sm_50.ptx) && says '.maxntid 128'
    for limit in 0 1025 -1; do
        with_heddle k.c <<<"HD_KERNEL HD_GROUP_LIMIT($limit) void k(void) {}"
        refuses heddle-cc -c k.c
        says k.c:2 1024
    done
}

test_waves_of_32_and_64_lanes_build() {
    with_heddle k.c <<<'HD_KERNEL void k(uint64_t *p) { *p = hd_subgroup_ballot(hd_group_sum(*p) > hd_local_id(0)); }'
    succeeds heddle-cc -c --target-hip=gfx900,gfx1030,gfx1201 k.c
    succeeds heddle-cc -c -fsycl-targets=amd_gpu_gfx1100 -Xsycl-target-backend -mwavefrontsize64 k.c
}

test_local_variables_take_no_value() {
    with_heddle k.c <<<'HD_KERNEL void k(int *p) { HD_LOCAL int sum = 0; *p = sum; }'
    refuses heddle-cc -c k.c
    says k.c:2: initializer
}

test_other_compilers_have_the_atomics_and_refuse_barriers() {
    with_heddle host.c <<'EOF'
int main(void) {
    volatile float real = 0.0F;
    long whole = 5;
    hd_atomic_min(&real, -0.0F), hd_atomic_max(&real, __builtin_nanf(""));
    int kept_sign = __builtin_signbit(real);
    hd_atomic_add(&real, 2.5F), hd_atomic_max(&whole, 9), hd_atomic_min(&whole, 7);
    return !(kept_sign && hd_atomic_load(&real) > 2 && hd_atomic_cas(&whole, 7, 1) == 7 && whole == 1);
}
EOF
    with_heddle helper.c <<<'int total(int v) { return hd_group_sum(v); }'
    for compiler in gcc "$CLANG"; do
        succeeds "$compiler" -std=c11 -Wall -Wextra -Wpedantic -Wcast-qual -Wconversion -Werror -I"$BUILD/include" host.c -o host
        succeeds ./host
        refuses "$compiler" -I"$BUILD/include" -c helper.c
        says heddle-cc
    done
}

run_tests "$@"
