#!/usr/bin/env bash
# The AMD target's code objects, for the architectures that the emulator cannot run too.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
PATH=$(dirname "$CLANG"):$PATH

# check_object TARGET FILE
check_object() {
    local target=$1 file=${2:?there is no object for $1} version=5 wavefront=32 kernels
    [[ $target != *generic ]] || version=6
    [[ $target != gfx9* ]] || wavefront=64

    succeeds llvm-readelf --file-header "$file"
    says "DYN (Shared object file)" "AMDGPU - HSA"
    grep -qE "ABI Version: +$((version - 2))$" <<<"$output" || fail "$file is not of version $version"
    grep -qE "Flags: +0x[0-9A-Fa-f]+, $target(,|$)" <<<"$output" || fail "$file is not for $target:"$'\n'"$output"

    succeeds llvm-readelf --notes "$file"
    says "amdgcn-amd-amdhsa--$target"
    lacks hidden_{hostcall_buffer,printf_buffer,heap_v1,default_queue,completion_action,multigrid_sync_arg}
    kernels=$(grep -c '\.symbol:' <<<"$output")
    says_times "$kernels" ".wavefront_size: $wavefront"
    says_times "$kernels" ".uses_dynamic_stack: false"

    succeeds llvm-nm --dynamic --undefined-only "$file"
    says_only ""
}

# links_for SOURCE TARGET...: the sanitizer changes only the CPU's code, which is then far quicker to build.
links_for() {
    local list=${*:2} target
    succeeds heddle-cc -O2 -fsanitize=address -D_GNU_SOURCE -ffp-contract=off -I"$TESTS/../src" --target-hip="${list// /,}" -c "$1" -o kernels.o
    succeeds heddle inspect --extract images kernels.o
    for target in "${@:2}"; do check_object "$target" images/*".$target.hsaco"; done
    rm -r images
}

test_conformance_links_for_other_architectures() {
    local file count=0 pairs=("gfx90a gfx1201" "gfx1100 gfx10-3-generic")
    for file in "$TESTS"/conformance/*.c; do
        grep -q 'HD_KERNEL\|SAME_AS_HOST' "$file" || continue
        # shellcheck disable=SC2086
        links_for "$file" ${pairs[count % 2]}
        ((++count))
    done
    ((count >= 7)) || fail "only $count files have kernels"
}

# code_for TARGET SOURCE [FLAG...]: leaves the code object in code.hsaco.
code_for() {
    succeeds heddle-cc -O2 --target-hip="$1" "${@:3}" -c "$2" -o kernels.o
    succeeds heddle inspect --extract images kernels.o
    mv images/*.hsaco code.hsaco
}

test_modes_reach_the_object() {
    for target in gfx90a:xnack+ gfx90a:sramecc-:xnack- gfx9-4-generic:sramecc+; do
        code_for $target "$SOURCES/scale.c"
        succeeds llvm-readelf --file-header --notes code.hsaco
        says "amdgcn-amd-amdhsa--$target"
        output=$(grep Flags: <<<"$output")
        IFS=: read -ra parts <<<"$target"
        says "${parts[@]}"
    done
}

# On these GPUs the instruction does nothing to HD_SHARED or HD_HOST memory.
test_float_atomics_are_safe_on_host_memory() {
    with_heddle sum.c <<<'HD_KERNEL void sum(float *total) { __atomic_fetch_add(total, 1.5F, __ATOMIC_RELAXED); }'
    for target in gfx90a gfx1100; do
        code_for $target sum.c
        succeeds llvm-objdump --disassemble code.hsaco
        says atomic_cmpswap
        lacks atomic_add_f32
    done
}

llvm_accepts() { "$CLANG" --target=amdgcn-amd-amdhsa -nogpulib -mcpu="$1" -E -dM -x c /dev/null >macros 2>errors; }

test_the_table_of_architectures_agrees_with_llvm() {
    local name modes mode has is_accepted count=0
    while read -r name modes _; do
        llvm_accepts "$name" || fail "LLVM does not know $name"
        for mode in sramecc xnack; do
            has=0 is_accepted=0
            [[ $modes != *$mode* ]] || has=1
            ! llvm_accepts "$name:$mode+" || is_accepted=1
            ((has == is_accepted)) || fail "LLVM disagrees on $name:$mode"
        done
        ((++count))
    done < <("$PROGRAMS/list_amd_architectures")
    ((count > 30)) || fail "only $count architectures are listed"
}

# We leave out those before gfx9, which ROCm has dropped, and gfx125x.
test_the_table_lacks_none_of_llvms_architectures() {
    succeeds "$CLANG" --target=amdgcn-amd-amdhsa -print-supported-cpus
    says gfx942
    output=$(comm -23 <(grep -oE 'gfx(9|1)\S+' <<<"$output" | grep -v gfx125 | sort) \
        <("$PROGRAMS/list_amd_architectures" | cut -d' ' -f1 | sort))
    says_only ""
}

# Code for a generic architecture may use only what each of its members has.
test_generic_architectures_have_no_more_than_their_members() {
    local name generic count=0
    features_of() {
        "$CLANG" --target=amdgcn-amd-amdhsa -nogpulib -mcpu="$1" -x cl -S -emit-llvm -o - - <<<'void f(void) {}' |
            grep -o '"target-features"="[^"]*' | grep -o '+[^,]*' | sort -u
    }
    while read -r name _ generic; do
        [[ $generic != - ]] || continue
        [[ -n $(features_of "$generic") ]] || fail "clang names no features of $generic"
        output=$(comm -23 <(features_of "$generic") <(features_of "$name"))
        says_only ""
        ((++count))
    done < <("$PROGRAMS/list_amd_architectures")
    ((count > 25)) || fail "only $count architectures are covered"
}

test_every_architecture_links() {
    local targets
    mapfile -t targets < <("$PROGRAMS/list_amd_architectures" | cut -d' ' -f1)
    links_for "$SOURCES/scale.c" "${targets[@]}"
}

run_tests "$@"
