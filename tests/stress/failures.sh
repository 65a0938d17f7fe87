#!/usr/bin/env bash
# Each call of the stand-in driver in HEDDLE_DEVICE fails in turn.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

test_each_driver_call_may_fail() {
    # What the stand-in could not release is its own. Its count says whether Heddle asked it to.
    printf 'leak:%s\n' libcuda.so libamdhip64.so >leaks.txt
    export STAND_IN_LOG=1 LSAN_OPTIONS=suppressions=$PWD/leaks.txt:print_suppressions=0
    for ((call = 1; ; call++)); do
        STAND_IN_FAIL=any:999:$call succeeds timeout 60 "$PROGRAMS/stresses" once
        [[ $output == *failing* ]] || break
        says "ended with"
        lacks "never released"
    done
    says "ended with HD_OK"
    ((call > 100)) || fail "only $call calls were made"
}

run_tests "$@"
