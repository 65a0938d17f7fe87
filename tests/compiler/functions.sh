#!/usr/bin/env bash
# Kernels that call HD_FUNCTIONs of other files.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
PATH=$(dirname "$CLANG"):$PATH # for ld.lld and llvm-ar

# The program prints first(20), which is 42 with the definitions below. Only its kernel names the function.
write_user() {
    with_heddle user.c <<EOF
#include <stdio.h>
${1:-int first(int);}
static int helper(int x) { return first(x); }
HD_KERNEL static void k(int *p) { *p = helper(*p); }
int main(void) {
    hd_queue *q;
    hd_check(hd_queue_create(&q, NULL));
    int *p = hd_alloc(q, HD_HOST, sizeof *p);
    *p = 20;
    hd_launch(q, hd_range(1), k, p);
    hd_check(hd_wait(q));
    printf("%d\n", *p);
}
EOF
}

# compile_all FLAG...: makes user.o, first.o and second.o.
compile_all() {
    write_user
    with_heddle first.c <<'EOF'
int second(int);
#ifdef HD_DEVICE_PASS
#define second_on_devices second
#else
#define second_on_devices
#endif
HD_FUNCTION int first(int x) { return 2 * second_on_devices(x); }
EOF
    with_heddle second.c <<<'HD_FUNCTION int second(int x) { return x + 1; }'
    succeeds heddle-cc -Wall -Wextra -Wpedantic -O2 "$@" -c user.c first.c second.c
    says_only ""
}

links() {
    succeeds heddle-cc "$@"
    says_only ""
    scales ./a.out
}

test_objects_and_sources_link_in_any_order() {
    compile_all -g --target-cuda --target-spirv
    links user.o first.o second.o
    succeeds heddle inspect a.out
    says "kernel k(int *p)" "sm_50" spv
    lacks unfinished
    write_user 'HD_FUNCTION int first(int);'
    links second.c first.o -x c user.c -Wl,--fatal-warnings -Werror
}

test_archives_supply_what_only_devices_need() {
    compile_all -ffunction-sections -fdata-sections
    with_heddle unused.c <<<'int absent(int); HD_KERNEL void never(int *p) { *p = absent(*p); }'
    succeeds heddle-cc -c unused.c
    ar rcs libwhole.a second.o unused.o first.o
    ar rcsT libthin.a second.o unused.o first.o
    ar rcs libuser.a user.o
    links -fuse-ld=bfd user.o libwhole.a -Wl,--gc-sections -s
    links -fuse-ld=lld user.o -L. -lthin -Wl,--gc-sections,--icf=all
    succeeds readelf -SW a.out
    lacks heddle_bitcode
    links -fuse-ld=bfd -L. -Wl,--start-group -lthin -luser -Wl,--end-group
}

test_files_may_differ_in_their_flags() {
    compile_all -fshort-wchar -mcmodel=medium -fPIC -gdwarf-4 -fcf-protection -ffast-math
    links -O0 -g -mcmodel=large user.c first.o second.o
}

test_headers_may_have_inline_functions_and_kernels_tables() {
    local twice='HD_FUNCTION inline int twice(int x) { return 2 * x; } HD_FUNCTION static inline int one(void) { return 1; }'
    write_user "$twice int outer(int); static int (*const table[])(int) = {outer, twice};
#define first(x) table[(x) < 0](x)"
    with_heddle outer.c <<<"$twice extern int twice(int); int k(int); HD_FUNCTION int outer(int x) { return twice(k(x)); }"
    with_heddle named_as_the_kernel.c <<<"$twice HD_FUNCTION int k(int x) { return x + one(); }"
    links user.c outer.c named_as_the_kernel.c
}

test_link_time_optimisation() {
    compile_all -flto
    links -flto -fuse-ld=lld user.o first.o second.o
    compile_all -flto=thin
    llvm-ar rcs libparts.a first.o second.o
    links -flto=thin -fuse-ld=lld user.o libparts.a -Wl,--gc-sections
}

test_plain_cc_says_what_to_do_and_takes_a_finished_object() {
    compile_all -fPIC
    for flags in -fuse-ld=bfd -fuse-ld=lld "-fuse-ld=bfd -shared" "-fuse-ld=lld -shared"; do
        # shellcheck disable=SC2086
        refuses gcc $flags user.o first.o second.o -L"$BUILD/lib" -lheddle -Wl,--gc-sections
        says undefined HD_FUNCTION_of_another_file link_with_heddle_cc
    done
    ar rcs libparts.a first.o second.o
    for linker in bfd lld; do
        succeeds heddle-cc -fuse-ld=$linker -r user.o libparts.a -o finished.o
        link_plainly gcc -fuse-ld=$linker finished.o -Wl,--gc-sections && scales ./a.out
    done
}

