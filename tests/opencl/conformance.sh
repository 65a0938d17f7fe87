#!/usr/bin/env bash
# The conformance suite on PoCL, as it is and posing as other devices.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
export HEDDLE_DEVICE=opencl

test_with_usm() { "$PROGRAMS/conformance"; }

test_with_svm() { LAYER_HIDE=usm "$PROGRAMS/conformance"; }

# A GPU gets other shapes of group, which PoCL is asked not to compile for one by one.
test_as_a_gpu() { LAYER_INTEL_GPU=1 LAYER_HIDE=migration POCL_WORK_GROUP_SPECIALIZATION=0 "$PROGRAMS/conformance"; }

run_tests "$@"
