#!/usr/bin/env bash
# heddle-cc stands in for cc.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
kernel=$SOURCES/scale.c main=$SOURCES/scale_main.c

test_help_and_version() {
    succeeds heddle-cc --help
    says --target-cuda HEDDLE_TARGET_CUDA sm_50 sm_121f
    succeeds heddle-cc --version
    says "heddle-cc (clang version 22." "Heddle 0."
    succeeds heddle-cc -dumpmachine
    says x86_64
    refuses heddle-cc
    says "no input files"
}

test_a_plain_file_gets_one_run_of_clang_and_its_object() {
    for flags in -O0 "-O2 -g -fPIC"; do
        # shellcheck disable=SC2086
        succeeds heddle-cc -v $flags --target-cuda -c "$main" -o ours.o
        says_times 1 "heddle-cc: /"
        # shellcheck disable=SC2086
        succeeds "$CLANG" $flags -I"$BUILD/include" -c "$main" -o theirs.o
        same_files ours.o theirs.o
    done
}

test_several_inputs_and_default_names() {
    succeeds heddle-cc "$kernel" "$main"
    says_only ""
    scales ./a.out
    succeeds heddle-cc -c "$kernel" "$main"
    succeeds heddle-cc scale.o scale_main.o -oprogram
    says_only ""
    scales ./program
    refuses heddle-cc -c "$kernel" "$main" -o both.o
    says "one by one"
    succeeds heddle-cc -c "$kernel" scale_main.o -o sloppy.o
    exists sloppy.o
}

test_assembly_and_bitcode() {
    succeeds heddle-cc -g -O2 --target-cuda -S "$kernel"
    succeeds heddle-cc -c scale.s -o assembled.o
    says_only ""
    succeeds heddle-cc assembled.o "$main" && scales ./a.out
    succeeds heddle-cc -c -emit-llvm "$kernel"
    succeeds heddle-cc scale.bc "$main" && scales ./a.out
    heddle-cc -S "$kernel" -o - >piped.s
    succeeds heddle-cc piped.s "$main" && scales ./a.out
    succeeds heddle-cc -c "$kernel" -o /dev/null
    succeeds heddle-cc -fsyntax-only "$kernel" "$main"
}

test_preprocessed_source() {
    succeeds heddle-cc -E "$kernel" -o scale.i
    succeeds heddle-cc scale.i "$main" && scales ./a.out

    heddle-cc -E -D_GNU_SOURCE --target-cuda "$SOURCES/scenarios.c" >host_only.i
    refuses heddle-cc --target-cuda -c host_only.i
    says "compile the original source"

    echo 'int x = __HEDDLE__;' >plain.c
    succeeds heddle-cc -E -P plain.c
    says_only "int x = 1;"
}

test_standard_input_pipes_and_named_languages() {
    succeeds heddle-cc -x c - -x none "$main" <"$kernel" && scales ./a.out
    succeeds heddle-cc -xc <(cat "$kernel") "$main" && scales ./a.out
    cp "$kernel" kernel.txt
    succeeds heddle-cc -x c kernel.txt -x c++ "$main" && scales ./a.out
    succeeds heddle-cc -E - <<<'HD_HAS_TARGET_CUDA __HEDDLE__'
    says "HD_HAS_TARGET_CUDA 1"
}

test_response_files() {
    cp "$kernel" "my kernel.c"
    printf '\xef\xbb\xbf--target-cuda=sm_80\r\n"my kernel.c"\r\n@inner\r\n' >outer
    printf '%s\n' "-o my\\ program '$main'" >inner
    succeeds heddle-cc @outer && scales "./my program"

    for ((i = 0; i < 30000; i++)); do echo "-DA_LONG_NAME_THAT_FILLS_THE_COMMAND_LINE_BEYOND_THE_LIMIT_OF_THE_SYSTEM_$i"; done >long
    succeeds heddle-cc @long "$kernel" "$main" && scales ./a.out

    echo @endless >endless
    refuses heddle-cc @endless
    says "names itself"
}

test_odd_paths_line_ends_and_byte_order_marks() {
    local folder="déjà vu, \$(x) 'q'"
    mkdir "$folder" "$folder/tmp"
    cp -r "$BUILD"/{bin,lib,libexec,include} "$folder"
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' "$kernel"; } >"$folder/größe 1.c"
    TMPDIR=$PWD/$folder/tmp succeeds "$folder/bin/heddle-cc" -g -MD --target-cuda=sm_90 "$folder/größe 1.c" "$main" -o "$folder/a b"
    says_only ""
    scales "$folder/a b"
    rmdir "$folder/tmp"
}

