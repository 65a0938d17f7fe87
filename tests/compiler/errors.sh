#!/usr/bin/env bash
# What a kernel file may not do, and how it is told.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

# rejected SOURCE MESSAGE...: at any optimisation level and for any targets, with one error.
rejected() {
    with_heddle bad.c <<<"$1"
    for flags in -O0 "-O3 --target-cuda=sm_50,sm_90"; do
        # shellcheck disable=SC2086
        refuses heddle-cc $flags -c bad.c
        says "${@:2}"
        says_times 1 "error: "
        is_absent bad.o
    done
}

test_a_kernel_returns_void() {
    rejected 'HD_KERNEL int k(void) { return 1; }' "bad.c:2: error: kernel 'k' returns 'int'; make it void"
    rejected 'struct big { long a[9]; }; HD_KERNEL struct big k(void) { return (struct big){{0}}; }' "returns 'struct big'"
    rejected 'HD_KERNEL void k(int n, ...) {}' "takes '...'"
    with_heddle fine.c <<<'typedef void nothing; HD_KERNEL nothing k() {}'
    succeeds heddle-cc -c fine.c
}

test_the_limit_on_arguments() {
    rejected 'struct s { char a[4001]; }; HD_KERNEL void k(struct s a) {}' "4001 bytes, and the limit is 4000"
    with_heddle fine.c <<<'struct s { char a[4000]; }; HD_KERNEL void k(struct s a) {}'
    succeeds heddle-cc --target-cuda=sm_80 -c fine.c
}

test_a_kernel_is_launched_and_not_called() {
    rejected $'HD_KERNEL void k(int *p) { *p = 1; }\nint main(void) { k(0); }' \
        "bad.c:3:18: error: kernel 'k' is called directly; write hd_launch(queue, range, k"
    rejected $'void k(int *p) { p[hd_global_id(0)] = 1; }\nvoid f(hd_queue *q) { hd_launch(q, hd_range(1), k, 0); }' \
        "bad.c:3:" "'k' is launched, but is not a kernel; write HD_KERNEL"
}

test_arguments_and_ranges_are_checked() {
    rejected 'HD_KERNEL void k(int *p); void f(hd_queue *q) { hd_launch(q, hd_range(1), k); }' "too few arguments"
    rejected 'HD_KERNEL void k(int *p); void f(hd_queue *q) { hd_launch(q, hd_range(1), k, 1.5); }' "incompatible type"
    rejected 'hd_shape f(void) { return hd_range(1, 2, 3, 4); }' "bad.c:2:"
}

test_plain_cc_refuses_a_kernel_file() {
    for compiler in gcc "$CLANG"; do
        refuses "$compiler" -I"$BUILD/include" -c "$SOURCES/scale.c"
        says "with heddle-cc"
    done
    with_heddle single.c <<'EOF'
HD_KERNEL void k(void) {}
int main(void) {
    hd_queue *q;
    hd_check(hd_queue_create(&q, "cpu"));
    hd_launch(q, hd_range(1), k);
    hd_check(hd_wait(q));
}
EOF
    refuses gcc -I"$BUILD/include" -c single.c
    says needs_heddle_cc
    link_plainly "$CLANG" -I"$BUILD/include" single.c
    ASAN_OPTIONS=detect_leaks=0 refuses ./a.out
    says "single.c:7: HD_ERROR_ARGUMENT" "compile its file with heddle-cc"
}

test_an_index_asked_for_on_the_host() {
    with_heddle host.c <<<'int main(void) { return (int)hd_global_id(0); }'
    succeeds heddle-cc host.c && succeeds ./a.out
    says "hd_global_id was called on the host"
}

test_the_error_has_the_line_and_the_chain_of_calls() {
    rejected 'int isatty(int);
static int inner(int x) { return isatty(x) + 1; }
__attribute__((noinline)) static int outer(int x) { return inner(x) * 2; }
HD_KERNEL void k(int *p) { *p = outer(*p); }' \
        "bad.c:3:34: error: kernel 'k' calls 'isatty'" "bad.c:4:60: note: 'inner' is called here" \
        "bad.c:5:33: note: 'outer' is called here"
}

test_what_devices_lack() {
    rejected $'#include <stdlib.h>\nHD_KERNEL void k(void **p) { *p = malloc(8); }' "calls 'malloc'; allocate on the host"
    rejected $'#include <math.h>\nHD_KERNEL void k(float *p) { *p = tgammaf(*p); }' "calls 'tgammaf'"
    rejected 'HD_KERNEL void k(float *p) { *p = __builtin_elementwise_sin(*p); }' "calls 'sinf'"
    rejected 'HD_KERNEL void k(double *p) { long double x = *p; *p = x * x + x; }' "long double"
    rejected 'HD_KERNEL void k(int *p) { __asm__("bswap %0" : "+r"(*p)); }' "assembly or intrinsics"
    rejected 'HD_KERNEL void k(long *p) { *p = __builtin_ia32_rdtsc(); }' "assembly or intrinsics"
    rejected 'HD_KERNEL void k(int *p) { volatile int a[*p]; a[p[1]] = 1; }' "variable length"
    rejected 'HD_KERNEL void k(void (*f)(void)) { f(); }' "indirect call that cannot be resolved"
    rejected 'static int f(int n) { return n < 2 ? n : f(n - 1) * f(n - 2) + n; } HD_KERNEL void k(int *p) { *p = f(*p); }' recursive
}

# The host's writes are gone from a kernel pass, so the value would silently be the initial one.
test_host_variables() {
    rejected 'static int n = 3; void set(void) { n = 4; } HD_KERNEL void k(int *p) { *p = n; }' "variable 'n'" "make it const"
    rejected 'static int n[2]; static int *const at = n + 1; HD_KERNEL void k(int *p) { *p = *at; }' "variable 'n'"
    rejected 'HD_KERNEL void k(int *p) { static int calls; *p = calls++; }' "variable 'calls'"
    rejected '_Thread_local int n; HD_KERNEL void k(int *p) { *p = n; }' "thread-local variable 'n'"
    rejected 'extern const int n; HD_KERNEL void k(int *p) { *p = n; }' "'n', whose value is in another file"
}

test_a_signature_is_the_same_in_every_pass() {
    local real=$'#ifdef HD_DEVICE_PASS\ntypedef float real;\n#else\ntypedef int real;\n#endif\n'
    rejected "${real}HD_KERNEL void k(real x) {}" "parameter 'x' ('real') of kernel 'k' has another type or layout for cpu"
    rejected "${real}HD_KERNEL void k(const real *p) {}" "parameter 'p' ('const real *')"
    rejected "${real}struct s { real a[9]; }; HD_KERNEL void k(int n, struct s *p) {}" "parameter 'p'"
    rejected $'#ifndef HD_DEVICE_PASS\nHD_KERNEL void k(void) {}\n#endif' "defined for the host, but not for cpu"
    rejected $'#ifdef HD_DEVICE_PASS\nHD_KERNEL void k(void) {}\n#endif\nHD_KERNEL void j(void) {}' "but not for the host"
}

run_tests "$@"
