#!/usr/bin/env bash
# HD_CONSTANT across files and compilers, and what is refused.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
PATH=$PATH:$(dirname "$CLANG") # for ld.lld
strict=(-Wall -Wextra -Wpedantic -Wshadow -Werror)

# The program prints 42 if both kernels see the one shared value, and each its own file's static.
write_files() {
    with_heddle shared.h <<'EOF'
typedef struct { int a, b; } pair;
extern HD_CONSTANT pair both;
static HD_CONSTANT int own = 3;
HD_KERNEL void add_a(int *p);
HD_KERNEL void add_b(int *p);
HD_LINKAGE_ void set_own(hd_queue *q, int value);
EOF
    cat >a.c <<'EOF'
#include "shared.h"
HD_KERNEL void add_a(int *p) { *p += both.a + own; }
void set_own(hd_queue *q, int value) { hd_constant_set(q, &own, &value); }
EOF
    cat >b.c <<'EOF'
#include "shared.h"
HD_KERNEL void add_b(int *p) {
#ifdef HD_DEVICE_PASS
    *p += both.b + own;
#endif
    (void)p;
}
EOF
    cat >main.c <<'EOF'
#include "shared.h"
#include <stdio.h>
HD_CONSTANT pair both = {1, 2};
int main(void) {
    hd_queue *q;
    hd_check(hd_queue_create(&q, NULL));
    int *p = (int *)hd_alloc(q, HD_HOST, sizeof *p);
    const pair next = {10, 15};
    *p = 0;
    hd_launch(q, hd_range(1), add_a, p);
    hd_launch(q, hd_range(1), add_b, p);
    hd_constant_set(q, &both, &next);
    set_own(q, 5);
    hd_launch(q, hd_range(1), add_a, p);
    hd_launch(q, hd_range(1), add_b, p);
    hd_check(hd_wait(q));
    printf("%d\n", *p);
}
EOF
}

test_files_share_constants_under_any_compiler_and_linker() {
    write_files
    succeeds heddle-cc "${strict[@]}" -O2 -fPIC -fdata-sections --target-cuda -c a.c b.c main.c
    link_plainly gcc a.o b.o main.o -Wl,--gc-sections && scales ./a.out
    link_plainly gcc "${strict[@]}" -std=c11 -I"$BUILD/include" main.c a.o b.o && scales ./a.out
    link_plainly g++ "${strict[@]}" -std=c++11 -I"$BUILD/include" -x c++ main.c -x none a.o b.o && scales ./a.out
    succeeds heddle-cc -shared a.o b.o -o libkernels.so
    link_plainly gcc main.o -L. -lkernels -Wl,-rpath,"$PWD" && scales ./a.out
    succeeds heddle-cc -O2 -flto -fuse-ld=lld a.c b.c main.c && scales ./a.out
    succeeds heddle-cc -fsanitize=address a.c b.c main.c && ASAN_OPTIONS=detect_leaks=0 scales ./a.out
}

test_the_value_must_have_the_constants_type() {
    local compiler call
    for compiler in "gcc -std=c11" "$CLANG -std=c11" "g++ -x c++"; do
        with_heddle set.c <<'EOF'
HD_CONSTANT float one, four[4];
extern const float fixed;
float three[3], other[4], *pointer;
double wide;
hd_status set(hd_queue *q) { return CALL; }
EOF
        for call in '&one, pointer++' '&one, &fixed' '&four, &other' 'four, other' 'four, pointer' 'four + 1, &fixed'; do
            # shellcheck disable=SC2086
            succeeds $compiler "${strict[@]}" -I"$BUILD/include" -DCALL="hd_constant_set(q, $call)" -fsyntax-only set.c
        done
        for call in '&one, &wide' '&one, 1.0f' '&four, &three' 'four, three' '&fixed, &one' 'one, &one'; do
            # shellcheck disable=SC2086
            refuses $compiler -I"$BUILD/include" -DCALL="hd_constant_set(q, $call)" -fsyntax-only set.c
        done
    done
    refuses gcc -I"$BUILD/include" -DCALL="hd_constant_set(q, &one, &wide)" -fsyntax-only set.c
    says "needs a pointer to a value of the same type"
}

# rejected CODE MESSAGE_PART...
rejected() {
    with_heddle bad.c <<<"$1"
    refuses heddle-cc -c bad.c
    says "${@:2}"
}

