# shellcheck shell=bash
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
unset HEDDLE_{SUBSCRIBERS,CUPTI} {CUDA,NVTX}_INJECTION64_PATH {OMPI_COMM_WORLD,PMI}_{RANK,SIZE} SLURM_PROCID
# shellcheck disable=SC2034 # for the scripts
scenarios=$PROGRAMS/${SCENARIOS:-trace_scenarios}

# traces [FLAG...] COMMAND...: into t.json.
traces() { succeeds heddle trace -o t.json "$@"; }

# shows QUESTION ANSWER: both are jq's, and may use trace.jq. FILE names another trace.
shows() {
    local found wanted
    found=$(jq -c -L "$TESTS/trace" "include \"trace\"; $1" "${FILE:-t.json}") || fail "jq failed on '$1'"
    wanted=$(jq -nc "$2")
    [[ $found == "$wanted" ]] || fail "'$1' gives $found, not $wanted"
}

matches() { for pattern in "$@"; do grep -qE -- "$pattern" <<<"$output" || fail "no line like '$pattern' in:"$'\n'"$output"; done; }

# ends_with STATUS COMMAND...
ends_with() {
    local status=0
    output=$("${@:2}" 2>&1) || status=$?
    ((status == $1)) || fail "'${*:2}' ended with $status, not $1:"$'\n'"$output"
}

eventually() {
    local turn
    for ((turn = 0; turn < 1200; turn++)); do
        if "$@"; then return; fi
        sleep 0.05
    done
    fail "'$*' never came true"
}

# The trace of "$scenarios work" has what that program does. It sets $device.
has_the_work() {
    device=$(jq -r '[.traceEvents[].args.device // empty] | unique | join(",")' t.json)
    [[ $HEDDLE_DEVICE == gpu || $device =~ ^$HEDDLE_DEVICE(:0)?$ ]] || fail "the work ran on '$device'"
    shows is_whole true
    shows 'names("kernel")' '["scale", "scale", "scale", "rows", "tiles", "total"] + [range(4) | "replayed"]'
    shows '[slices("kernel") | [.args.range, .args.group]][2:6]' '[["1000", null], ["10x20", null], ["256", "64"], ["1000", null]]'
    shows '[slices("copy") | [.name, .args.bytes]] | [first, last]' '[["pinned to device", 4000], ["device to host", 2000]]'
    shows 'names("region")' '["outer", "inner"]'
    shows '[.traceEvents[] | select(.name == "free") | [.args.label, .args.bytes]]' '[[null, 4], [null, 4000], ["input", 4000]]'
    shows '[tracks[] | select(test("queue"))]' "[\"$device queue 1\"]"
    shows '(arrows | length) == ([work] | length)' true
    shows '[arrows[] | select(.to == "scale") | .from[:3]] | unique' '[["outer", "inner", "hd_launch"]]'
    shows '[arrows[] | select(.to == "replayed") | .from[1]] | unique' '["hd_graph_launch"]'
    # On one clock, the work lies between its launch and the end of the wait.
    shows '([work] | map(start_ns) | min) >= (slices | select(.name == "outer") | start_ns)' true
    shows '([work] | map(start_ns) | max) <= (slices | select(.name == "outer") | end_ns)' true
}
