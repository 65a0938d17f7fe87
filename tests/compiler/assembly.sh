#!/usr/bin/env bash
# Inline assembly and intrinsics of GPUs: what is refused, and which version of PTX the rest takes.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

# kernel_with GUARD BODY [DECLARATION]: the body stands on line 6.
kernel_with() {
    with_heddle k.c <<EOF
#include <heddle/intrinsics.h>
${3:-}
HD_KERNEL void k(int *p, float *f, double *d) {
#if $1
$2
#endif
}
EOF
}

# refused FLAG MESSAGE...
refused() {
    refuses heddle-cc "$1" -c k.c
    says "k.c:6:" "${@:2}"
    says_times 1 "error: "
    lacks "LLVM ERROR" "Cannot select" "please report"
    is_absent k.o
}

ptxas_path() { PATH=$PATH:/usr/local/cuda/bin command -v ptxas || skip "there is no ptxas" >&2; }

test_code_of_another_target_is_refused() {
    kernel_with 1 '__asm__("mov.u32 %0, 1;" : "=r"(*p));'
    refused -O0 "uses PTX" "#ifdef HD_ARCH_NVIDIA_GPU"
    kernel_with '!HD_ARCH_CPU' '*f = hd_nvidia_exp2(*f);'
    refused --target-spirv "#ifdef HD_ARCH_NVIDIA_GPU"
    refused --target-hip=gfx90a "#ifdef HD_ARCH_NVIDIA_GPU"
    kernel_with HD_ARCH_NVIDIA_GPU '*f = hd_amd_exp2(*f);'
    refused --target-cuda "#ifdef HD_ARCH_AMD_GPU"
    kernel_with '!HD_ARCH_CPU' '__asm__("add %1, %0" : "+r"(*p) : "r"(p[1]));'
    for flag in --target-cuda --target-hip=gfx90a --target-spirv; do refused $flag "host processor's assembly"; done
}

test_what_an_architecture_lacks_is_refused_without_ptxas() {
    export HEDDLE_PTXAS=OFF
    kernel_with HD_ARCH_NVIDIA_GPU '__asm__("{ .reg .pred q; /* ; */ again: @!q redux.sync.add.s32 %0, %0, -1; }" : "+r"(*p));'
    refused --target-cuda=sm_75,sm_80 "'redux.sync.add.s32', which sm_75 does not have" "HD_ARCH_NVIDIA_GPU >= 80"
    kernel_with HD_ARCH_NVIDIA_GPU '__asm__ volatile("wgmma.fence.sync.aligned;");'
    refused --target-cuda=sm_90 sm_90a
    kernel_with HD_ARCH_NVIDIA_GPU '*f = hd_nvidia_exp2(*f); *p = hd_nvidia_warp_sum(*p, ~0u); *f = hd_nvidia_log2(*f);'
    refused --target-cuda=sm_75 "k.c:6:31:" "'llvm.nvvm.redux.sync.add', which sm_75 does not have"
    kernel_with HD_ARCH_AMD_GPU '*p = dot(*p, p[1], 0, 0);' 'int dot(int, int, int, _Bool) __asm__("llvm.amdgcn.sdot4");'
    refused --target-hip=gfx900,gfx90a "which gfx900 does not have"
}

test_an_assemblers_reason_is_told_at_the_users_line() {
    kernel_with HD_ARCH_AMD_GPU '__asm__("v_nothing %0" : "+v"(*p));'
    refused --target-hip=gfx90a "(invalid instruction)"
    HEDDLE_PTXAS=$(ptxas_path)
    export HEDDLE_PTXAS
    kernel_with HD_ARCH_NVIDIA_GPU '__asm__ volatile(".reg .b32 t;"); __asm__ volatile("mov.b32 t, 1;"); nothing(p);' \
        $'#if HD_ARCH_NVIDIA_GPU\nstatic void nothing(int *p) { __asm__("nothing.b32 %0;" : "+r"(*p)); }\n#endif\n#line 4'
    for architecture in sm_50 sm_90; do refused --target-cuda=$architecture "k.c:4:31: error" "'nothing'" "k.c:6:70: note"; done
}

test_wrong_operands() {
    kernel_with HD_ARCH_NVIDIA_GPU '__asm__("abs.f32 %0, %0;" : "+f"(*d));'
    refused --target-cuda '"f" an operand of 64 bits, where it takes 32'
    kernel_with HD_ARCH_NVIDIA_GPU '__asm__("ld.u32 %0, %1;" : "=r"(*p) : "m"(p[1]));'
    refused --target-cuda "use one of h, r, l, f, d"
    kernel_with HD_ARCH_NVIDIA_GPU '__asm__("add.u32 %0, %0, %1;" : "+r"(*p) : "n"(p[1]));'
    refused --target-cuda "not a constant"
}

