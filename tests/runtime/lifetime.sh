#!/usr/bin/env bash
# Start-up, exit, fork and plugins, on the device in HEDDLE_DEVICE.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
: "${HEDDLE_DEVICE:?set it to the device to test}"
scenarios=$PROGRAMS/scenarios_${SCENARIOS_TARGET:-sm_50}

test_start_up_and_the_cpu_touch_no_driver() { succeeds "$scenarios" start_up; }

test_leaving_main_with_work_queued() {
    succeeds "$scenarios" leave_work_queued
    says_only ""
}

test_launches_before_and_after_main() {
    LAUNCH_AROUND_MAIN=1 succeeds "$scenarios" launch
    says_times 3 " ran "
}

test_an_uncollected_error_is_reported() {
    succeeds "$scenarios" leave_error
    says "no hd_wait collected" "source is NULL"
}

# The child cannot release what the parent's driver holds.
test_fork() {
    ASAN_OPTIONS=detect_leaks=0 succeeds "$scenarios" fork_after_use
    says_times 2 "cpu:0 ran 1"
    says "parent goes on with 1"
    if [[ $HEDDLE_DEVICE == cpu* ]]; then
        says "old queue: HD_OK" "new queue: HD_OK"
    else
        says "old queue: HD_ERROR_FORKED" "in use before fork()" "new queue: HD_ERROR_FORKED"
    fi
}

test_leaving_main_with_a_graph_queued_and_one_begun() {
    ASAN_OPTIONS=detect_leaks=0 succeeds "$scenarios" leave_graph_queued
    says_only ""
}

test_fork_with_a_graph() {
    ASAN_OPTIONS=detect_leaks=0 succeeds "$scenarios" fork_with_graph
    says "parent: HD_OK, ran"
    if [[ $HEDDLE_DEVICE == cpu* ]]; then says "child: HD_OK, ran"; else says "child: HD_ERROR_FORKED, did not run"; fi
}

test_plugins_come_and_go() {
    succeeds "$PROGRAMS/plugin_host" "$PROGRAMS/plugin_2.so" "$PROGRAMS/plugin_3.so"
    says_only ok
}

test_a_graph_outlives_its_plugin() {
    succeeds "$PROGRAMS/plugin_host" "$PROGRAMS/plugin_2.so" "$PROGRAMS/plugin_3.so" with_graphs
    says_only ok
}

test_every_call_in_one_program() {
    succeeds "$PROGRAMS/stresses" calls
    says_only "carried on"
}

run_tests "$@"
