#!/usr/bin/env bash
# The code that math functions become.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

# write_maps EXPRESSION...: for each, a kernel in each precision. In an expression, F(f) is f or its float twin.
write_maps() {
    local expression number=0
    {
        echo '#include <complex.h>'
        echo '#include <math.h>'
        for expression in "$@"; do
            number=$((number + 1))
            for twin in "double name" "float name##f"; do
                echo "#define F(name) ${twin#* }"
                echo "HD_KERNEL void ${twin% *}_$number(const ${twin% *} *in, const ${twin% *} *other, ${twin% *} *out) {"
                echo "    ${twin% *} x = in[hd_global_id(0)], y = other[hd_global_id(0)], part, rest; int whole;"
                echo "    out[hd_global_id(0)] = ($expression);"
                echo "}"
                echo "#undef F"
            done
        done
    } | with_heddle maps.c
}

test_every_real_function_is_vectorised() {
    local name sums=()
    for name in "exp exp2 exp10 expm1 log log2 log10 log1p" "sin cos tan sinpi cospi asin acos atan" \
        "sinh cosh tanh asinh acosh atanh" "rsqrt cbrt erf erfc tgamma lgamma" "sqrt logb ilogb round lround lrint"; do
        sums+=("$(sed -E 's/\w+/F(&)(x) +/g' <<<"$name") 0")
    done
    write_maps "${sums[@]}" "$(sed -E 's/\w+/F(&)(x, y) +/g' <<<"pow atan2 hypot fmod remainder nextafter fdim ldexp") 0" \
        'F(sincos)(x, &part, &rest), part * rest + F(frexp)(x, &whole) * whole + F(modf)(y, &part) * part' \
        'F(remquo)(x, y, &whole) * whole + (x > y ? F(log)(x) : 0)'
    succeeds heddle-cc --kernel-report -c maps.c
    [[ $(grep -c "x86-64-v[34]: vectorised" <<<"$output") == 32 ]] || fail "not all 16 are vectorised twice:"$'\n'"$output"
}

test_a_stream_keeps_its_wide_accesses() {
    write_maps 'F(log1p)(x)'
    succeeds heddle-cc --target-cuda=sm_90 --save-temps -c maps.c
    for precision in float double; do
        output=$(sed -n "/entry ${precision}_1_wide/,/^}/p" maps.sm_90.ptx)
        says ld.global.v st.global.v
        succeeds objdump --disassemble=${precision}_1_wide.v4 maps.o
        says vmovnt
        ! grep -Eq "vfn?m(add|sub)...s[sd]" <<<"$output" || fail "some lanes are computed alone:"$'\n'"$output"
    done
}

test_nvidia_reads_long_doubles_from_constant_memory() {
    with_heddle line.c <<<'HD_KERNEL void line(double *x) { *x = *x * 0.1 + 0.5; }'
    succeeds heddle-cc --target-cuda=sm_90 --save-temps -c line.c
    output=$(<line.sm_90.ptx)
    says "hd_literals[8]" ld.const 0d3FE0000000000000
    lacks 0d3FB999999999999A
}

# Only the threads at a row's end take that loop, and its loads would cost all threads registers.
test_the_loop_at_a_rows_end_keeps_its_literals() {
    with_heddle line.c <<<'HD_KERNEL void line(double *x) { x[hd_global_id(0)] *= 0.1; }'
    succeeds heddle-cc --target-cuda=sm_90 --save-temps -c line.c
    output=$(sed -n "/entry line_wide/,/^}/p" line.sm_90.ptx)
    says ld.const 0d3FB999999999999A
}

run_tests "$@"
