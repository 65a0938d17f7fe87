#!/usr/bin/env bash
# heddle trace between a program and its caller: flags, statuses, signals, children, full disks and strange names.
# shellcheck source=tests/trace/common.sh
source "$(dirname "$0")/common.sh"
export HEDDLE_DEVICE=cpu

test_the_status_the_streams_and_the_words_pass_through() {
    local status=0
    # shellcheck disable=SC2016
    echo in | heddle trace -- sh -c 'cat; printf "%s|" "$@"; echo err >&2; exit 42' sh '$(a) b' '' --calls >out 2>err || status=$?
    output="$status $(<out)"
    says_only $'42 in\n$(a) b||--calls|'
    output=$(<err)
    says $'err\nheddle trace: sh ran for' "exited with 42" "no call of Heddle or CUDA"
}

test_the_program_has_its_callers_descriptors_and_signal_mask() {
    local look=(sh -c 'ls /proc/self/fd; exec grep SigBlk /proc/self/status')
    "${look[@]}" >plain
    heddle trace -o t.json "${look[@]}" >traced 2>/dev/null
    same_files plain traced
    shows .traceEvents '[]'
}

test_a_crash_leaves_the_trace_so_far() {
    ulimit -c 0
    for signal in 9 6; do
        ends_with $((128 + signal)) heddle trace -o t.json "$scenarios" stop $signal
        says "was ended by signal $signal"
        shows 'names("kernel")' '["scale", "scale", "scale"]'
        shows '[slices | select(.args.unfinished) | .name]' '["doomed"]'
    done
    # Not just its number.
    succeeds perl -e 'system @ARGV; print "signal ", $? & 127' heddle trace "$scenarios" stop 9
    matches '^signal 9$'
}

test_a_signal_reaches_the_program_and_calls_show_while_it_runs() {
    heddle trace --calls -o t.json "$scenarios" stop >log 2>&1 &
    eventually grep -q 'region "doomed" ...' log
    kill -TERM $!
    local status=0
    wait $! || status=$?
    ((status == 143)) || fail "it ended with $status"
    shows 'names("region")' '["doomed"]'
}

test_children_and_ranks_have_their_own_tracks() {
    traces "$scenarios" fork
    shows is_whole true
    shows '[slices("kernel")] | group_by(.pid) | map(length) | sort' '[2, 5]'
    # shellcheck disable=SC2016
    traces sh -c 'cd /; for r in 0 1; do OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_RANK=$r "$0" launches 2 & done; wait' "$scenarios"
    shows processes '["trace_scenarios (rank 0)", "trace_scenarios (rank 1)"]'
    matches '^scale +cpu:0 +4 ' '^cpu:0 .* trace_scenarios \(rank 1\)$'
}

test_each_rank_that_is_its_own_tracer_writes_its_own_file() {
    PMI_RANK=3 PMI_SIZE=4 traces -o t.html "$scenarios" launches 1
    exists t.rank3.json t.rank3.html
    SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1 traces "$scenarios" launches 1
    exists t.json
}

test_names_stay_text() {
    local name=$'a"b\\c</script><!--<img src=x>\e[2J\n\t%s é'
    traces --calls -o t.HTML "$scenarios" name "$name"$'\xff\xed\xa0\x80'
    says '<img src=x>\x1b[2J\x0a\x09%s é\xff'
    lacks $'\e'
    iconv -f UTF-8 -t UTF-16 t.json t.HTML >/dev/null || fail "a file is not UTF-8"
    local wanted
    wanted=$(jq -n --arg name "$name" '[$name + "\ufffd" * 4]')
    shows 'names("region")' "$wanted"
    shows '[.traceEvents[] | select(.name == "label") | .args.label]' "$wanted"
    sed -n '/id="records"/,/]<\/script>/{s/<script[^>]*>//; s/<\/script>$//; p}' t.HTML >records.json
    ! grep -q '<' records.json || fail "markup in the page's records"
    FILE=records.json shows '[.[] | select(.[5] == "region") | .[6]]' "$wanted"
    traces "$scenarios" name "$(printf 'x%.0s' {1..9000})"
    shows 'names("region")[0] | length' 4095
}