test_a_partial_link_can_be_linked_again() {
    compile_all
    succeeds heddle-cc -r first.o second.o -o parts.o
    succeeds heddle-cc -r user.o parts.o -o once.o
    with_heddle more.c <<<'int second(int); HD_KERNEL void more(int *p) { *p = second(*p); }'
    succeeds heddle-cc -r once.o more.c -o twice.o
    succeeds heddle inspect twice.o
    says_times 1 "kernel k("
    says_times 1 "kernel more("
    lacks unfinished
    link_plainly gcc twice.o && scales ./a.out
    ld -r user.o first.o -o plainly_joined.o
    links plainly_joined.o second.o
}

test_files_that_need_no_other_link_with_plain_cc() {
    write_user $'int absent(int);\nHD_FUNCTION int first(int x) { return 0 ? absent(x) : x + 22; }'
    with_heddle alone.c <<<'HD_FUNCTION size_t alone(void) { return hd_global_id(0); }'
    succeeds heddle-cc --target-cuda -c user.c alone.c
    link_plainly gcc user.o alone.o && scales ./a.out
}

test_a_shared_library_is_finished_and_supplies_nothing() {
    compile_all -fPIC
    for linker in bfd lld; do
        succeeds heddle-cc -fuse-ld=$linker -shared -Wl,-z,defs user.o first.o second.o -o libmain.so
        link_plainly gcc -L. -lmain -Wl,-rpath,"$PWD" && scales ./a.out
    done
    succeeds nm -D libmain.so
    lacks HD_FUNCTION
    succeeds heddle-cc -shared first.o second.o -o libparts.so
    refuses heddle-cc user.o -L. -lparts
    says "kernel 'k' calls 'first'" "a shared library cannot supply it"
}

test_an_undefined_call_has_its_line_and_chain() {
    compile_all
    for flags in -fuse-ld=bfd -fuse-ld=lld -r; do
        touch a.out
        refuses heddle-cc $flags user.o first.o
        says "first.c:8:43: error: kernel 'k' calls 'second', which no object or static archive" \
            "user.c:4:35: note: 'first' is called here" "user.c:5:40: note: 'helper' is called here"
        is_absent a.out
    done
    echo 'int first(int x) { return x; }' >unmarked.c
    refuses heddle-cc user.c unmarked.c
    says "user.c:4:35: error: kernel 'k' calls 'first'" "mark its definition"
}

test_what_no_link_can_mend_is_refused_at_once() {
    local call
    for call in 'malloc(*p) != 0' 'getpid()' 'j0(*p)' 'hd_wait(0)' 'deflateEnd(0)' 'count'; do
        with_heddle bad.c <<EOF
#include <math.h>
#include <stdlib.h>
int getpid(void), elsewhere(int), count;
#line 1 "/usr/include/zlib.h"
int deflateEnd(void *);
#line 9 "bad.c"
HD_KERNEL void k(int *p) { *p = elsewhere($call); }
EOF
        refuses heddle-cc -c bad.c
        says "bad.c:9:" "error: kernel 'k'" "'${call%%(*}'"
        lacks elsewhere\'
    done
}

test_a_linked_function_is_checked_with_its_callers() {
    write_user
    with_heddle first.c <<<$'static int calls;\nHD_FUNCTION int first(int x) { return x + calls++; }'
    refuses heddle-cc user.c first.c
    says "first.c:3:" "kernel 'k' uses the variable 'calls'" "user.c:4:35: note: 'first' is called here"

    with_heddle first.c <<<'int second(int); HD_FUNCTION int first(int x) { return x < 2 ? 1 : second(x - 1) ^ second(x - 2); }'
    with_heddle second.c <<<'int first(int); HD_FUNCTION int second(int x) { return first(x) * 3; }'
    refuses heddle-cc user.c first.c second.c
    says "is recursive"

    with_heddle first.c <<<$'#ifdef HD_DEVICE_PASS\nHD_FUNCTION int first(int x) { return x; }\n#endif'
    refuses heddle-cc -c first.c
    says "first.c:3: error: HD_FUNCTION 'first' is defined for cpu, but not for the host"

    with_heddle first.c <<<$'#ifndef HD_DEVICE_PASS\nHD_FUNCTION int first(int x) { return x; }\n#endif'
    refuses heddle-cc user.c first.c
    says "which first.c defines for the host, but not for cpu"
}

