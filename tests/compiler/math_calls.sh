#!/usr/bin/env bash
# How a kernel's math reaches the device library, whatever its form and the flags.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
PATH=$(dirname "$CLANG"):$PATH # for ld.lld and LLVM's tools
gpus=(--target-hip=gfx942 --target-spirv)
export HEDDLE_PTXAS=off

on_amd() { LD_LIBRARY_PATH=$PROGRAMS/hip_stand_in HEDDLE_DEVICE=hip "$@"; }
on_opencl() { HEDDLE_DEVICE=opencl "$@"; }
on_v2() { HEDDLE_CPU_ARCH=x86-64-v2 "$@"; }

# The program prints what its kernel and then the host make of $1, for an x of 0.
write_program() {
    with_heddle "${2:-main.c}" <<C
#include <math.h>
#include <stdio.h>
$(cat)
static double helper(double x) { return $1; }
HD_KERNEL static void k(double *p) { *p = helper(*p); }
int main(int count, char **words) {
    hd_queue *q;
    hd_check(hd_queue_create(&q, NULL));
    double *p = hd_alloc(q, HD_HOST, sizeof *p);
    *p = 0;
    hd_launch(q, hd_range(1), k, p);
    hd_check(hd_wait(q));
    printf("%g %g\n", *p, helper(count - 1));
}
C
}

# forms_agree PRECISION FLAGS...: each set of flags gives the same hash on each device.
forms_agree() {
    use_opencl pocl
    local hash='' flags device
    for flags in "${@:2}"; do
        # shellcheck disable=SC2086
        succeeds heddle-cc "$1" $flags "${gpus[@]}" "$SOURCES/math_forms.c"
        for device in env on_v2 on_amd on_opencl; do
            succeeds $device ./a.out
            says_only "${hash:=$output}"
        done
    done
}

test_every_form_has_the_same_bits_in_float() {
    forms_agree -DSINGLE_PRECISION "-O0 -g" "-O2 -fno-math-errno -ffp-contract=fast"
}

test_every_form_has_the_same_bits_in_double() {
    forms_agree -DDOUBLE_PRECISION -O2 "-O2 -fno-math-errno -ffp-contract=fast"
}

test_fast_math_leaves_the_librarys_code_alone() {
    use_opencl pocl
    cat >hash.c <<'C'
#include <heddle.h>
#include <math.h>
#include <stdio.h>
HD_KERNEL static void k(double *p) {
    p += 4 * hd_global_id(0);
    p[0] = log1p(p[0]), p[1] = pow(p[1], p[2]), p[2] = tan(p[2]), p[3] = expm1(p[3]);
}
int main(void) {
    hd_queue *q;
    hd_check(hd_queue_create(&q, NULL));
    union { double value; unsigned long bits; } *p = hd_alloc(q, HD_HOST, 8000 * sizeof *p);
    for (unsigned long i = 0; i < 8000; i++) p[i].bits = (0x3ffUL << 52) + (i * 0x9e3779b97f4a7c15 >> 10);
    hd_launch(q, hd_range(2000), k, &p->value);
    hd_check(hd_wait(q));
    unsigned long hash = 0;
    for (int i = 0; i < 8000; i++) hash = hash * 31 + p[i].bits;
    printf("%lx\n", hash);
}
C
    local hash=''
    for flags in -ffp-contract=off -ffast-math "-ffast-math -flto -fuse-ld=lld"; do
        # shellcheck disable=SC2086
        succeeds heddle-cc -O2 $flags "${gpus[@]}" hash.c
        for device in env on_amd on_opencl; do
            succeeds $device ./a.out
            says_only "${hash:=$output}"
        done
    done
}

# A false C library stands in for the host's, in the compiler and in the program.
test_only_host_code_calls_the_hosts_library() {
    echo 'double cos(double x) { return 40; } double fma(double x, double y, double z) { return 40; }' >false.c
    succeeds gcc -shared -fPIC false.c -o false.so
    write_program 'cos(x) + fma(x, x, 1)' </dev/null
    for flags in -O0 -O2 "-O2 -fno-math-errno -flto -fuse-ld=lld"; do
        # shellcheck disable=SC2086
        succeeds heddle-cc $flags main.c
        succeeds on_v2 env LD_PRELOAD="$PWD/false.so" ./a.out
        says_only "2 80"
    done

    write_program 'x + cos(0.5) + through(cos, 0.5)' <<<'static double through(double (*f)(double), double x) { return f(x); }'
    for flags in -O2 "-O2 -ffast-math"; do
        # shellcheck disable=SC2086
        LD_PRELOAD=$PWD/false.so succeeds heddle-cc $flags main.c
        succeeds ./a.out
        says_only "1.75517 80"
    done
}

