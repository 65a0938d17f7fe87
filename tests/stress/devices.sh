#!/usr/bin/env bash
# Many threads, launches and allocations on the device in HEDDLE_DEVICE. SHARE=N does one N-th of the work.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
share=${SHARE:-${USUAL_SHARE:-1}}

test_64_threads_on_shared_and_separate_queues() {
    TSAN_OPTIONS="${TSAN_OPTIONS:-} hard_rss_limit_mb=4096" succeeds timeout 600 "$PROGRAMS/stresses" threads $((2 + 200 / share))
    says_only "64 threads agree"
}

# stays_flat WORK COUNT: one byte lost for each would show at the full count, and malloc's least block at any.
stays_flat() {
    succeeds timeout 600 prlimit --data=$((8 << 30)) "$PROGRAMS/stresses" "$1" $(($2 / share))
    echo "$output"
    [[ $output =~ by\ (-?[0-9]+)\ KiB.*by\ ([0-9]+)\ KiB ]] || fail "no figures"
    ((BASH_REMATCH[1] <= 64 && BASH_REMATCH[2] <= 2048)) || fail "memory grew"
}

test_ten_million_launches() { stays_flat launches 10000000; }
test_a_million_allocations() { stays_flat allocations 1000000; }

run_tests "$@"