test_a_linked_function_prints_and_asserts() {
    write_user
    with_heddle first.c <<'EOF'
#include <assert.h>
#include <stdio.h>
HD_FUNCTION int first(int x) { printf("given %d\n", x); assert(x < 0); return x; }
EOF
    succeeds heddle-cc user.c first.c
    refuses ./a.out
    says "given 20" "first.c:4: assertion 'x < 0' failed in kernel 'k'"
}

test_a_prototype_must_agree_with_the_definition() {
    write_user
    with_heddle first.c <<<'HD_FUNCTION float first(const float *x, long n) { return x[n]; }'
    refuses heddle-cc user.c first.c
    says "user.c:4:35: error: 'first' is declared here with other types" \
        "first.c:2: note: it is defined as 'float first(const float *, long)'"

    with_heddle first.c <<<'struct s { int a[9]; }; HD_FUNCTION int take(struct s v) { return v.a[8]; }'
    write_user 'struct s { int a[8]; }; int take(struct s); static int first(int x) { return take((struct s){{x}}); }'
    refuses heddle-cc user.c first.c
    says "'take' is declared here with other types"

    with_heddle first.c <<<'HD_FUNCTION int first(int x) { return x + 22; }'
    write_user 'int first();'
    links -std=c11 -Wno-deprecated-non-prototype user.c first.c
}

test_devices_take_the_definition_that_the_host_does() {
    with_heddle strong.c <<<'HD_FUNCTION int first(int x) { return x + 22; }'
    with_heddle weak.c <<<'__attribute__((weak)) HD_FUNCTION int first(int x) { return x; }'
    write_user
    succeeds heddle-cc -c user.c strong.c weak.c
    links user.o weak.o strong.o
    succeeds heddle-cc user.o weak.o && succeeds ./a.out && says_only 20
    cp strong.o again.o
    refuses heddle-cc user.o strong.o again.o
    says "multiple definition of \`first'"

    write_user '__attribute__((weak)) HD_FUNCTION int first(int x) { return x; }'
    links user.c strong.o
    echo 'int first(int x) { return x + 22; }' >unmarked.c
    refuses heddle-cc user.c unmarked.c
    says "calls 'first'" "mark its definition"
}

test_a_function_must_be_built_for_its_callers_targets() {
    compile_all --target-cuda=sm_70
    succeeds heddle-cc --target-cuda=sm_70,sm_90 -c user.c
    succeeds heddle-cc user.o first.o second.o
    succeeds heddle inspect a.out
    says sm_70 sm_90

    succeeds heddle-cc --target-cuda=sm_50 --target-hip=gfx90a -c user.c
    refuses heddle-cc user.o first.o second.o
    says "calls 'first', but first.c, which defines it, was not built for sm_50; compile that with --target-cuda=sm_50" \
        "--target-hip=gfx90a"
}

test_many_unfinished_objects() {
    with_heddle part.c <<<'int first(int); HD_KERNEL static void k(int *p) { *p = first(*p); }'
    compile_all
    succeeds heddle-cc -c part.c
    with_heddle other.c <<<'int first(int); HD_KERNEL static void k(int *p) { *p = first(*p) + 1; }'
    cp part.o same.o
    links -fuse-ld=lld -Wl,--error-limit=1 part.o same.o other.c user.o first.o second.o
}

test_the_result_is_reproducible() {
    mkdir one two
    for folder in one two; do
        (cd $folder && compile_all --target-cuda && succeeds heddle-cc -r user.o first.o second.o -o all.o)
    done
    for file in user.o first.o all.o; do same_files one/$file two/$file; done
}

test_inspect_shows_what_waits_for_the_link() {
    compile_all --target-cuda
    succeeds heddle inspect user.o
    says "user.c, unfinished" "kernel k(int *p)" "bitcode sm_50"
    succeeds heddle inspect --json --extract out first.o
    says '"functions"' '"first"'
    succeeds llvm-dis out/first.sm_50.bc -o -
    says "@first("
    succeeds heddle devices user.o
    says "user.c is unfinished"
}

test_damaged_or_newer_bitcode_is_refused() {
    compile_all
    local start
    start=$(grep -obUa HEDDLEIM second.o | cut -d: -f1)
    cp second.o whole.o
    for damage in '50 \xff damaged' '8 \x09\0\0\0\xf6 newer' '400 \xff\xff second.c'; do
        read -r offset bytes message <<<"$damage"
        cp whole.o second.o
        printf '%b' "$bytes" | dd of=second.o bs=1 seek=$((start + offset)) conv=notrunc status=none
        refuses heddle-cc user.o first.o second.o
        says "$message"
    done
}

run_tests "$@"
