#!/usr/bin/env bash
# The conformance suite on PoCL, as it is and posing as other devices.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
export HEDDLE_DEVICE=opencl

test_as_it_is() { "$PROGRAMS/conformance"; }

# A GPU gets many shapes of group, which PoCL is asked not to compile for one by one.
as_a_gpu() { LAYER_INTEL_GPU=1 POCL_WORK_GROUP_SPECIALIZATION=0 "$PROGRAMS/conformance"; }
test_as_a_gpu_with_usm() { LAYER_HIDE=migration as_a_gpu; }
test_as_a_gpu_with_svm() { LAYER_HIDE=usm as_a_gpu; }

run_tests "$@"
