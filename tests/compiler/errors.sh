#!/usr/bin/env bash
# What a kernel file may not do, and how it is told.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

# rejected SOURCE MESSAGE...: at any optimisation level and for any targets, with one error.
rejected() {
    with_heddle bad.c <<<"$1"
    for flags in -O0 "-O3 --target-cuda=sm_50 --target-hip=gfx90a --target-spirv -D_FORTIFY_SOURCE=3 -fstack-protector-all"; do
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

# rejected_body HEADER BODY MESSAGE: the body stands on line 4.
rejected_body() {
    rejected "#include <$1>"$'\nHD_KERNEL void k(int *p, float *f) {\n'"$2"$'\n}' "bad.c:4:" "${@:3}"
}

test_what_the_c_library_has_and_devices_lack() {
    rejected_body stdlib.h '*(void **)p = malloc(8);' "calls 'malloc'; allocate on the host"
    rejected_body stdlib.h 'if (*p) exit(1);' "calls 'exit'" "use assert"
    rejected_body stdio.h 'fprintf(stderr, "%d", *p);' "calls 'fprintf', but has no files"
    rejected_body stdio.h '*p = scanf("%f", f);' "calls 'scanf'"
    rejected_body errno.h '*p = errno;' "uses errno"
    rejected_body ctype.h '*p = isdigit(*p);' "<ctype.h>"
    rejected_body setjmp.h 'jmp_buf at; *p = setjmp(at);' "setjmp or longjmp"
    rejected_body math.h '*f = j0f(*f);' "calls 'j0f', which devices do not have"
}

test_what_the_language_has_and_devices_lack() {
    rejected_body alloca.h 'volatile int a[*p]; a[p[1]] = 1;' "variable length"
    rejected_body alloca.h 'volatile int *a = alloca(*p); a[p[1]] = 1;' "alloca"
    rejected_body stddef.h 'int a[20000], b[20000]; a[*p] = b[*p] = 1;' "more than 122880 bytes"
    rejected_body stddef.h 'void *at[] = {&&a, &&b}; goto *at[*p]; a: *p = 1; b: p[1] = 2;' "computed goto"
    rejected_body stddef.h 'if (*p) __builtin_trap();' "has a trap"
    rejected_body stddef.h '*(void **)p = __builtin_return_address(0);' "uses the builtin"
    rejected_body stddef.h '*f = *(__bf16 *)p;' "__bf16"
    rejected_body stdatomic.h '++*(_Atomic __int128 *)p;' "1, 2, 4 or 8 bytes"
    rejected $'#include <stdarg.h>\nstatic int first(int n, ...) { va_list all; va_start(all, n); return va_arg(all, int); }
HD_KERNEL void k(int *p) { *p = first(1, *p); }' "bad.c:3:" "takes '...'" "bad.c:4:33: note: 'first' is called here"
}

test_an_array_whose_length_is_a_const_variable() {
    with_heddle fine.c <<<'HD_KERNEL void k(int *p) { const int n = 4; while (*p) { volatile int a[n]; a[*p] = 1; *p = a[p[1]]; } }'
    succeeds heddle-cc --target-cuda --target-hip=gfx90a --target-spirv -c fine.c
}

test_no_verdict_depends_on_the_optimiser() {
    rejected_body stdlib.h 'int *unused = malloc(4); (void)unused;' "calls 'malloc'"
    rejected_body stddef.h 'long double x = *f; *f = x;' "long double"
    rejected 'static int gcd(int a, int b) { return b ? gcd(b, a % b) : a; } HD_KERNEL void k(int *p) { *p = gcd(*p, 6); }' \
        "bad.c:2:43: error: kernel 'k' is recursive"
    rejected 'static int odd(int n); static int even(int n) { return !n || odd(n - 1); }
static int odd(int n) { return n && even(n - 1); }
HD_KERNEL void k(int *p) { *p = even(2); }' "bad.c:3:37: error: kernel 'k' is recursive" "bad.c:2:62: note: 'odd' is called here"

    # Merged, these calls would have no line.
    rejected_body stdlib.h $'if (*p) *p = rand();\nelse *p = rand();' "bad.c:4:14: error"
}

test_host_code_may_use_what_a_kernel_may_not() {
    local body bodies=(
        '_mm_storeu_ps(p, _mm_add_ps(_mm_loadu_ps(p), _mm_set1_ps(1)));'
        '*p += __rdtsc() != 0;'
        '__asm__("addss %1, %0" : "+x"(*p) : "x"(1.0f));'
        'long double x = *p; *p = x + 1;'
        '__float128 x = *p; *p = x + 1;'
    )
    for body in "${bodies[@]}"; do
        local header=xmmintrin.h # the larger ones take a second to read
        [[ $body != *rdtsc* ]] || header=x86intrin.h
        local start="#include <$header>"$'\nstatic void increment(float *p) {\n'"$body"$'\n}\n'
        rejected "${start}HD_KERNEL void k(float *p) { increment(p); }" "bad.c:4:" "bad.c:6:30: note: 'increment' is called here"
        with_heddle fine.c <<EOF
${start}HD_KERNEL void k(float *p) { *p = 41; }
int main(void) {
    hd_queue *q;
    hd_check(hd_queue_create(&q, "cpu"));
    float *p = hd_alloc(q, HD_SHARED, 16);
    hd_launch(q, hd_range(1), k, p);
    hd_check(hd_wait(q));
    increment(p);
    int is_wrong = *p != 42;
    hd_free(q, p);
    hd_queue_destroy(q);
    return is_wrong;
}
EOF
        succeeds heddle-cc --target-cuda fine.c && succeeds ./a.out
    done
    rejected $'#include <immintrin.h>\n__attribute__((target("avx2"))) static void clear(float *p) { _mm256_storeu_ps(p, _mm256_setzero_ps()); }
HD_KERNEL void k(float *p) { clear(p); }' "bad.c:3:" "assembly or intrinsics"
}

test_addresses_of_functions_from_the_host() {
    local unresolved="indirect call that cannot be resolved" own=$'static int own(int x) { return x; }\n'
    rejected 'HD_KERNEL void k(void (*f)(void)) { f(); }' "bad.c:2:37" "$unresolved"
    rejected 'struct s { long n[4]; void (*f)(void); }; HD_KERNEL void k(struct s a) { a.f(); }' "$unresolved"
    rejected 'struct s { struct s *next; long f; }; HD_KERNEL void k(struct s *a) { ((void (*)(void))a->next->f)(); }' "$unresolved"
    rejected "${own}static int apply(int (*f)(int), int x) { return f(x); }
HD_KERNEL void k(int (**f)(int), int *p) {
    *p = apply(own, *p);
    *p = apply(*p ? own : *f, *p);
}" "bad.c:3:49" "$unresolved" "bad.c:6:10: note: 'apply' is called here"
    rejected "${own}HD_KERNEL void k(int (*f)(int), int *p) { *p = f == own; }" "bad.c:3:50" "compares the address"
    rejected "${own}HD_KERNEL void k(int (**f)(int)) { *f = own; }" "bad.c:3:39" "stores the address"
}

test_faults_behind_a_table_of_functions() {
    local table=$'static int a(int), b(int);\nstatic int (*const table[])(int) = {a, b};\nstatic int a(int x) { return x; }\n'
    local kernel=$'\nHD_KERNEL void k(int *p) { *p = table[*p](1); }'
    rejected "${table}int rand(void); static int b(int x) { return rand(); }$kernel" \
        "bad.c:5:46: error: kernel 'k' calls 'rand'" "bad.c:6:33: note: 'b' is called here"
    rejected "${table}static int b(int x) { return table[x](x - 1); }$kernel" "bad.c:5:30: error: kernel 'k' is recursive"
    rejected 'static float f(float x) { return x; } HD_KERNEL void k(int *p) { *p = ((int (*)(int))f)(1); }' \
        "calls 'f' as a function of another type"
}

# A scalar register cannot hold a value that differs between lanes, which only the code generator sees.
test_llvm_keeps_its_words_to_itself() {
    with_heddle bad.c <<'EOF'
HD_KERNEL void k(int *p) {
#ifdef HD_ARCH_AMD_GPU
    __asm__("s_not_b32 %0, %0" : "+s"(p[hd_global_id(0)]));
#endif
}
EOF
    refuses heddle-cc --target-hip=gfx90a -c bad.c
    says_only "heddle-cc: error: a kernel in this file cannot be translated; please report this with the files from --save-temps"
    refuses heddle-cc --target-hip=gfx90a --save-temps -c bad.c
    says bad.gfx90a.log
    grep -q "VGPR to SGPR" bad.gfx90a.log || fail "the log lacks LLVM's reason"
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
    rejected "${real}HD_KERNEL void k(real x) {}" "bad.c:7: error: parameter 'x' ('real') of kernel 'k' has another type or layout for cpu"
    rejected "${real}HD_KERNEL void k(const real *p) {}" "parameter 'p' ('const real *')"
    rejected "${real}struct s { real a[9]; }; HD_KERNEL void k(int n, struct s *p) {}" "parameter 'p'"
    rejected $'#ifndef HD_DEVICE_PASS\nHD_KERNEL void k(void) {}\n#endif' "defined for the host, but not for cpu"
    rejected $'#ifdef HD_DEVICE_PASS\nHD_KERNEL void k(void) {}\n#endif\nHD_KERNEL void j(void) {}' "but not for the host"
}

run_tests "$@"
