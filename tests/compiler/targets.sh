#!/usr/bin/env bash
# The target flags, and the code that each target gets.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
kernel=$SOURCES/scale.c

# built_for ARCHITECTURES [FLAG...]
built_for() {
    succeeds heddle-cc -c "$kernel" "${@:2}"
    output=$(strings scale.o | grep -x 'sm_[0-9]*[af]\?' | uniq | xargs) || true
    says_only "$1"
}

test_any_order_or_spelling_gives_the_same_object() {
    cp "$SOURCES/scenarios.c" .
    succeeds heddle-cc -D_GNU_SOURCE --target-cuda=sm_80,sm_90 -c scenarios.c -o expected.o
    for spelling in "--target-cuda=sm_90,sm_80" "--target-cuda=sm_90 --target-cuda=sm_80,sm_90," "--TARGET-CUDA=SM_90;Sm_80"; do
        # shellcheck disable=SC2086
        succeeds heddle-cc -D_GNU_SOURCE -c scenarios.c $spelling
        same_files scenarios.o expected.o
    done
    HEDDLE_TARGET_CUDA=$' sm_90; sm_80\r' succeeds heddle-cc -D_GNU_SOURCE -c scenarios.c
    same_files scenarios.o expected.o

    succeeds heddle-cc -D_GNU_SOURCE scenarios.c --target-cuda=sm_90,sm_80 -o at_once
    succeeds heddle-cc expected.o -o in_two_steps
    same_files at_once in_two_steps
}

test_the_variable_follows_cmakes_truth() {
    for off in "" 0 OFF no False n; do HEDDLE_TARGET_CUDA=$off built_for ""; done
    for on in 1 on YES True " y "; do HEDDLE_TARGET_CUDA=$on built_for sm_50; done
    built_for sm_50 --target-cuda
    HEDDLE_TARGET_CUDA=nonsense built_for sm_75 --target-cuda=sm_75
}

test_a_bad_architecture_gets_the_nearest() {
    for pair in sm80=sm_80 8.0=sm_80 8=sm_80 compute_86=sm_86 9.0a=sm_90a sm_91=sm_90 sm_35=sm_50 12.0=sm_120 sm_80a=sm_80; do
        refuses heddle-cc "--target-cuda=sm_75,${pair%=*}" -c "$kernel"
        says "unknown architecture '${pair%=*}'" "did you mean '${pair#*=}'"
    done
    HEDDLE_TARGET_CUDA=sm80 refuses heddle-cc -c "$kernel"
    says "in HEDDLE_TARGET_CUDA" sm_80
    for empty in "" ","; do
        refuses heddle-cc --target-cuda=$empty -c "$kernel"
        says "names no architecture"
    done
    refuses heddle-cc --target-cuda sm_80 -c "$kernel"
    says "with '='"
    refuses heddle-cc --target-cdua -c "$kernel"
    says "unknown flag '--target-cdua'" --target-cuda
    is_absent scale.o
}

test_each_pass_has_its_macros() {
    with_heddle macros.c <<'EOF'
#define TEXT(...) #__VA_ARGS__
#define SHOW(...) TEXT(__VA_ARGS__)
#pragma message SHOW([__HEDDLE__ HD_HAS_TARGET_CUDA HD_DEVICE_PASS HD_ARCH_CPU HD_ARCH_NVIDIA_GPU __SSE2__])
HD_KERNEL void k(void) {}
EOF
    succeeds heddle-cc --target-cuda=sm_90a,sm_120 -c macros.c
    says "[1 1 HD_DEVICE_PASS HD_ARCH_CPU HD_ARCH_NVIDIA_GPU 1]" "[1 1 1 1 HD_ARCH_NVIDIA_GPU 1]" \
        "[1 1 1 HD_ARCH_CPU 90 1]" "[1 1 1 HD_ARCH_CPU 120 1]"
    succeeds heddle-cc -c macros.c
    says "[1 HD_HAS_TARGET_CUDA 1 1 HD_ARCH_NVIDIA_GPU 1]"
}

