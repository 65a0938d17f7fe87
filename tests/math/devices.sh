#!/usr/bin/env bash
# The math library is accurate on the CPU, and gives the same bits on every other device.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
export BUILD HEDDLE_DEVICE=cpu
check=$PROGRAMS/math/check_math
same_bits=$TESTS/math/same_bits.sh

test_errors_are_within_bounds() { "$check" accuracy; }

test_complex_errors_are_within_bounds() { "$check" complex; }

# The sweep asks MPFR about few of its samples, and must still find their worst.
test_a_thin_sweep_finds_what_mpfr_does() {
    local stride=8191
    "$check" sweep $stride | tee swept
    "$check" accuracy $(((1 << 24) / stride)) >measured
    # shellcheck disable=SC2016
    succeeds awk 'FILENAME == "measured" { if ($2 == "double") worst[$1] = $5; next }
        /^\| `/ { split($0, cell, / *\| */); name = cell[2]; gsub(/`/, "", name); rows++; excess = cell[5] - worst[name]
                  if (excess < -0.0001 || excess > 0.0011 || cell[3] < 0.49) print name }
        END { print rows " rows" }' measured swept
    says_only "33 rows"
}

same_bits_at_level() {
    if ! HEDDLE_CPU_ARCH=$1 "$check" hashes 1 fabs &>said && grep -q "on this CPU use" said; then
        skip "this processor lacks $1"
    fi
    "$same_bits" 10000 HEDDLE_CPU_ARCH="$1"
}

test_same_bits_on_x86_64_v2() { same_bits_at_level x86-64-v2; }
test_same_bits_on_x86_64_v3() { same_bits_at_level x86-64-v3; }
test_same_bits_on_x86_64_v4() { same_bits_at_level x86-64-v4; }

test_same_bits_in_streaming_loops() { "$same_bits" 10000 LD_LIBRARY_PATH="$PROGRAMS/small_cache"; }

test_same_bits_on_pocl() {
    use_opencl pocl
    "$same_bits" 10000 HEDDLE_DEVICE=opencl POCL_WORK_GROUP_SPECIALIZATION=0
}

test_same_bits_on_an_emulated_amd_gpu() {
    "$same_bits" 10000 HEDDLE_DEVICE=hip LD_LIBRARY_PATH="$PROGRAMS/hip_stand_in"
}

test_other_bits_are_noticed() {
    refuses "$same_bits" 100 TEST_SEED=$((${TEST_SEED:-1} + 1))
    says "these differ from the CPU's" "on the CPU, but"
}

test_bad_words_are_refused() {
    refuses "$check" sweep sine
    says "no function 'sine'" sinpi
    refuses "$check" sweep 0
    says usage
    refuses "$check" sweep cexp
    says "only real functions"
    refuses "$check" complex exp
    says "only complex functions"
}

run_tests "$@"