test_many_events_come_whole() {
    traces -o t.html "$scenarios" launches 70000
    matches '^scale +cpu:0 +70000 '
    (($(grep -c '"cat":"kernel"' t.json) == 70000)) || fail "kernels are missing"
    sed -n '/^\["slice",[0-9,]*"kernel"/s/,$//p' t.html >slices.json
    output=$(jq -s 'map(.[6] | if test("merged") then split(" ")[0] | tonumber else 1 end) | add' slices.json)
    says_only 70000
    succeeds heddle trace "$scenarios" regions 5000
    matches '^\(all further names\) +904 '
    succeeds heddle trace "$scenarios" unended 1030
    says "lacks 6 events" "end each region"
}

test_events_that_find_no_room_are_counted() {
    succeeds heddle trace "$scenarios" regions 20000
    lacks warning
    # shellcheck disable=SC2016
    traces bash -c 'ulimit -f 100; exec "$0" regions 20000' "$scenarios"
    says "warning: the trace lacks" "File too large" TMPDIR
    shows '.otherData.lostEvents > 0 and .otherData.lostEvents + ([slices | if .args.unfinished then 1 else 2 end] | add) == 40000' true
    # Not 0, since ThreadSanitizer writes a file as it starts.
    # shellcheck disable=SC2016
    traces bash -c 'ulimit -f 1; exec "$0" work' "$scenarios"
    says "is left out" "File too large"
}

test_a_file_that_cannot_be_written_is_an_error_that_keeps_the_old_one() {
    refuses heddle trace -o /dev/full "$scenarios" work
    says "cannot write /dev/full (No space left on device)" "hd_launch"
    ends_with 7 heddle trace -o /dev/full sh -c 'exit 7'
    echo old >t.json
    (ulimit -f 100 && refuses heddle trace -o t.json "$scenarios" launches 500 && says "File too large")
    output=$(cat ./*)
    says_only old
    for path in missing/t.json .; do refuses heddle trace -o $path touch ran && says "cannot write $path"; done
    TMPDIR=$PWD/missing refuses heddle trace touch ran
    says "set TMPDIR"
    is_absent ran
}

test_flags_are_read_as_people_type_them() {
    ln -s real.json link.json && : >real.json
    succeeds heddle TRACE --CALLS -olink.json "$scenarios" fill
    matches 'hd_fill\(queue=0x.*count=1000\)' '^\[[0-9]+\]   hd_launch\(.*kernel=hd_fill_32'
    FILE=real.json shows '.otherData | [.format, .version]' '["heddle-trace", 1]'
    for words in "" "--calls --" "-o" "-o -- true" "--what true" "-o a.json -o b.json true"; do
        # shellcheck disable=SC2086
        ends_with 2 heddle trace $words
        says "usage: heddle trace"
    done
    ends_with 127 heddle trace ./missing
    says "cannot run './missing'"
    ends_with 126 heddle trace ./real.json
}

test_anyones_subscriber_is_loaded() {
    local example=$BUILD/examples/kernel_times.so
    HEDDLE_SUBSCRIBERS=" $example ;$example:" succeeds "$scenarios" work
    says_times 1 "10 kernels ran"
    says_times 3 "scale on cpu:0"
    HEDDLE_SUBSCRIBERS=$example traces "$scenarios" work
    says "10 kernels ran"
    has_the_work
    HEDDLE_SUBSCRIBERS=./missing.so:libm.so.6 succeeds "$scenarios" work
    says "'./missing.so': " "does not define hd_subscribe" "correct HEDDLE_SUBSCRIBERS"
}

test_regions_reach_nvtx() {
    [[ -e $PROGRAMS/libnvtx_tool.so ]] || skip "there is no CUDA toolkit with NVTX's headers"
    NVTX_INJECTION64_PATH=$PROGRAMS/libnvtx_tool.so succeeds "$scenarios" work
    says_only $'push outer\npush inner\npop\npop'
    NVTX_INJECTION64_PATH=./missing.so succeeds "$scenarios" work
}

run_tests "$@"
