#!/usr/bin/env bash
# The SPIR-V target's output.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

test_the_conformance_suite_is_valid_and_plain() {
    succeeds heddle inspect --extract images "$PROGRAMS/conformance"
    local modules=(images/*.spv)
    ((${#modules[@]} > 10)) || fail "too few modules: ${modules[*]}"
    for module in "${modules[@]}"; do
        succeeds spirv-val --target-env spv1.2 "$module"
        succeeds spirv-dis "$module"
        lacks OpExtension OpIAddCarry OpISubBorrow MulExtended " mad "
        ! grep -P 'OpTypeInt (?!(8|16|32|64) )' <<<"$output" || fail "$module has an odd width"
    done
}

# LLVM's back end keeps state from one module to the next, by address.
test_objects_with_several_images_are_reproducible() {
    for name in first second third; do
        succeeds heddle-cc -D_GNU_SOURCE --target-spirv -c "$TESTS/conformance/arguments.c" -o $name.o
        same_files first.o $name.o
    done
}

test_a_constant_that_opencl_cannot_align_is_refused() {
    with_heddle far.c <<<'_Alignas(512) const int table[] = {1, 5, 2}; HD_KERNEL void k(int *p) { *p = table[*p]; }'
    refuses heddle-cc --target-spirv -c far.c
    says "'table'" 256
    is_absent far.o
}

run_tests "$@"
