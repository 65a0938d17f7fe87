#!/usr/bin/env bash
# `heddle inspect`, and `heddle devices` with a program.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
everywhere=$PROGRAMS/scenarios_everywhere

# query FILTER COMMAND...
query() {
    succeeds "${@:2}"
    output=$(jq -r "$1" <<<"$output" | xargs -d '\n')
}

test_kernels_and_images_are_listed() {
    succeeds heddle inspect "$everywhere"
    says scenarios.c "kernel report_architecture(int *values)" "x86-64-v3       native" "sm_80           ptx 7.0" \
        "gfx1100         hsaco 5.0" "spir64          spv 1.2"
    query '.units[].images[] | select(.format != "cubin") | .architecture' heddle inspect --json "$everywhere"
    says_only "x86-64-v2 x86-64-v3 x86-64-v4 sm_80 sm_90 gfx90a gfx942 gfx1100 spir64"
    query '.units[].kernels[].parameters[] | .name, .type' heddle inspect "$everywhere" --JSON
    says_only "values int *"
}

test_objects_archives_libraries_and_programs() {
    cp "$SOURCES/scale.c" 'it "is" ä.c'
    succeeds heddle-cc -fPIC -c 'it "is" ä.c' "$SOURCES/scale_main.c" "$SOURCES/plugin.c" -DFACTOR=2 --target-spirv
    echo text >note
    ar rc all.a ./*.o note
    succeeds heddle-cc -shared ./*.o -o all.so
    # The program is never run, so a sanitized libheddle may lack its sanitizer.
    succeeds heddle-cc ./*.o -s -Wl,--gc-sections,--allow-shlib-undefined -o all
    for file in all.a all.so all; do
        query '.units[] | .source, .kernels[].name' heddle inspect --json $file
        says 'it "is" ä.c scale' "plugin.c multiply_by_2"
    done
    succeeds heddle inspect all.a
    says "plugin.c in plugin.o"
    succeeds heddle inspect scale_main.o
    says "has no kernels"
}

test_extracted_images_are_the_compilers() {
    succeeds heddle-cc -c "$SOURCES/scale.c" --target-cuda=sm_80 --target-hip=gfx90a --target-spirv --save-temps
    ar qc twice.a scale.o scale.o
    succeeds heddle inspect --extract "a folder" twice.a
    same_files "a folder/scale.sm_80.ptx" scale.sm_80.ptx
    same_files "a folder/scale.sm_80.2.ptx" scale.sm_80.ptx
    same_files "a folder/scale.gfx90a.hsaco" scale.gfx90a.hsaco
    same_files "a folder/scale.spir64.spv" scale.spir64.0.spv
    [[ ! -e scale.sm_80.cubin ]] || same_files "a folder/scale.sm_80.cubin" scale.sm_80.cubin
    refuses heddle inspect --extract=scale.o/below scale.o
    says "cannot make the folder"
}

test_foreign_files_are_refused() {
    : >empty
    mkfifo pipe
    for command in inspect devices; do
        for file in "$SOURCES/scale.c" empty; do
            refuses heddle $command "$file"
            says "is not an object, archive, library or program"
        done
        for file in . pipe; do
            refuses heddle $command $file
            says "is not a file"
        done
        refuses heddle $command --json missing
        says "'missing' cannot be opened"
    done
    succeeds heddle-cc -flto -c "$SOURCES/scale.c"
    refuses heddle inspect scale.o
    says -flto
    refuses heddle inspect
    says usage
}

test_a_file_that_is_cut_or_damaged_is_refused() {
    succeeds heddle-cc -c "$SOURCES/scale.c" --target-spirv
    ar rc scale.a scale.o
    for file in scale.o scale.a "$everywhere"; do
        size=$(stat -c %s "$file")
        for kept in 10 70 $((size / 3)) $((size / 2)) $((size - 70)) $((size - 2)); do
            head -c "$kept" "$file" >short
            refuses heddle inspect --extract out short
            says "cut short"
        done
    done
    start=$(grep -abo HEDDLEIM scale.o | cut -d: -f1)
    for offset in 12 60 700; do
        cp scale.o damaged.o
        printf '\xa5\xa5' | dd of=damaged.o bs=1 seek=$((start + offset)) conv=notrunc status=none
        refuses heddle inspect damaged.o
        says "has a damaged image"
    done
    is_absent out
}

test_each_device_is_shown_with_its_image() {
    export LD_LIBRARY_PATH=$PROGRAMS/stand_in STAND_IN_GPUS=75,86,100
    succeeds heddle devices "$everywhere"
    says "cuda:0    none: kernel 'report_architecture' has no image" --target-cuda=sm_75 "cuda:1    sm_80" "cuda:2    sm_90 ptx"
    query '.devices[] | .id, .runs_all, (.images[].architecture | sub("-v."; ""))' heddle devices --json "$everywhere"
    says_only "cpu:0 true x86-64 cuda:0 false cuda:1 true sm_80 cuda:2 true sm_90"
    succeeds heddle devices "$BASH"
    says "has no kernels"
}

run_tests "$@"
