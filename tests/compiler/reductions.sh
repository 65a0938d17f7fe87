#!/usr/bin/env bash
# Reductions in each kind of build, and the faults that are reported.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

# The harmonic number is 14.3927.
sums_are_right() {
    succeeds "$@" 1000001
    says "about 14.393, 999 at 999, 25001 and 25000, 15 and 8;"
}

test_threads_and_levels_change_no_bit() {
    succeeds heddle-cc -O2 "$SOURCES/sums.c"
    HEDDLE_NUM_THREADS=1 HEDDLE_CPU_ARCH=x86-64-v2 sums_are_right ./a.out
    local first=$output
    for threads in 1 2 7 64; do
        HEDDLE_NUM_THREADS=$threads sums_are_right ./a.out
        says_only "$first"
    done
}

test_builds_for_debuggers_and_sanitizers() {
    for flags in "-O0 -g" "-O2 -g" "-O2 -ffast-math" "-O1 -g -fsanitize=address,undefined" "-O1 -fsanitize=thread"; do
        # shellcheck disable=SC2086
        succeeds heddle-cc $flags "$SOURCES/sums.c"
        HEDDLE_NUM_THREADS=3 sums_are_right ./a.out
        lacks Sanitizer "runtime error"
    done
}

test_another_files_function_takes_an_accumulator() {
    with_heddle term.c <<<'HD_FUNCTION void add_term(float *sum, size_t i) { *sum += 1 / (float)(i + 1); }'
    succeeds heddle-cc -O2 --target-cuda -DLINKED -c term.c "$SOURCES/sums.c"
    succeeds heddle-cc term.o sums.o
    sums_are_right ./a.out
}

test_a_warm_reduction_is_one_launch_and_allocates_nothing() {
    succeeds heddle-cc -O2 --target-cuda --save-temps "$SOURCES/sums.c"
    cp "$PROGRAMS/stand_in/libcuda.so.1" .
    succeeds "$TESTS/cuda/host_build.sh" "$CLANG" "$PWD/kernels.so" sums.sm_50.optimized.ll
    export HEDDLE_DEVICE=cuda LD_LIBRARY_PATH=$PWD STAND_IN_KERNELS=$PWD/kernels.so STAND_IN_LOG=1
    succeeds ./a.out 3000 1
    local allocations
    allocations=$(grep -c ": allocate" <<<"$output")
    succeeds ./a.out 3000 5
    says "about 8.584, 999 at 999, 75 and 75, 15 and 8;"
    says_times 5 "launch on GPU"
    says_times "$allocations" ": allocate"
}

test_a_sum_loads_16_bytes_at_a_time_and_is_vectorised() {
    with_heddle sum.c <<<'HD_KERNEL void sum(const float *x, HD_SUM(float) total) { *total += x[hd_global_id(0)]; }'
    succeeds heddle-cc -c --kernel-report --save-temps --target-cuda=sm_80 sum.c
    says "sum for sm_80: reduces 4 x 4 items per thread" "sum for x86-64-v3: vectorised 8 wide"
    succeeds grep -E 'ld.global.*v4' sum.sm_80.ptx
    says_times 4 v4
}

test_scalars_in_memory_do_not_keep_a_kernel_from_vectors() {
    with_heddle step.c <<'C'
HD_KERNEL void map(double *x, const double *a, const double *b) { x[hd_global_id(0)] *= *b == 0 * *a ? 0 : *a / *b; }
HD_KERNEL void sum(double *x, const double *a, const double *b, HD_SUM(double) total) { *total += x[hd_global_id(0)] -= *a / *b; }
C
    succeeds heddle-cc -c --kernel-report --save-temps step.c
    says "map for x86-64-v3: vectorised 4 wide" "sum for x86-64-v3: vectorised 4 to 16 wide"
    succeeds objdump -d step.o
    says vdivsd && lacks vdivpd
}

test_other_compilers_launch_one() {
    with_heddle sum.h <<<'HD_KERNEL void count(HD_SUM(long) total);'
    printf '#include "sum.h"\nHD_KERNEL void count(HD_SUM(long) total) { *total += (long)hd_global_id(0); }\n' >sum.c
    cat >main.c <<'C'
#include "sum.h"
int main(void) {
    hd_queue *q;
    long total = 1;
    hd_check(hd_queue_create(&q, NULL));
    hd_launch(q, hd_range(100), count, &total);
    return hd_wait(q) != HD_OK || total != 4950;
}
C
    succeeds heddle-cc -c sum.c
    for compiler in gcc "$CLANG"; do
        link_plainly "$compiler" -std=c11 -Wall -Wextra -Wpedantic -Werror -I"$BUILD/include" main.c sum.o
        succeeds ./a.out
    done
}