test_kernels_that_the_source_does_not_show() {
    printf '#include "%s"\n' "$kernel" >hidden.c
    for flags in -O2 -flto -S; do
        succeeds heddle-cc $flags -c hidden.c -o "hidden$flags"
        [[ $flags != -S ]] || mv hidden-S hidden.s
    done
    for built in hidden-O2 hidden-flto hidden.s; do
        succeeds heddle-cc -flto -fuse-ld=lld "$built" "$main" && scales ./a.out
    done
}

test_each_diagnostic_is_printed_once() {
    with_heddle warns.c <<'EOF'
HD_KERNEL void k(int *p) { int unused; p[0] = 1.5; }
#if HD_ARCH_NVIDIA_GPU
#warning only for NVIDIA
#endif
#ifndef HD_DEVICE_PASS
static int on_host(void) { return 0; }
int main(void) { return on_host(); }
#endif
EOF
    succeeds heddle-cc -Wall -Wno-such-warning --target-cuda=sm_80,sm_90 -c warns.c
    says_times 1 "warning: unused variable"
    says_times 1 "warning: implicit conversion"
    says_times 1 "warning: unknown warning option"
    says_times 1 "warning: only for NVIDIA"
    says_times 1 "while compiling kernels for sm_80"

    echo '#include "warns.c"' >hidden.c
    succeeds heddle-cc -Wall -c hidden.c
    says_times 1 "warning: unused variable"
    echo 'int broken = ;' >>warns.c
    refuses heddle-cc --target-cuda -c warns.c
    says_times 1 "error: expected expression"
    is_absent warns.o
}

test_debug_information_is_what_was_asked_for() {
    succeeds heddle-cc -c "$EXAMPLES/saxpy.c" && succeeds readelf -S saxpy.o
    lacks .debug_
    succeeds heddle-cc -g -c "$EXAMPLES/saxpy.c" && succeeds readelf --debug-dump=info saxpy.o
    says ": hd_queue"
    succeeds heddle-cc -g1 -c "$EXAMPLES/saxpy.c" && succeeds readelf -S --debug-dump=info saxpy.o
    says .debug_line
    lacks ": hd_queue"
}

test_saved_temporaries() {
    succeeds heddle-cc --save-temps --target-cuda=sm_80 -c "$kernel"
    exists scale.o scale.sm_80.ptx scale.sm_80.items.ll scale.cpu.optimized.ll scale.host.final.ll
    mkdir out
    succeeds heddle-cc --save-temps=obj --target-cuda "$kernel" "$main" -o out/program && scales out/program
    exists out/scale.sm_50.ptx
}

test_coverage_and_precompiled_headers() {
    succeeds heddle-cc --coverage -c "$EXAMPLES/saxpy.c" -o covered.o
    succeeds heddle-cc --coverage covered.o && succeeds ./a.out
    exists covered.gcno covered.gcda
    succeeds heddle-cc --coverage "$EXAMPLES/saxpy.c" "$kernel" -o whole && succeeds ./whole
    exists whole-saxpy.gcda whole-scale.gcno

    with_heddle all.h </dev/null
    succeeds heddle-cc -x c-header all.h -o all.pch
    succeeds heddle-cc -Xclang -include-pch -Xclang all.pch "$kernel" "$main" && scales ./a.out
    succeeds heddle-cc -x c-header all.h -o all.h.gch
    succeeds heddle-cc -include all.h "$kernel" "$main" && scales ./a.out
}

test_bad_command_lines() {
    refuses heddle-cc --no-such-flag -c "$kernel"
    says_times 1 "'--no-such-flag'"
    refuses heddle-cc -c missing.c
    says "'missing.c'" "No such file"
    refuses heddle-cc "$kernel" -o
    says "'-o' needs a value"
    refuses heddle-cc -c "$kernel" -o missing/out.o
    says missing/out.o "No such file"
    TMPDIR=/missing refuses heddle-cc -c "$kernel"
    says "set TMPDIR"
    refuses heddle-cc -static "$kernel" "$main"
    says "without -static"
    refuses heddle-cc -m32 -ffreestanding -c "$kernel"
    says "64-bit x86"
    cp "$kernel" precious.c
    refuses heddle-cc -c precious.c -o ./precious.c
    same_files precious.c "$kernel"
    output=$(ls)
    says_only precious.c
}

test_an_interrupted_build_leaves_nothing() {
    # shellcheck disable=SC2016
    printf '#!/bin/sh\necho $$ >started\nexec sleep 600\n' >ptxas
    chmod +x ptxas
    HEDDLE_PTXAS=$PWD/ptxas heddle-cc --target-cuda -c "$kernel" &
    local status=0
    until [[ -s started ]]; do kill -0 $! && sleep 0.05; done
    kill -TERM $!
    wait $! || status=$?
    ((status == 143)) || fail "it ended with $status"
    is_absent scale.o
    is_absent "/proc/$(<started)"
}

run_tests "$@"