test_a_kernel_cannot_write_a_constant() {
    local complaint="error: kernel 'k' writes to 'c', which is HD_CONSTANT"
    rejected $'HD_CONSTANT int c;\nHD_KERNEL void k(void) { c = 1; }' "bad.c:3:28: $complaint"
    rejected $'static HD_CONSTANT int c[9];\nstatic void put(int *p) { *p = 1; }\nHD_KERNEL void k(int i) { put(c + i); }' \
        "bad.c:3:30: $complaint" "bad.c:4:27: note: 'put' is called here"
    rejected 'HD_CONSTANT int c[9]; __attribute__((noinline)) static void put(int *p, int i) { p[i] = i; }
HD_KERNEL void k(int *p, int i) { put(p, i), put(c, i); }' "$complaint"
    rejected 'extern HD_CONSTANT struct s { int a[99]; } c; HD_KERNEL void k(struct s *p) { c = *p; }' "$complaint"
    rejected 'HD_KERNEL void k(void) { static HD_CONSTANT _Atomic int c; c++; }' "$complaint"
    rejected 'HD_CONSTANT int c; HD_KERNEL void k(void) { hd_atomic_add(&c, 1); }' "$complaint"
    rejected 'HD_CONSTANT int c[9]; HD_KERNEL void k(int *p, int i) { *(i > 5 ? c + i : p) = 0; }' "$complaint"
}

test_a_constant_has_one_size() {
    rejected 'extern HD_CONSTANT int c[]; HD_KERNEL void k(int *p) { *p = c[*p]; }' \
        "bad.c:2: error: kernel 'k' reads HD_CONSTANT 'c', which has no size here"
    rejected 'HD_CONSTANT _Alignas(512) int c; HD_KERNEL void k(int *p) { *p = c; }' "the limit is 256"
    rejected 'HD_CONSTANT _Thread_local int c; HD_KERNEL void k(int *p) { *p = c; }' "'c', which is thread-local"
    rejected 'HD_CONSTANT _Thread_local int c;' "HD_CONSTANT 'c' is thread-local"
    rejected $'#ifdef HD_DEVICE_PASS\nHD_CONSTANT int c[2];\n#else\nHD_CONSTANT int c[1];\n#endif
HD_KERNEL void k(int *p) { *p = c[*p]; }' "HD_CONSTANT 'c' has 4 bytes, but 8 for cpu"
    rejected $'HD_KERNEL void k(int *p) {\n#ifdef HD_DEVICE_PASS\nstatic HD_CONSTANT int c; *p = c;\n#endif\n}' \
        "HD_CONSTANT 'c' is defined for kernels, but not for the host"

    write_files
    sed -i 's/#include "shared.h"/#define b b[2]\n&\n#undef b/' a.c
    succeeds heddle-cc a.c b.c main.c
    refuses ./a.out
    says "HD_CONSTANT 'both' has" "bytes in one file" "declare it in one header"
}

test_plugins_with_constants_come_and_go() {
    with_heddle plugin.c <<'EOF'
static HD_CONSTANT int factor = FACTOR, seeds[1000];
HD_KERNEL static void fill(int *values) { values[hd_global_id(0)] = factor * (seeds[0] + seeds[999]); }
hd_status plugin_run(hd_queue *queue, int *values, size_t count, int seed) {
    hd_constant_set(queue, &seeds[seed % 4 / 2 * 999], &seed); // the other must be zero again
    return hd_launch(queue, hd_range(count), fill, values);
}
EOF
    for factor in 2 3; do succeeds heddle-cc -shared -fPIC -DFACTOR=$factor plugin.c -o $factor.so; done
    succeeds heddle-cc "$SOURCES/plugin_host.c"
    succeeds ./a.out ./2.so ./3.so
    says_only ok
}

test_reads_of_constants_keep_loops_wide() {
    with_heddle wide.c <<'EOF'
HD_CONSTANT struct { float gain; size_t pitch; const float *in; } p;
HD_KERNEL void k(float *out) {
    size_t i = hd_global_id(1) * p.pitch + hd_global_id(0);
    out[i] = p.gain * p.in[i];
}
EOF
    succeeds heddle-cc -O2 --target-cuda=sm_80 --save-temps -c wide.c
    output=$(cat wide.sm_80.ptx)
    says ld.global.nc ld.global.v4 st.global.v4
    lacks $'\tld.b' $'\tld.v'
    output=$(sed -n '/^define.*k_plain.v4/,/^}/p' wide.cpu.optimized.ll)
    says "fmul <16 x float>"
    output=$(cat wide.cpu.optimized.ll)
    says k_wide.v4
}

run_tests "$@"
