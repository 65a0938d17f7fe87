#!/usr/bin/env bash
# Views under each compiler, what does not compile, and what --checked does to a build.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
strict=(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -I"$BUILD/include")

test_any_compiler_builds_host_code_with_views() {
    with_heddle main.c <<'C'
#include <stdio.h>
typedef HD_VIEW(double, 2) grid;
typedef HD_STRIDED_VIEW(const double, 2) any_grid;
static double corner(hd_const_view2_f64 view, int row) { return hd_at(view, row, hd_extent(view, 1) - 1); }
int main(int argc, char **argv) {
    hd_queue *q;
    double numbers[2][3] = {{1, 2, 3}, {4, 5, 6}};
    grid plain, turned, mirror;
    any_grid seen;
    hd_view1_f64 row;
    hd_check(hd_queue_create(&q, NULL));
    hd_check(hd_view_wrap(&plain, q, argv[0], &numbers[0][0], 2, 3u));
    hd_check(hd_view_create(&turned, q, HD_DEVICE, "turned", 3, 2));
    hd_check(hd_view_mirror(&mirror, q, turned));
    hd_check(hd_view_permute(&seen, plain, 1, 0));
    hd_check(hd_view_slice(&row, mirror, hd_only(2), hd_span(0, 2)));
    hd_view_copy(q, turned, seen);
    hd_view_copy(q, mirror, turned);
    hd_check(hd_wait(q));
    hd_shape range = hd_interior_of(mirror, 0);
    (void)range;
    printf("%g %g %td\n", corner(hd_view_cast(hd_const_view2_f64, mirror), argc), hd_at(row, 0), hd_stride(seen, 1));
    hd_view_destroy(q, &turned);
    hd_view_destroy(q, &mirror);
}
C
    ulimit -c 0
    for compiler in "gcc -std=c11" "$CLANG -std=c11" "$CLANG -std=c23 -O2" "g++ -std=c++11 -xc++" "$CLANG -std=c++20 -xc++"; do
        for checks in "" -DHD_CHECKED; do
            # shellcheck disable=SC2086
            link_plainly $compiler $checks "${strict[@]}" main.c
            succeeds ./a.out
            says_only "5 3 3"
        done
        output=$(./a.out past the end 2>&1) && fail "$compiler missed the fault"
        says "main.c:5: hd_at failed on the host: the index (4, 1) is out of bounds of the view 'turned'" " main"
    done
}

# does_not_compile STATEMENT TEXT
does_not_compile() {
    with_heddle use.c <<C
typedef HD_STRIDED_VIEW(float, 2) strided;
void f(hd_queue *q, hd_view2_f32 v, hd_const_view2_f32 c, hd_view2_f64 d, hd_view1_f32 line, strided s) { $1; }
C
    for compiler in "$CLANG" gcc "g++ -xc++"; do
        # shellcheck disable=SC2086
        refuses $compiler -I"$BUILD/include" -fsyntax-only use.c
        says "$2"
    done
}

test_a_wrong_number_of_indices_does_not_compile() {
    for indices in 1 "1, 2, 3" "1, 2, 3, 4, 5, 6, 7, 8"; do
        does_not_compile "hd_at(v, $indices) = 0" "hd_at needs one index for each"
        does_not_compile "hd_view_create(&v, q, HD_HOST, 0, $indices)" "one argument for each"
    done
    does_not_compile "hd_view_slice(&line, v, hd_all())" "one argument for each"
    does_not_compile "hd_at(v, 1, 0.5) = 0" "invalid operands"
    does_not_compile "typedef HD_VIEW(int, 7) seven" "from 1 to 6 dimensions"
}

test_types_and_const_are_kept() {
    does_not_compile "hd_at(c, 0, 0) = 1" read-only
    does_not_compile "hd_view_copy(q, c, v)" "may not be const"
    does_not_compile "hd_view_copy(q, v, d)" "need one type"
    does_not_compile "hd_view_copy(q, v, line)" "one rank"
    does_not_compile "hd_view_slice(&v, c, hd_all(), hd_all())" "a const must stay"
    does_not_compile "v = hd_view_cast(hd_view2_f32, c)" "a const must stay"
    does_not_compile "v = hd_view_cast(hd_view2_f32, s)" "makes a strided view plain"
    does_not_compile "v = hd_view_cast(hd_view2_f32, line)" "one rank"
}

write_two_files() {
    with_heddle helper.c <<<'HD_FUNCTION void put(hd_view1_i32 v, size_t i) { hd_at(v, i) = 1; }'
    with_heddle main.c <<'C'
void put(hd_view1_i32 v, size_t i);
HD_KERNEL void k(hd_view1_i32 v) { put(v, hd_global_id(0)); }
int main(void) {
    hd_queue *q;
    hd_view1_i32 whole, part;
    hd_check(hd_queue_create(&q, NULL));
    hd_check(hd_view_create(&whole, q, HD_DEVICE, "marks", 9));
    hd_check(hd_view_slice(&part, whole, hd_span(0, 8)));
    hd_launch(q, hd_range_of(whole), k, part);
    hd_view_destroy(q, &whole);
    hd_check(hd_wait(q));
}
C
}

test_the_file_of_an_access_decides_whether_it_is_checked() {
    write_two_files
    local targets=(--target-cuda --target-hip=gfx1100 --target-spirv)
    succeeds heddle-cc "${targets[@]}" --checked -c helper.c
    succeeds heddle-cc "${targets[@]}" main.c helper.o
    refuses ./a.out
    says "helper.c:2: hd_at failed in kernel 'k' on cpu:0, at item 8"
    succeeds heddle-cc -c helper.c
    succeeds heddle-cc --checked main.c helper.o
    succeeds ./a.out
    says_only ""
}

test_checks_work_in_builds_for_debuggers_and_sanitizers() {
    write_two_files
    for flags in "-O0 -g" "-O1 -g -fsanitize=address,undefined" "-O3 -ffast-math"; do
        # shellcheck disable=SC2086
        succeeds heddle-cc --checked $flags main.c helper.c
        ASAN_OPTIONS=detect_leaks=0 refuses ./a.out
        says "the index (8) is out of bounds of the view 'marks' with extents (8)"
    done
}

test_a_checked_launch_of_a_plain_function_does_not_compile() {
    with_heddle k.c <<<'HD_KERNEL void k(void) {} void f(int n) {} void g(hd_queue *q) { hd_launch(q, hd_range(1), f, 1); }'
    refuses heddle-cc --checked -c k.c
    says "'f' is launched, but is not a kernel"
}

run_tests "$@"