# rejected SOURCE MESSAGE...
rejected() {
    with_heddle bad.c <<<"$1"
    refuses heddle-cc -c bad.c
    says "${@:2}"
    says_times 1 "error: "
}

test_only_an_array_of_sums_is_indexed() {
    rejected 'HD_KERNEL void k(HD_SUM(int) s) { s[hd_global_id(0)] += 1; }' "bad.c:2:" "indexes the HD_SUM 's'" "write *s"
    rejected $'static void f(int *p) { p[1] = 2; }\nHD_KERNEL void k(HD_MAX(int) m) { f(m); }' "bad.c:2:" "indexes the HD_MAX 'm'"
    rejected 'HD_KERNEL void k(HD_SUM_ARRAY(int, 4) s) { s[5] += 1; }' "takes element 5 of 's', which has 4"
}

test_types_that_have_no_such_reduction() {
    rejected 'struct s { int a; }; HD_KERNEL void k(HD_SUM(struct s) s) {}' "the HD_SUM 's' of kernel 'k'" "use HD_REDUCE"
    rejected 'HD_KERNEL void k(HD_MIN(float _Complex) m) {}' "needs an integer, a float or a double"
    rejected 'HD_KERNEL void k(HD_SUM(_Float16) s) {}' "use HD_REDUCE"
    rejected 'typedef struct { int value; float index; } p; HD_KERNEL void k(HD_ARGMIN(p) m) {}' "make it a size_t"
    rejected 'HD_KERNEL void k(HD_SUM(int) s); HD_KERNEL void k(HD_MAX(int) s) {}' "make the two agree"
    rejected 'HD_KERNEL void k(HD_SUM_ARRAY(int, 4) s); HD_KERNEL void k(HD_SUM_ARRAY(int, 8) s) {}' "make the two agree"
    with_heddle fine.c <<<'HD_KERNEL void k(HD_SUM_ARRAY(int, 8) s); HD_KERNEL void k(HD_SUM_ARRAY(int32_t, 2 * 4) s) {}'
    succeeds heddle-cc -include stdint.h -c fine.c
}

own() { echo "typedef struct { $1 } t; const t none; void join(t *a, const t *b) $2 HD_KERNEL void k(HD_REDUCE(t, none, join) r) {}"; }

test_the_limits() {
    rejected 'HD_KERNEL void k(HD_SUM_ARRAY(int, 2049) s) {}' "from 1 to 2048" hd_atomic_add
    rejected 'HD_KERNEL void k(HD_SUM_ARRAY(int, 0) s) {}' "has 0 elements"
    rejected 'HD_KERNEL void k(HD_SUM_ARRAY(int, 2048) s, HD_SUM(int) t) {}' "take 8196 bytes" "several kernels"
    rejected "$(own 'char a[513];' '{}')" "the limits are 8192 and 512"
    rejected "$(own '_Alignas(32) int a;' '{}')" "aligned to more than 16"
    rejected 'struct s { char a[3929]; }; HD_KERNEL void k(HD_SUM(int) t, struct s a) {}' "the limit is 3936"
    with_heddle fine.c <<<'struct s { char a[3928]; }; HD_KERNEL void k(HD_SUM_ARRAY(int, 2048) t, struct s a) {}'
    succeeds heddle-cc --target-cuda -c fine.c
}

test_a_combining_function_only_computes() {
    rejected "$(own 'int a;' ';')" "needs its identity and its function in this file"
    rejected "$(own 'int a;' '{ a->a += b->a + (int)hd_global_id(0); }')" "may only compute with its two arguments"
    rejected "int puts(const char *); $(own 'int a;' '{ puts("x"); }')" "may only compute with its two arguments"
    rejected "int total; $(own 'int a;' '{ total += b->a; }')" "'total'"
}

test_a_reduction_compiles_after_cudas_macros() {
    with_heddle sum.c <<<$'#define __annotate__(a)\nHD_KERNEL void count(HD_SUM(int) n) { *n += 1; }'
    succeeds heddle-cc -c sum.c
}

run_tests "$@"