all_architectures() { heddle-cc --help | sed 1,/Known/d | grep -o 'sm_[0-9af]*'; }

test_every_architecture_builds_with_no_toolkit() {
    HEDDLE_PTXAS=off succeeds heddle-cc --save-temps "--target-cuda=$(all_architectures)" -c "$kernel"
    for architecture in $(all_architectures); do
        grep -qx ".target $architecture" "scale.$architecture.ptx" || fail "no PTX for $architecture"
        is_absent "scale.$architecture.cubin"
    done
    output=$(grep -h '^.version' scale.sm_{50,80,90,90a,121}.ptx | xargs)
    says_only ".version 6.0 .version 7.0 .version 7.8 .version 8.0 .version 8.8"
}

test_ptxas_takes_the_code_for_every_architecture() {
    command -v ptxas >/dev/null || skip "there is no ptxas"
    known=$(ptxas --help)
    succeeds heddle-cc --save-temps "--target-cuda=$(all_architectures)" -c "$kernel"
    for architecture in $(all_architectures); do
        [[ $known != *"'$architecture'"* ]] || exists "scale.$architecture.cubin"
    done
    for ptx in "$PROGRAMS"/conformance.objects/*.sm_50.ptx; do succeeds ptxas -arch=sm_80 "$ptx" -o out.cubin; done
    exists out.cubin
}

# The stand-in driver runs no PTX, so without a GPU only its text shows these.
test_faults_of_llvms_generator_stay_out_of_the_ptx() {
    with_heddle faults.c <<'END'
typedef int long_vector __attribute__((vector_size(128)));
typedef int int3 __attribute__((ext_vector_type(3)));
static const struct { int3 place; int after; } table[] = {{{1, 2, 3}, 4}, {{5, 6, 7}, 8}};
HD_KERNEL void look_up(int *out, int i) { *out = table[i].after; }
HD_KERNEL void swap(long_vector *a, long_vector *b) { long_vector held = *a; *a = *b; *b = held; }
HD_KERNEL void shift(unsigned long *x, unsigned long count) { *x = count < 64 ? *x << count : 0; }
HD_KERNEL void to_bit(int *out, float x) { *out = (unsigned _BitInt(1))x; }
END
    succeeds heddle-cc -O2 --target-cuda=sm_80 -c faults.c
    succeeds heddle inspect --extract . faults.o
    succeeds cat faults.sm_80.ptx
    says "3, 0, 0, 0, 0, 0, 0, 0, 4, " cvt.rzi.s32.f32
    lacks ld.global.b8
    succeeds sed -n '/entry shift_plain/,/^}/p' faults.sm_80.ptx
    grep -qE 'setp\.(lt|gt)\.u64.*, 6[34];' <<<"$output" || fail "the count is not tested:"$'\n'"$output"
}

test_a_short_loops_turns_load_together() {
    with_heddle rows.c <<'END'
HD_KERNEL void add_row(float *out, const float *in, int count) {
    float sum = 0;
    for (int k = 0; k < count; k++) sum += in[hd_global_id(0) * count + k];
    out[hd_global_id(0)] = sum;
}
END
    succeeds heddle-cc -O2 --target-cuda=sm_80 -c rows.c
    succeeds heddle inspect --extract . rows.o
    output=$(sed -n '/entry add_row_plain/,/^}/p' rows.sm_80.ptx | awk '/ld.global/ { loads++ } /^\$L|bra/ && loads { print loads; loads = 0 }' | sort -n | xargs)
    says_only "1 2 4 8"
}

test_a_ptxas_that_cannot_help() {
    printf '#!/bin/sh\necho "ptxas fatal : Value sm_90 is not defined for option gpu-name" >&2\nexit 255\n' >old
    printf '#!/bin/sh\necho "ptxas error : Entry function uses too much local data" >&2\nexit 255\n' >refusing
    chmod +x old refusing
    HEDDLE_PTXAS=$PWD/old built_for sm_90 --target-cuda=sm_90
    HEDDLE_PTXAS=$PWD/refusing refuses heddle-cc --target-cuda=sm_90 -c "$kernel"
    says "too much local data" HEDDLE_PTXAS=OFF
    is_absent scale.o
    HEDDLE_PTXAS=/missing refuses heddle-cc --target-cuda -c "$kernel"
    says "HEDDLE_PTXAS is '/missing'"
}

streams() {
    with_heddle streams.c <<'EOF'
#include <math.h>
HD_KERNEL void bytes(const char *a, char *c) { c[hd_global_id(0)] = a[hd_global_id(0)]; }
HD_KERNEL void rows(const float *a, float *c, int w) { int i = hd_global_id(1) * w + hd_global_id(0); c[i] = sqrtf(a[i]); }
HD_KERNEL void guarded(const float *a, float *c, size_t n) { size_t i = hd_global_id(0); if (i < n) c[i] += a[i]; }
EOF
    succeeds heddle-cc "$@" -c streams.c
}

# Of the header, the grid's extents and one origin are left; and a size, for the kernel that asks for it.
test_nvidia_takes_only_what_it_reads_of_the_launch_block() {
    with_heddle short.c <<'C'
HD_KERNEL void clear(int *x) { x[hd_global_id(0)] = 0; }
HD_KERNEL void count(int *x) { x[hd_global_id(0)] = (int)hd_global_size(1); }
C
    succeeds heddle-cc --target-cuda=sm_80 --save-temps -c short.c
    succeeds cat short.sm_80.ptx
    says "clear_plain_param_0[32]" "count_plain_param_0[40]"
}

test_gpu_threads_move_whole_vectors() {
    streams --target-cuda --save-temps
    for name in bytes rows guarded; do
        output=$(sed -n "/entry ${name}_wide/,/^}/p" streams.sm_50.ptx)
        says ld.global.v4.b32 st.global.v4.b32
        lacks .local
    done
}

test_loops_and_branches_run_in_lockstep() {
    with_heddle flow.c <<'C'
HD_KERNEL void product(float *c, const float *a, const float *b, int n) {
    int x = hd_global_id(0), y = hd_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}
HD_KERNEL void own_rows(int *sums, const int *a, size_t n) {
    int sum = 0;
    for (size_t k = 0; k < n; k++) sum += a[hd_global_id(0) * n + k];
    sums[hd_global_id(0)] = sum;
}
HD_KERNEL void where_odd(char *to, const char *from) {
    if (from[hd_global_id(0)] & 1) to[hd_global_id(0)] = 1;
}
C
    succeeds heddle-cc --target-cuda --kernel-report -c flow.c
    says "product for x86-64-v3: vectorised in packs of 16" "where_odd for sm_50 (wide): 16 items per thread"
    lacks "own_rows for x86-64-v3: vectorised in packs"
    succeeds objdump --disassemble=product_plain.v4 flow.o
    grep -q 'vfmadd...ps.*zmm' <<<"$output" || fail "the product's loop is not in vectors"
}

test_cpu_loops_are_vectorised_for_each_level_whatever_the_flags() {
    for flags in -O0 "-Os -march=x86-64-v4"; do
        # shellcheck disable=SC2086
        streams $flags
        succeeds objdump --disassemble=rows_plain.v2 streams.o
        says $'\tsqrtps'
        lacks ymm zmm $'\tv'
        succeeds objdump --disassemble=rows_plain.v3 streams.o
        says "vsqrtps" ymm
        lacks zmm
        succeeds objdump --disassemble=rows_plain.v4 streams.o
        says "vsqrtps" zmm
        succeeds objdump --disassemble=bytes_wide.v3 streams.o
        says vmovnt sfence
    done
}

run_tests "$@"