test_a_programs_own_function_may_have_a_name_of_the_library() {
    write_program 'rsqrt(x) + exp10(x) + __builtin_elementwise_exp10(x + 1)' <<'C'
static double rsqrt(double x) { return x + 100; }
static double exp10(double x) { return x + 1000; }
C
    succeeds heddle-cc -O2 main.c && succeeds ./a.out
    [[ $output == "1110 "* ]] || fail "the kernel gave $output"

    write_program 'sinpi(x) + cospi(x)' <<<'HD_FUNCTION double sinpi(double);'
    with_heddle own.c <<<'HD_FUNCTION double sinpi(double x) { return x + 41; }'
    succeeds heddle-cc -O2 main.c own.c && succeeds ./a.out
    says_only "42 42"
}

test_long_double_is_refused() {
    for call in 'sinl(x)' 'expl(1)' '__builtin_fmodl(x, 2)' 'nexttoward(x, 1)'; do
        write_program "$call" </dev/null
        for flags in -O0 -ffast-math; do
            refuses heddle-cc $flags -c main.c
            says main.c:5 "computes with long double" "use double"
        done
    done
}

test_a_kernel_gets_only_what_it_calls() {
    write_program 'expf(x)' </dev/null
    succeeds heddle-cc -O2 -c main.c --save-temps
    succeeds grep -h '^define' main.*.isolated.ll
    says_times 3 define
    says @hd.expf
}

# Without ".rn", NVIDIA's assembler may fuse a product and a sum.
test_ptx_rounds_each_operation() {
    with_heddle k.c <<'C'
#include <math.h>
HD_KERNEL void k(float *p, double *q) { p[0] = log1pf(p[0]) / sqrtf(p[1]) + tanhf(p[2]), q[0] = pow(q[0], q[1]) / sqrt(q[2]); }
HD_KERNEL void own(float *p) { p[0] = p[0] * p[1] + p[2]; }
C
    for flags in -ffp-contract=on -ffp-contract=off; do
        succeeds heddle-cc -O2 $flags --target-cuda=sm_90 --save-temps -c k.c
        succeeds cat k.sm_90.ptx
        says div.rn.f32 sqrt.rn.f32 div.rn.f64 sqrt.rn.f64 mul.rn.f32 add.rn.f64
        lacks .approx .full .ftz {mul,add,sub}.f{32,64}
    done
    succeeds sed -n '/entry own/,/^}/p' k.sm_90.ptx
    lacks fma
}

test_fast_math_takes_the_hardwares_approximations() {
    use_opencl pocl
    succeeds heddle-cc -O2 -ffast-math "${gpus[@]}" --target-cuda=sm_50,sm_75 --save-temps "$SOURCES/approximations.c"
    for device in env on_amd on_opencl; do succeeds $device ./a.out; done
    succeeds llvm-objdump -d a.out --disassemble-symbols=tabulate_plain.v3
    says vrsqrt
    succeeds cat approximations.sm_75.ptx
    says {ex2,lg2,sin,cos,rsqrt,tanh}.approx
    lacks .func
    succeeds cat approximations.sm_50.ptx
    lacks tanh.approx
    succeeds llvm-objdump -d approximations.gfx942.hsaco
    says v_{exp,log,sin,cos,rsq}_f32
    succeeds cat approximations.spir64.optimized.ll
    says native_{exp2,log2,sin,cos,rsqrt}
}

test_approximate_functions_alone_keep_the_inverse_root_of_zero() {
    write_program 'rsqrtf(x)' </dev/null
    succeeds heddle-cc -O2 -fapprox-func main.c && succeeds ./a.out
    says_only "inf inf"
}

run_tests "$@"
