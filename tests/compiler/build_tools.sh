#!/usr/bin/env bash
# Make, ccache and CMake, and the reproducible output that they rely on.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"

# A project whose kernel depends on a header that the host's pass never reads.
write_project() {
    cp "$SOURCES/scale_main.c" main.c
    echo '#define EXTRA 0' >"only kernels.h"
    with_heddle scale.c <<'EOF'
#ifdef HD_DEVICE_PASS
#include "only kernels.h"
#else
#define EXTRA 0
#endif
HD_KERNEL void scale(float *values, float factor) { values[hd_global_id(0)] *= factor + EXTRA; }
EOF
    touch -d '1 minute ago' ./*
}

test_objects_are_reproducible() {
    mkdir a b b/tmp
    for place in a b; do
        cp "$EXAMPLES/bandwidth.c" $place
        (cd $place && succeeds heddle-cc -O2 -g -ffile-prefix-map="$PWD=." --target-cuda=sm_50,sm_90 -c bandwidth.c)
        local TMPDIR=$PWD/b/tmp
    done
    same_files a/bandwidth.o b/bandwidth.o
    for run in 1 2; do
        succeeds heddle-cc -g -grecord-gcc-switches -frecord-command-line -c "$SOURCES/scale.c"
        mv scale.o $run.o
    done
    same_files 1.o 2.o
}

test_rules_list_real_files_from_every_pass() {
    write_project
    mkdir out
    succeeds heddle-cc -MD --target-cuda -c scale.c -o out/k.o
    output=$(<out/k.d)
    says "out/k.o: scale.c" 'only\ kernels.h' heddle/kernel.h stddef.h
    # shellcheck disable=SC2162 # it undoes the rule's backslashes
    read -a words <out/k.d
    exists "${words[@]:1}"

    succeeds heddle-cc -MM -MP -MT custom scale.c
    says "custom: scale.c" 'only\ kernels.h:'
    lacks stddef.h
    succeeds heddle-cc -Wp,-MMD,kbuild.d -c scale.c
    output=$(<kbuild.d)
    says "scale.o: scale.c" kernels.h
    succeeds heddle-cc -MMD -MF - -c scale.c
    says "scale.o: scale.c" kernels.h
}

test_make_rebuilds_just_what_changed() {
    write_project
    printf 'CFLAGS = -MMD -MP\nmain: main.o scale.o\n-include *.d\n' >Makefile
    export CC=heddle-cc HEDDLE_TARGET_CUDA=ON
    succeeds make && scales ./main
    succeeds make --question
    touch -d '30 seconds ago' main ./*.o
    echo '#define EXTRA 1' >"only kernels.h"
    succeeds make -o "$BUILD/include/heddle.h" && succeeds ./main
    says_only 49
}

cached_build_gives() {
    succeeds ccache heddle-cc -MD "${@:2}" -c scale.c -o scale.o
    succeeds heddle-cc scale.o main.c && succeeds ./a.out
    says_only "$1"
}

test_ccache_hits_and_is_never_stale() {
    write_project
    export CCACHE_DIR=$PWD/cache CCACHE_SLOPPINESS=include_file_ctime,include_file_mtime
    cached_build_gives 42 --target-cuda
    cached_build_gives 42 --target-cuda
    output=$(ccache --print-stats)
    says $'direct_cache_hit\t1'

    echo '#define EXTRA 1' >"only kernels.h"
    cached_build_gives 49 --target-cuda
    sed -i 's/^#include "only.*/#define EXTRA 2/' scale.c
    cached_build_gives 56 --target-cuda
    sed -i 's/EXTRA 2/EXTRA 3/' scale.c
    cached_build_gives 63 --target-cuda
}

test_cmake_takes_it_as_its_c_compiler() {
    write_project
    printf 'cmake_minimum_required(VERSION 3.16)\nproject(p C)\nadd_executable(main main.c scale.c)\n' >CMakeLists.txt
    CC=heddle-cc succeeds cmake -S . -B build -G Ninja -DCMAKE_C_FLAGS=--target-cuda
    succeeds cmake --build build && scales build/main
    succeeds cmake --build build
    says "no work to do"
}

run_tests "$@"
