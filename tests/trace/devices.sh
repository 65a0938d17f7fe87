#!/usr/bin/env bash
# What a trace holds of a program on the device in HEDDLE_DEVICE.
# shellcheck source=tests/trace/common.sh
source "$(dirname "$0")/common.sh"

test_a_trace_has_the_calls_and_work_of_the_program() {
    traces "$scenarios" work
    has_the_work
    matches "^scale +$device +3 " "^replayed +$device +4 " "^device to host +$device +1 .* 1.95 KiB +[0-9.]+$" \
        "^HD_DEVICE +$device +1 +3.91 KiB +0 B$" "^input +$device +1 +3.91 KiB$" "^hd_launch +8 " "^inner +1 " \
        "^$device .*%"
    lacks warning
    shows '[slices("load")] | length' "$([[ $device == cpu* ]] && echo 0 || echo 1)"
    shows '[slices | select(.args.arguments)]' '[]'
}

test_calls_are_printed_with_their_arguments_and_results() {
    traces --calls "$scenarios" work
    has_the_work
    matches 'hd_queue_create\(out=0x[0-9a-f]+, selector=NULL\)' ' = HD_OK, \*out=0x' 'hd_alloc\(queue=0x[0-9a-f]+, space=HD_DEVICE, bytes=4000\)' \
        'hd_set_label\(memory=0x[0-9a-f]+, label="input"\)' '^\[[0-9]+\]     hd_launch\(.*range=1000, kernel=scale, x=0x[0-9a-f]+, factor=1.5\)' \
        'range=10x20, kernel=rows, x=0x[0-9a-f]+, row=-10, step=200, unused=\{40 bytes\}\)' 'groups=4, group=64, kernel=tiles'
    case ${device%:*} in
    cuda) matches 'cuLaunchKernel\(.*(group_x|blockDimX)=64, ' ' = CUDA_SUCCESS, \*(memory|dptr)=0x' ;;
    hip) matches 'hipModuleLaunchKernel\(.*grid_x=4, .*group_x=64, ' 'hipModuleGetFunction\(.*name="tiles_' ' = hipSuccess, \*memory=0x' ;;
    opencl) matches 'clEnqueueNDRangeKernel\(command_queue=0x.*work_dim=3' 'kernel_name="tiles_' 'clEnqueueMemcpyINTEL\(.*size=2000' ' = CL_SUCCESS' ;;
    esac
    lacks '*parameters=' '*kernelParams='
    lacks EventElapsedTime clGetEventProfilingInfo # which only the trace itself would call
}

test_a_kernel_lies_between_the_events_around_it() {
    heddle trace -o t.json "$scenarios" time 20000 >microseconds 2>/dev/null
    shows "[slices(\"kernel\")] | last.dur | . > 0 and . <= $(<microseconds) + 1" true
}

test_each_thread_and_queue_has_a_track() {
    traces "$scenarios" threads
    shows is_whole true
    shows '[tracks[] | sub("thread .*"; "thread") | sub(".* queue"; "queue")]' '[range(4) | "queue \(. + 1)"] + [range(4) | "thread"]'
    shows '[slices("kernel")] | group_by(.tid) | map(length) | sort' '[100, 100, 100, 300]'
}

test_a_trace_changes_no_status_or_error() {
    succeeds "$scenarios" mistakes
    says "HD_ERROR_ARGUMENT HD_ERROR_ARGUMENT HD_OK HD_ERROR_ARGUMENT" "uses work-groups"
    heddle trace -o t.json "$scenarios" mistakes >traced 2>/dev/null
    says_only "$(<traced)"
    shows '[slices | select(.args.result) | [.name, .args.kernel, .args.result]] | unique' \
        '[["hd_launch", "tiles", "HD_ERROR_ARGUMENT"], ["hd_wait", null, "HD_ERROR_ARGUMENT"]]'
    shows 'names("kernel") + names("region")' '["scale", "(no name)"]'
}

test_work_that_nobody_waits_for_is_shown_or_counted_as_lost() {
    ASAN_OPTIONS=detect_leaks=0 traces "$scenarios" unwaited
    # With checks on, the CPU never runs it.
    shows '([slices("kernel")] | length) + .otherData.lostEvents' "$([[ $scenarios == *checked ]] && echo 0 || echo 2)"
}

run_tests "$@"
