#!/usr/bin/env bash
# Objects with kernels, in other people's builds.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
kernel=$SOURCES/scale.c main=$SOURCES/scale_main.c
PATH=$PATH:$(dirname "$CLANG") # for ld.lld

test_a_static_archive_with_plain_cc_and_any_linker() {
    succeeds heddle-cc -ffunction-sections -fdata-sections --target-cuda -c "$kernel"
    ar rcs libscale.a scale.o
    for linker in bfd lld; do
        link_plainly gcc -fuse-ld=$linker -Wl,--gc-sections -I"$BUILD/include" "$main" libscale.a
        scales ./a.out
    done
}

test_kernels_that_look_alike_stay_apart() {
    for value in 1 2; do
        with_heddle part$value.c <<EOF
HD_KERNEL static void same_name(int *p) { *p = *p * 10 + $value; }
void run$value(hd_queue *q, int *p) { hd_launch(q, hd_range(1), same_name, p); }
EOF
    done
    with_heddle both.c <<'EOF'
void run1(hd_queue *, int *), run2(hd_queue *, int *);
int main(void) {
    hd_queue *q;
    hd_check(hd_queue_create(&q, "cpu"));
    int *p = hd_alloc(q, HD_HOST, 4);
    *p = 0, run1(q, p), run2(q, p);
    return hd_wait(q) || *p != 12;
}
EOF
    for flags in "-ffunction-sections -fdata-sections -Wl,--icf=all" -flto -flto=thin; do
        # shellcheck disable=SC2086
        succeeds heddle-cc -O2 -fuse-ld=lld $flags part1.c part2.c both.c
        says_only ""
        succeeds ./a.out
    done
}

test_shared_libraries_and_partial_links() {
    succeeds heddle-cc -shared -fPIC "$kernel" -o libscale.so
    succeeds nm -D --defined-only libscale.so
    says_times 1 scale
    for flags in "-fPIE -pie" "-fno-PIE -no-pie"; do
        # shellcheck disable=SC2086
        succeeds heddle-cc $flags "$main" -L. -lscale -Wl,-rpath,"$PWD" && scales ./a.out
    done
    succeeds heddle-cc -r "$kernel" "$main" -o both.o
    link_plainly gcc both.o && scales ./a.out
}

test_distributions_flags_leave_kernels_working() {
    with_heddle hardened.c <<'EOF'
#include <math.h>
#include <string.h>
#ifdef _OPENMP
#include <omp.h>
#endif
inline float half(float x) { return x / 2; }
extern float half(float x);
HD_KERNEL void scale(float *values, float factor) {
    float copies[16] = {0};
    size_t i = hd_global_id(0);
    memcpy(copies + i % 16, values + i, i < 5000 ? sizeof *values : 0);
#pragma omp parallel for
    for (int k = 0; k < 16; k++) copies[k] = fmaf(copies[k], factor, 0);
    values[i] = fmaxf(half(sqrtf(4) * copies[i % 16]), 0) + (int)i - (int)i;
}
EOF
    local all=(
        "-O0"
        "-g -O2 -ffile-prefix-map=$PWD=. -fstack-protector-strong -fstack-clash-protection -Wformat -Werror=format-security
         -fcf-protection -Wdate-time -D_FORTIFY_SOURCE=2 -Wl,-z,relro,-z,now"
        "-O2 -flto=auto -ffat-lto-objects -fexceptions -g -grecord-gcc-switches -pipe -Wp,-U_FORTIFY_SOURCE,-D_FORTIFY_SOURCE=3
         -fasynchronous-unwind-tables -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer -fno-plt"
        "-Ofast -Wno-deprecated-ofast -march=native -funroll-loops -fopenmp"
        "-Oz -fno-builtin -fno-inline -ftrapv -fstack-protector-all -ftrivial-auto-var-init=pattern -fzero-call-used-regs=all"
        "-O1 -frounding-math -ftrapping-math -fshort-wchar -fshort-enums -fvisibility=hidden -gsplit-dwarf -g -pg"
        "-Og -fsanitize=address,undefined -fprofile-instr-generate -fcoverage-mapping"
    )
    for flags in "${all[@]}"; do
        # shellcheck disable=SC2086
        succeeds heddle-cc -Wall $flags --target-cuda=sm_50,sm_90 hardened.c "$main"
        says_only ""
        scales ./a.out
    done
}

test_the_header_is_clean_everywhere() {
    succeeds heddle-cc -c "$kernel"
    { cat "$main" && echo 'HD_KERNEL void none(void); hd_status f(hd_queue *q) { return hd_launch(q, hd_range(1, 2, 3), none); }'; } >user.c
    for compiler in gcc "$CLANG" heddle-cc; do
        for standard in c11 c17 c2x c++11 c++20; do
            succeeds "$compiler" -x "${standard%%[0-9]*}" -std=$standard -Wall -Wextra -Wpedantic -Wshadow -Wundef -Werror \
                -O2 -I"$BUILD/include" -c user.c
        done
    done
    succeeds heddle-cc -std=c11 -Wall -Wextra -Wpedantic -Werror --target-cuda -c "$EXAMPLES/saxpy.c"
    link_plainly g++ -I"$BUILD/include" -x c++ "$main" -x none scale.o && scales ./a.out
}

test_a_program_needs_only_libc_and_heddle() {
    succeeds heddle-cc --target-cuda=sm_80 "$kernel" "$main"
    output=$(ldd a.out | awk '$1 !~ /vdso|ld-linux/ { print $1 }' | sort | xargs)
    says_only "libc.so.6 libheddle.so.0"
}

test_an_installed_tree_can_move() {
    succeeds cmake --install "$BUILD" --prefix first
    mv first second
    succeeds second/bin/heddle-cc --target-cuda "$kernel" "$main" && scales ./a.out
    succeeds ldd a.out
    says "$PWD/second/lib"
    succeeds second/bin/heddle devices
    succeeds second/bin/heddle trace ./a.out
    says hd_launch
}

# damage FILE OFFSET BYTES: overwrites the container from that offset on.
damage() {
    local start
    start=$(grep -obUa HEDDLEIM "$1" | cut -d: -f1)
    printf '%b' "$3" | dd of="$1" bs=1 seek=$((start + $2)) conv=notrunc status=none
}

test_a_damaged_or_newer_image_is_refused() {
    succeeds heddle-cc -D_GNU_SOURCE --target-cuda "$SOURCES/scenarios.c" -o whole
    cp whole index && damage index 50 '\xff'
    refuses ./index launch cpu
    says HD_ERROR_BAD_IMAGE "./index" damaged rebuild

    cp whole newer && damage newer 8 '\x09\0\0\0\xf6'
    refuses ./newer launch cpu
    says "newer Heddle (container version 9; this runtime reads up to 1)"

    use_stand_in stand_in
    cp whole payload && damage payload 900 '\xff\xff'
    succeeds ./payload launch cpu
    refuses ./payload launch cuda
    says HD_ERROR_BAD_IMAGE "kernel 'report_architecture' (sm_50 ptx)" damaged
}

run_tests "$@"
