#!/usr/bin/env bash
# Messages outlive their kernel, their library and a fault, on the device in HEDDLE_DEVICE.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
: "${HEDDLE_DEVICE:?set it to the device to test}"
scenarios=$PROGRAMS/message_scenarios

has_both_once() {
    says_times 1 "the value is 7"
    says_times 1 "heddle: "
    says "assertion 'value < 0' failed in kernel 'complain'"
}

# A forked child cannot release what the parent's driver holds.
test_a_process_that_ends_shows_each_message_once() {
    for scenario in leave_main exit_from_thread exit_at_once; do
        succeeds "$scenarios" $scenario
        has_both_once
    done
    ASAN_OPTIONS=detect_leaks=0 succeeds "$scenarios" fork_and_exit
    has_both_once
}

test_a_later_fault_hides_nothing() {
    ulimit -c 0
    output=$("$scenarios" fault_afterwards 2>&1) && fail "the fault went unnoticed"
    has_both_once
    [[ $HEDDLE_DEVICE != cpu* ]] || return 0
    says HD_ERROR_KERNEL
    says_times 2 "assertion 'value < 0'"
}

test_a_plugin_may_be_closed_before_the_wait() {
    refuses "$scenarios" close_plugin "$PROGRAMS/message_plugin.so"
    says "the plugin has 3" "HD_ERROR_ASSERTION: " "plugin.c:8: assertion 'value == 0' failed in kernel 'in_plugin'"
}

run_tests "$@"
