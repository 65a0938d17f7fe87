#!/usr/bin/env bash
# What the conformance suite cannot see of the kernel language: what an image needs of its device and of the linker.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

halves='typedef _Float16 pair __attribute__((vector_size(4)));
HD_KERNEL void k(_Float16 *h, pair *v, int *n) {
    size_t i = hd_global_id(0);
    for (int k = 0; k < *n; k++) h[i] = h[i] < 1 ? -h[i] / k : __builtin_fabsf16(h[i]);
    v[i] = v[i] * v[i + 1] + __builtin_reduce_max(v[i + 2]);
    n[i + 1] = h[i];
}'

test_halves_need_no_library_on_the_cpu() {
    with_heddle k.c <<<"$halves HD_KERNEL void j(_Float16 *h, double *d) { *h = *d; *d = h[1]; }"
    succeeds heddle-cc -O2 -c k.c && succeeds nm -u k.o
    says hd_kernel_arguments_
    lacks hf2 hfsf hfdf
}

# An image's file is named after the features that it needs.
test_halves_need_no_extension_of_opencl() {
    with_heddle k.c <<<"$halves"
    succeeds heddle-cc --target-spirv=spir64,intel_gpu --save-temps -c k.c
    succeeds echo k.*.spv
    says_only "k.intel_gpu.2.spv k.spir64.0.spv"
}

test_complex_floats_need_no_double() {
    with_heddle k.c <<<'HD_KERNEL void k(_Complex float *z) { *z = *z * z[1] / z[2]; }'
    succeeds heddle-cc --target-spirv --save-temps -c k.c
    succeeds echo k.*.spv
    says_only k.spir64.0.spv
}

test_builtins_that_every_target_takes() {
    with_heddle k.c <<'EOF'
typedef float four __attribute__((ext_vector_type(4)));
HD_KERNEL void k(int *p, float *f, four *v, _BitInt(300) *wide) {
    __builtin_prefetch(p + 9);
    __builtin_nontemporal_store(1, p);
    __builtin_assume(p[1] > 0);
    if (p[2]) __builtin_unreachable();
    p[3] = __builtin_constant_p(p[4]) + __builtin_object_size(p, 0) + __builtin_expect(p[5], 1);
    p[4] = *(int *)__builtin_assume_aligned(p, 16) + *__builtin_align_up(p + p[1], 16);
    *f = __builtin_canonicalizef(*f) + __builtin_reduce_maximum(*v) + __builtin_reduce_min(v[1]);
    *v = __builtin_elementwise_maxnum(*v, v[1]) + __builtin_elementwise_fma(*v, *v, v[2]);
    *wide = *wide / wide[1] + (_BitInt(300))*f;
}
EOF
    succeeds heddle-cc --target-cuda --target-hip=gfx1100 --target-spirv -c k.c
}

test_a_large_table_beside_a_sliding_window() {
    {
        for i in {0..299}; do echo "static long f$i(long x) { return x * $i + 1; }"; done
        echo "static long (*const table[])(long) = {$(printf 'f%d, ' {0..299})};"
        cat <<'EOF'
#include <string.h>
HD_KERNEL void k(long *p) {
    long window[4096] = {0};
    for (int i = 0; i < 3; i++) {
        memmove(window + 1, window, sizeof window - sizeof *window);
        window[0] = p[i];
    }
    *p = table[window[p[3]]](2);
}
int main(void) {
    hd_queue *q;
    hd_check(hd_queue_create(&q, "cpu"));
    long *p = hd_alloc(q, HD_SHARED, 4 * sizeof *p);
    memcpy(p, (long[]){299, 1, 7, 2}, 4 * sizeof *p);
    hd_launch(q, hd_range(1), k, p);
    hd_check(hd_wait(q));
    int is_wrong = *p != 599;
    hd_free(q, p);
    hd_queue_destroy(q);
    return is_wrong;
}
EOF
    } | with_heddle k.c
    succeeds heddle-cc k.c && succeeds ./a.out
}

test_the_example_uses_redux_only_where_there_is_one() {
    succeeds heddle-cc --target-cuda=sm_75,sm_80 --save-temps=obj "$EXAMPLES/warp_sum.c" -c
    grep -q redux.sync warp_sum.sm_80.ptx || fail "sm_80 lacks the instruction"
    ! grep -q redux.sync warp_sum.sm_75.ptx || fail "sm_75 has the instruction"
    succeeds "$BUILD/examples/warp_sum"
    says "(right) on cpu:0, by hd_subgroup_sum"
}

run_tests "$@"