test_wrong_declarations_of_intrinsics() {
    kernel_with HD_ARCH_NVIDIA_GPU '*f = own(1);' 'float own(int) __asm__("llvm.nvvm.prmt");'
    refused --target-cuda "declare it as 'i32 (i32, i32, i32)'"
    kernel_with 1 '*f = own(1);' 'float own(int) __asm__("llvm.nvvm.prmt");'
    refused --target-cuda "correct its declaration"
    kernel_with HD_ARCH_NVIDIA_GPU '*f = own(1);' 'float own(int) __asm__("llvm.nvvm.nothing");'
    refused --target-cuda "not an intrinsic"
    kernel_with HD_ARCH_AMD_GPU '*f = own(1);' 'float own(int) __asm__("llvm.amdgcn.rsq.f32");'
    refused --target-hip=gfx90a "correct its declaration"
    kernel_with HD_ARCH_AMD_GPU 'own(*p);' 'void own(int) __asm__("llvm.amdgcn.s.sleep");'
    refused --target-hip=gfx90a "where it takes a constant"
}

# Each row: an architecture, the version, and a statement.
versions=(
    'sm_50 6.0 __asm__("mov.u32 %0, %laneid;" : "=r"(*p));'
    'sm_50 6.2 __asm__ volatile("activemask.b32 %0;" : "=r"(*p));'
    'sm_70 6.2 int own(void) __asm__("llvm.nvvm.activemask"); *p = own();'
    'sm_75 7.0 __asm__("tanh.approx.f32 %0, %0;" : "+f"(*f));'
    'sm_80 7.4 __asm__("ld.L2::256B.f64 %0, [%1];" : "=d"(*d) : "l"(d + 1));'
    'sm_90 8.0 __asm__ volatile("{ .reg .pred q; elect.sync %0|q, -1; }" : "=r"(*p));'
)

test_ptx_has_the_lowest_version_that_serves() {
    local row architecture version statement
    for row in "${versions[@]}"; do
        read -r architecture version statement <<<"$row"
        kernel_with HD_ARCH_NVIDIA_GPU "$statement"
        HEDDLE_PTXAS=OFF succeeds heddle-cc "--target-cuda=$architecture" --save-temps -c k.c
        succeeds grep '^\.version' "k.$architecture.ptx"
        says_only ".version $version"
    done
}

test_ptxas_agrees_with_those_versions() {
    local row architecture version statement ptxas
    ptxas=$(ptxas_path)
    for row in "${versions[@]:1}"; do
        read -r architecture version statement <<<"$row"
        kernel_with HD_ARCH_NVIDIA_GPU "$statement"
        HEDDLE_PTXAS=OFF succeeds heddle-cc "--target-cuda=$architecture" --save-temps -c k.c
        succeeds "$ptxas" -arch=sm_90 "k.$architecture.ptx"
        sed -i 's/^\.version .*/.version 6.0/' "k.$architecture.ptx"
        output=$("$ptxas" -arch=sm_90 "k.$architecture.ptx" 2>&1) && fail "$statement needs no more than PTX 6.0"
        says "PTX ISA .version $version"
    done
}

test_cudas_constraints_with_forced_includes_and_dependencies() {
    echo 'static const int forced = 1;' >forced.h
    kernel_with HD_ARCH_NVIDIA_GPU '__asm__("add.f32 %0, %0, %1;" : "+f"(*f) : "f"((float)forced));' \
        'static inline unsigned ticks(void) { unsigned a, b; __asm__("rdtsc" : "=a"(a), "=d"(b)); return a + b; }'
    succeeds heddle-cc --target-cuda=sm_80 -include forced.h -MD --save-temps -c k.c
    says_only ""
    grep -q forced.h k.d || fail "k.d lacks the header"
    grep -q 'add.f32' k.sm_80.ptx || fail "the PTX lacks the instruction"
    succeeds heddle-cc --target-cuda=sm_80 -include forced.h -xc -c - -o piped.o <k.c
}

test_every_intrinsic_of_the_header_translates() {
    kernel_with HD_ARCH_AMD_GPU '*f = hd_amd_exp2(*f) + hd_amd_log2(f[1]) + hd_amd_rsqrt(f[2]);
*p = hd_amd_permute(*p, p[1], p[2]) + hd_amd_first_lane(p[hd_global_id(0)]);'
    succeeds heddle-cc --target-hip=gfx900,gfx942,gfx1100,gfx1201 -c k.c
    for compiler in gcc "$CLANG"; do
        succeeds "$compiler" -std=c11 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -xc "$BUILD/include/heddle/intrinsics.h"
    done
}

run_tests "$@"
