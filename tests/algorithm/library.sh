#!/usr/bin/env bash
# The library of algorithms: who links it, what it is built for, and what its macros take.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
strict=(-Wall -Wextra -Wpedantic -Wshadow -Werror -I"$BUILD/include")

# Calls each algorithm on the best device, as often as its argument says.
write_program() {
    with_heddle main.c <<'C'
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    enum { COUNT = 9000 };
    hd_queue *q;
    hd_check(hd_queue_create(&q, NULL));
    int *a = (int *)hd_alloc(q, HD_SHARED, 3 * COUNT * sizeof *a), *b = a + COUNT, *c = b + COUNT;
    size_t kept = 0;
    for (int round = argc > 1 ? atoi(argv[1]) : 1; round > 0; round--) {
        hd_fill(q, a, -1, COUNT);
        hd_inclusive_scan(q, b, (const int *)a, COUNT);
        hd_sort(q, b, COUNT);
        hd_fill(q, a, 2, COUNT);
        hd_exclusive_scan(q, a, a, COUNT);
        hd_sort_by_key(q, a, b, COUNT);
        hd_compact(q, c, &kept, b, a, COUNT);
        hd_segmented_sum(q, b, c, kept, a, 2);
    }
    hd_check(hd_wait(q));
    printf("%s kept %zu, %d and %d\n", hd_queue_device_id(q), kept, b[0], b[1]);
}
C
}
result="kept 8999, -17997 and -17993"

test_only_a_program_that_calls_one_links_it() {
    succeeds heddle-cc "$SOURCES/scale.c" "$SOURCES/scale_main.c" && succeeds ldd a.out
    lacks libheddle_algorithm
    succeeds heddle-cc -c "$SOURCES/scale.c" "$SOURCES/scale_main.c"
    link_plainly gcc -Wl,--no-as-needed scale.o scale_main.o && succeeds ldd a.out
    lacks libheddle_algorithm
    write_program
    succeeds heddle-cc main.c && succeeds ldd a.out
    says libheddle_algorithm
}

test_any_compiler_calls_them() {
    write_program
    for compiler in "gcc -std=c11" "$CLANG -std=c23" "$CLANG -std=c11 -fuse-ld=lld" "g++ -std=c++11 -xc++"; do
        # shellcheck disable=SC2086
        link_plainly $compiler "${strict[@]}" main.c
        HEDDLE_DEVICE=cpu succeeds ./a.out
        says_only "cpu:0 $result"
    done
}

test_arrays_of_the_wrong_type_do_not_compile() {
    with_heddle call.c <<<'hd_status f(hd_queue *q, int *i, float *f, void *v, char **p) { return CALL; }'
    for compiler in gcc "g++ -xc++"; do
        # shellcheck disable=SC2086
        succeeds $compiler -I"$BUILD/include" -fsyntax-only -DCALL="hd_sort_by_key(q, f, p, 1)" call.c
        for call in "hd_sort(q, v, 1)" "hd_sort(q, p, 1)" "hd_sort_by_key(q, i, v, 1)" "hd_inclusive_scan(q, i, f, 1)" \
            "hd_fill(q, v, 0, 1)" "hd_compact(q, i, 0, f, i, 1)"; do
            # shellcheck disable=SC2086
            refuses $compiler -I"$BUILD/include" -fsyntax-only -DCALL="$call" call.c
        done
    done
}

test_an_installed_tree_has_it_and_can_move() {
    succeeds cmake --install "$BUILD" --prefix first
    mv first second
    write_program
    succeeds second/bin/heddle-cc main.c && succeeds ldd a.out
    says "$PWD/second/lib/libheddle_algorithm"
    HEDDLE_DEVICE=cpu succeeds ./a.out
    says_only "cpu:0 $result"
}

use_gpu() {
    [[ -e $PROGRAMS/stand_in/algorithms.so ]] || skip "the library is not built for sm_50"
    unset HEDDLE_DEVICE
    export LD_LIBRARY_PATH=$PROGRAMS/stand_in STAND_IN_KERNELS=$PROGRAMS/stand_in/algorithms.so STAND_IN_GPUS=52
}

test_a_programs_own_kernels_choose_the_device() {
    use_gpu
    write_program
    succeeds heddle-cc main.c && succeeds ./a.out
    says_only "cuda:0 $result"
    succeeds heddle-cc main.c "$SOURCES/scale.c" && succeeds ./a.out
    says "using cpu:0 instead of cuda:0" "cpu:0 $result"
}

test_warm_calls_load_and_allocate_nothing() {
    use_gpu
    write_program
    succeeds heddle-cc main.c
    STAND_IN_LOG=1 succeeds ./a.out 1
    local first=$output
    STAND_IN_LOG=1 succeeds ./a.out 3
    says "cuda:0 $result"
    for step in ": allocate" ": load"; do says_times "$(grep -c "$step" <<<"$first")" "$step"; done
}

# targets_of [CMAKE_OPTION...]: leaves the command that compiles one of the library's files in $output.
targets_of() {
    rm -rf tree
    succeeds cmake -S "$TESTS/.." -B tree -G Ninja "$@"
    output=$(ninja -C tree -t commands heddle_algorithm | grep 'algorithm/fill\.c')
}

test_targets_come_from_cmake_or_else_the_environment() {
    targets_of
    says "CUDA=sm_50,sm_80 " "HIP=gfx90a,gfx942,gfx11-generic,gfx12-generic " "SPIRV=ON "
    HEDDLE_TARGET_CUDA=sm_75 HEDDLE_TARGET_AMD=gfx908 targets_of "-DHEDDLE_TARGET_CUDA=sm_86;sm_90" -DHEDDLE_TARGET_SPIRV=OFF
    says "CUDA=sm_86,sm_90 " "HIP=OFF " "AMD=gfx908 " "SPIRV=OFF "
    refuses cmake -S "$TESTS/.." -B tree -DHEDDLE_TARGET_CUDA=sm80
    says HEDDLE_TARGET_CUDA "'sm80'" sm_80
}

test_it_has_the_images_that_were_chosen() {
    local chosen
    chosen=$(sed -n 's/^algorithm_targets:INTERNAL=//p' "$BUILD/CMakeCache.txt" | grep -oE '(sm_|gfx)[-0-9a-z]+') ||
        skip "the library is built for no GPU"
    succeeds heddle inspect "$BUILD/lib/libheddle_algorithm.so.0"
    # shellcheck disable=SC2086
    says $chosen x86-64-v2
}

run_tests "$@"
