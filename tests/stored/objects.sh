#!/usr/bin/env bash
# Objects that a release made must link and run with every later one. Each folder here holds a release's, and never
# changes. For a release that changes a stored format, add one: objects.sh store FOLDER
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
targets=(--target-cuda=sm_50 --target-hip=gfx942 --target-spirv)

store() {
    mkdir "$1"
    local out name
    out=$(realpath "$1")
    local flags=(-O2 "${targets[@]}" "-ffile-prefix-map=$BUILD=build" -ffile-compilation-dir=.)
    cd "$TESTS/stored"
    for name in program caller function; do heddle-cc "${flags[@]}" -c $name.c -o "$out/$name.o"; done
    heddle-cc "${flags[@]}" --checked -c program.c -o "$out/checked.o"
}

works() {
    succeeds "$@"
    says "196 7, whose logarithm is 1.946" "343 17373979, whose logarithm is 16.670" "429120832 in all" \
        "numbers[0] >= least" "kernel 'show'"
}

# folder_works FOLDER
folder_works() {
    use_opencl pocl
    for main in program checked; do
        succeeds heddle-cc "$1"/{$main,caller,function}.o -lm -o $main
        succeeds heddle inspect $main && says sm_50
        HEDDLE_DEVICE=cpu works ./$main
        HEDDLE_DEVICE=hip LD_LIBRARY_PATH=$PROGRAMS/hip_stand_in works ./$main
    done
    HEDDLE_DEVICE=opencl works ./program
}

test_each_releases_objects_link_and_run() {
    local folders=("$TESTS"/stored/*/)
    ((${#folders[@]})) || fail "no objects are stored"
    for folder_of_release in "${folders[@]}"; do folder_works "$folder_of_release"; done
}

test_their_sources_still_compile() { (store today) && folder_works today; }

if [[ ${1:-} == store ]]; then store "$2"; else run_tests "$@"; fi
