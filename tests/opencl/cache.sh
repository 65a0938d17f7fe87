#!/usr/bin/env bash
# The cache of programs that a driver has built.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
export HEDDLE_DEVICE=opencl LAYER_LOG=1
scenarios=$PROGRAMS/scenarios_spir64

builds() {
    succeeds "$@" "$scenarios" launch
    says "from SPIR-V" "opencl:0 ran 1"
}

hits() {
    succeeds "$@" "$scenarios" launch
    says "from a binary" "opencl:0 ran 1"
    lacks "from SPIR-V"
}

holds() {
    output=$(find "$HEDDLE_CACHE_DIR" -name '*.heddle-program*' | wc -l)
    says_only "$1"
}

test_a_program_is_built_once_for_each_image_and_driver() {
    export HEDDLE_CACHE_DIR="$PWD/a new/földer"
    builds env
    hits env
    builds env LAYER_DRIVER=2
    hits env LAYER_DRIVER=2
    hits env
    succeeds "$PROGRAMS/opencl_scenarios" types
    says_times 2 "from SPIR-V"
    holds 4
    output=$(stat -c %a "$HEDDLE_CACHE_DIR")
    says_only 700
}

test_the_folder_follows_the_usual_variables() {
    builds env HEDDLE_CACHE_DIR= XDG_CACHE_HOME="$PWD/xdg" HOME="$PWD/home"
    hits env HEDDLE_CACHE_DIR="$PWD/xdg/heddle"
    builds env HEDDLE_CACHE_DIR= XDG_CACHE_HOME= HOME="$PWD/home"
    hits env HEDDLE_CACHE_DIR="$PWD/home/.cache/heddle"
    for _ in 1 2; do
        builds env -u HEDDLE_CACHE_DIR -u XDG_CACHE_HOME -u HOME
        builds env HEDDLE_CACHE_DIR=/dev/null/unwritable
    done
}

test_a_damaged_file_is_rebuilt() {
    export HEDDLE_CACHE_DIR=$PWD
    builds env
    local file
    file=$(echo ./*.heddle-program)
    for place in 0 8 16 24 40 $(($(stat -c %s "$file") - 1)); do
        printf '\xa5' | dd of="$file" bs=1 seek="$place" conv=notrunc status=none
        builds env
        lacks "from a binary"
    done
    for size in 0 20 -1 +1; do
        truncate -s "$size" "$file"
        builds env
    done
    hits env
    builds env LAYER_FAIL=clBuildProgram:1
    says "from a binary"
    holds 1
}

test_the_least_recently_used_goes_first() {
    export HEDDLE_CACHE_DIR=$PWD
    builds env LAYER_DRIVER=1
    export HEDDLE_CACHE_SIZE=" $(($(stat -c %s ./*.heddle-program) * 5 / 2 / 1024)) KiB"
    head -c 3M /dev/zero >not_ours
    builds env LAYER_DRIVER=2
    touch -d yesterday ./*
    hits env LAYER_DRIVER=1
    builds env LAYER_DRIVER=3
    holds 2
    exists not_ours
    hits env LAYER_DRIVER=1
    hits env LAYER_DRIVER=3
    builds env LAYER_DRIVER=2
}

test_the_size_as_people_type_it() {
    export HEDDLE_CACHE_DIR=$PWD
    for none in 0 OFF 0g 1k; do builds env HEDDLE_CACHE_SIZE=$none; done
    holds 0
    builds env HEDDLE_CACHE_SIZE=1
    for size in 500M "2 GB" $'64mib\r'; do hits env HEDDLE_CACHE_SIZE="$size"; done
    builds env HEDDLE_CACHE_SIZE=no
    for junk in -1 big 1.5G G 99999999999; do
        HEDDLE_CACHE_SIZE=$junk refuses "$scenarios" launch
        says "HEDDLE_CACHE_SIZE \"$junk\" is not understood" 500M
    done
}

test_many_share_a_cold_cache_and_one_is_killed() {
    export HEDDLE_CACHE_DIR=$PWD/shared
    local others=() pid status=0
    LAYER_DIE_WRITING=1 "$scenarios" launch 2>&1 | cat >killed || status=$?
    [[ $(kill -l "$status") == XFSZ ]] || fail "the writer ended with $status: $(cat killed)"
    exists shared/*.heddle-program.*
    for number in {1..8}; do
        "$scenarios" launch >"$number.out" 2>&1 &
        others+=($!)
    done
    "$scenarios" launch >killed 2>&1 &
    sleep 0.1
    kill -KILL $! 2>/dev/null || true
    for pid in "${others[@]}"; do wait "$pid" || fail "a process failed: $(cat ./*.out)"; done
    output=$(cat ./*.out)
    says_times 8 "opencl:0 ran 1"
    hits env
}

run_tests "$@"
