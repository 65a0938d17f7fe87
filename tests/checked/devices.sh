#!/usr/bin/env bash
# --checked on the device in HEDDLE_DEVICE. DEATHS says how often each fatal mistake is made.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
: "${HEDDLE_DEVICE:?set it to the device to test}"
mistakes=$PROGRAMS/mistakes
aborted=134

# always_dies MISTAKE STATUS TEXT...
always_dies() {
    ulimit -c 0
    local run runs=${DEATHS:-200}
    # shellcheck disable=SC2016
    seq "$runs" | xargs -P "$(nproc)" -I{} sh -c '"$0" "$1" >{}.out 2>&1; echo $? >{}.status' "$mistakes" "$1" 2>/dev/null
    for ((run = 1; run <= runs; run++)); do
        output=$(<$run.out)
        (($(<$run.status) == $2)) || fail "$1 ended with $(<$run.status):"$'\n'"$output"
        says "${@:3}"
        lacks "never freed" "assert triggered" HD_ERROR_KERNEL
    done
}

test_calls() { "$PROGRAMS/checks"; }

test_an_index_out_of_bounds_in_a_kernel() {
    always_dies one_item_out 1 HD_ERROR_ASSERTION "mistakes.c:" "hd_at failed in kernel 'warm'" \
        "at item 12: the index (0, 13) is out of bounds of the view 'temperature' with extents (7, 13)"
    always_dies million_items_out 1 "and 999999 more: the index (" "the view 'temperature' with extents (7, 13)"
}

test_plain_memory_in_a_kernel() {
    always_dies plain_in_kernel 1 "and 999999 more: attempt to access inaccessible memory space" \
        "'temperature' is in HD_PLAIN memory" "reaches HD_DEVICE"
    always_dies stack_in_launch 1 "cannot launch kernel 'zero'" "argument 1 ('numbers') points to"
}

test_a_fault_on_the_host_aborts_with_a_backtrace() {
    always_dies device_on_host $aborted "hd_at failed on the host: attempt to access inaccessible memory space" \
        "'temperature' is in HD_DEVICE memory, and the host reaches HD_HOST" "print_corner at " "device_on_host at " "main at "
    always_dies out_on_host $aborted "the index (7, 0) is out of bounds of the view 'temperature'" "out_on_host at "
}

test_leaks_are_listed_at_exit() {
    ASAN_OPTIONS=detect_leaks=0 succeeds "$mistakes" leak
    says "1524 bytes in 22 blocks were never freed" "'weights': 1000 bytes of HD_SHARED memory on" \
        "'temperature': 364 bytes of HD_DEVICE memory on" "and 2 more"
    says_times 18 "no label: 8 bytes of HD_HOST"
    ASAN_OPTIONS=detect_leaks=0 succeeds "$mistakes" free_in_destructor
    says_only ""
}

test_a_fault_is_shown_once_though_nobody_waits() {
    ASAN_OPTIONS=detect_leaks=0 succeeds "$mistakes" never_wait
    says_times 1 "heddle: "
    says "out of bounds"
}

run_tests "$@"
