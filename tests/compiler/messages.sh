#!/usr/bin/env bash
# What the compiler makes of printf and assert.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

# program FILE: standard input, which starts on line 4 and defines k(int), and a main that launches one item of k(5).
program() {
    {
        printf '#include <%s.h>\n' assert heddle stdio
        cat
        echo 'int main(void) { hd_queue *q; hd_check(hd_queue_create(&q, NULL)); hd_launch(q, hd_range(1), k, 5);'
        echo 'hd_status status = hd_wait(q); hd_queue_destroy(q); return status != HD_OK; }'
    } >"$1"
}

rejected() {
    program bad.c <<<"$1"
    refuses heddle-cc -w -c bad.c
    says "${@:2}"
    says_times 1 "error: "
}

test_what_printf_lacks_is_refused_at_its_line() {
    rejected $'static void say(int *n) { printf("a%nb", n); }\nHD_KERNEL void k(int n) { say(&n); }' \
        "bad.c:4:27: error: kernel 'k' calls printf with '%n'" "bad.c:5:27: note: 'say' is called here"
    # shellcheck disable=SC2016
    rejected 'HD_KERNEL void k(int n) { printf("%1$d", n); }' "with '%1\$'" "in the format's order"
    rejected 'HD_KERNEL void k(int n) { printf("%Lg", 0.5); }' "with '%Lg'" "print a double"
    rejected 'HD_KERNEL void k(int n) { printf("%g", 0.5L); }' "long double or __float128; cast it"
    rejected 'HD_KERNEL void k(int n) { printf("%ls", L"wide"); }' "wide strings"
    rejected 'struct s { int a[9]; }; HD_KERNEL void k(int n) { printf("%s", (struct s){{n}}); }' "a struct"
    rejected 'HD_KERNEL void k(int n) { __assert_fail("x", "y", n, "z"); }' "not constant"
}

test_only_what_a_kernel_reaches_is_refused() {
    program fine.c <<'EOF'
void on_host(int *n) { printf("%Lg%n\n", 1.0L * *n, n); }
HD_KERNEL void k(int n) { printf("%d\n", n); }
EOF
    succeeds heddle-cc fine.c && succeeds ./a.out
    says_only 5
}

test_any_flags_give_the_same_messages() {
    program all.c <<'EOF'
HD_KERNEL void k(int n) {
    int results[] = {printf("n is %d, %g\n", n, (double)(_Float16)n / 2), puts("line"), putchar(256 + '>'), printf("%s\n", "")};
    printf("%d %d %d %d\n", results[0], results[1], results[2], results[3]);
    assert(n != 5);
}
EOF
    { printf '#undef _FORTIFY_SOURCE\n#define _FORTIFY_SOURCE 2\n#line 1 "all.c"\n' && cat all.c; } >fortified.c
    for flags in "-O0 -std=c11 all.c" "-O3 -g -std=c23 -fno-builtin all.c" "-O2 fortified.c"; do
        # shellcheck disable=SC2086
        succeeds heddle-cc $flags && refuses ./a.out
        says_only $'n is 5, 2.5\nline\n>\n0 0 62 0\n'"heddle: all.c:7: assertion 'n != 5' failed in kernel 'k' on cpu:0, at item 0"
    done
    succeeds heddle-cc -DNDEBUG all.c && succeeds ./a.out
    lacks assertion
}

test_messages_from_another_file_and_through_a_table() {
    with_heddle other.c <<'EOF'
#include <assert.h>
#include <stdio.h>
HD_FUNCTION int half(int n) { printf("half of %d\n", n); assert(n % 2 == 0); return n / 2; }
EOF
    program user.c <<'EOF'
HD_FUNCTION int half(int n);
static int same(int n) { return n; }
static int (*const table[])(int) = {same, half};
HD_KERNEL void k(int n) { printf("got %d\n", table[n % 2](n)); }
EOF
    succeeds heddle-cc user.c other.c && refuses ./a.out
    says_only $'half of 5\n'"heddle: other.c:4: assertion 'n % 2 == 0' failed in kernel 'k' on cpu:0, at item 0"
}

test_a_program_may_have_its_own_puts() {
    with_heddle own.c <<<'static int puts(const char *text) { return *text; } HD_KERNEL void k(int *p) { *p = puts("A"); }'
    succeeds heddle-cc -w --save-temps -c own.c
    output=$(<own.cpu.items.ll)
    says "store i32 65"
}

test_a_long_expression_leaves_room_for_the_rest() {
    program long.c <<<"HD_KERNEL void k(int n) { assert(n != 5 && \"$(printf 'x%.0s' {1..3000})\"); }"
    succeeds heddle-cc long.c && refuses ./a.out
    says "long.c:4: assertion 'n != 5 && \"xxx" "xxx...' failed in kernel 'k' on cpu:0, at item 0"
}

# These targets inline every call.
test_assertions_share_one_slow_path() {
    {
        echo '#include <assert.h>'
        echo 'HD_KERNEL void k(const int *p) {'
        for i in {1..300}; do echo "assert(p[$i] != $i);"; done
        echo '}'
    } | with_heddle many.c
    succeeds heddle-cc --target-hip=gfx942 --target-spirv --save-temps -c many.c
    for target in gfx942 spir64; do
        output=$(<many.$target.optimized.ll)
        says_times "$(grep -c '^define' <<<"$output")" " = cmpxchg "
    done
}

test_assertions_before_a_store_keep_vector_accesses() {
    with_heddle scale.c <<<$'#include <assert.h>\nHD_KERNEL void k(float *p) { p += hd_global_id(0); assert(*p > 0); *p *= 3; }'
    succeeds heddle-cc --target-cuda=sm_80 --target-hip=gfx942 --save-temps -c scale.c
    output=$(cat scale.cpu.optimized.ll scale.sm_80.ptx)
    says "fmul <16 x float>" ld.global.v4 st.global.v4
    output=$(<scale.gfx942.optimized.ll)
    says "store <4 x float>"
}

test_printing_floats_needs_no_optional_feature() {
    program floats.c <<<'HD_KERNEL void k(int n) { printf("%f %zu\n", n * 0.5f, hd_global_id(0)); assert(n); }'
    succeeds heddle-cc --target-spirv --save-temps -c floats.c
    exists floats.spir64.0.spv
}

run_tests "$@"
