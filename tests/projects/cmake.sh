#!/usr/bin/env bash
# Heddle's CMake package. GENERATOR chooses one, and OLD_CMAKE the oldest CMake that it supports.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
export HEDDLE_DEVICE=cpu CMAKE_GENERATOR=${GENERATOR:-Ninja} CMAKE_PREFIX_PATH=$BUILD CC=gcc
if [[ -n ${OLD_CMAKE:-} ]]; then
    needs_tool old_cmake
    cmake() { "$TOOLS/old_cmake/bin/cmake" "$@"; }
fi

# write_project [LINE...]: with a kernel that depends on a header which only its passes read. The lines end its CMakeLists.txt.
write_project() {
    mkdir -p 'a b/private' && cd 'a b'
    cp "$SOURCES/scale_main.c" main.c
    printf '#if defined __clang__ || defined __HEDDLE__\n#error another compiler\n#endif\n' >>main.c
    echo '#define EXTRA 0' >private/extra.h
    with_heddle scale.c <<'END'
#ifdef HD_DEVICE_PASS
#include "extra.h"
#else
#define EXTRA 0
#endif
_Static_assert(sizeof WORDS == sizeof "a b", "the target's definitions");
HD_KERNEL void scale(float *values, float factor) { values[hd_global_id(0)] *= factor + EXTRA; }
END
    printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'project(p C)' 'find_package(Heddle REQUIRED)' 'add_executable(main main.c)' \
        'heddle_target_sources(main scale.c)' 'target_include_directories(main PRIVATE private)' \
        'target_compile_definitions(main PRIVATE [[WORDS="a b"]])' "$@" >CMakeLists.txt
}

builds() {
    succeeds cmake -S . -B build "$@"
    succeeds cmake --build build
}

has_images() {
    output=$(heddle inspect build/main | grep -oE '\b(sm_[0-9]+|gfx[0-9a-f]+|spir64)\b' | sort -u | xargs) || true
    says_only "$1"
}

test_the_variables_follow_cmakes_truth_and_a_change_rebuilds() {
    # shellcheck disable=SC2016 # CMake expands it
    write_project 'message(STATUS "options: ${HEDDLE_COMPILE_OPTIONS}.")'
    builds && scales build/main && has_images ""
    output=$(cmake -LH -N build)
    says "// NVIDIA GPUs" "// AMD GPUs" "// OpenCL devices" HEDDLE_TARGET_SPIRV:STRING=OFF
    builds '-DHEDDLE_TARGET_CUDA=SM_80;sm_75' -DHEDDLE_TARGET_AMD=gfx90a -DHEDDLE_TARGET_SPIRV=yes
    has_images "gfx90a sm_75 sm_80 spir64"
    succeeds cmake build
    says "options: --target-cuda=sm_75,sm_80;--target-hip=gfx90a;--target-spirv=spir64."
    HEDDLE_TARGET_SPIRV=ON builds -DHEDDLE_TARGET_CUDA=True -DHEDDLE_TARGET_AMD=n -DHEDDLE_TARGET_SPIRV=
    has_images sm_50
    rm -r build && HEDDLE_TARGET_HIP=gfx1100 builds && has_images gfx1100
}

test_mistakes_fail_when_configuring() {
    write_project
    refuses cmake -S . -B build -DHEDDLE_TARGET_CUDA=sm80
    mapfile -t lines < <(HEDDLE_TARGET_CUDA=sm80 heddle-cc -c scale.c 2>&1)
    says "did you mean" "${lines[@]}"
    refuses cmake build -DHEDDLE_TARGET_CUDA=OFF -DHEDDLE_TARGET_HIP=ON
    says "HEDDLE_TARGET_HIP needs an architecture"
    touch other.cpp && echo 'heddle_target_sources(main other.cpp)' >>CMakeLists.txt
    refuses cmake build -DHEDDLE_TARGET_HIP=OFF
    says "kernels are C"
    sed -i 's/find_package(Heddle/& 99/' CMakeLists.txt
    refuses cmake build
    says 'version "99"'
}

test_a_header_rebuilds_its_kernels_and_nothing_else_does() {
    write_project
    builds
    succeeds cmake --build build
    lacks Building Linking
    sleep 1 && echo '#define EXTRA 1' >private/extra.h
    succeeds cmake --build build
    lacks main.c
    succeeds build/main && says_only 49
}

test_the_projects_settings_still_work() {
    write_project 'target_compile_options(main PRIVATE -Werror -Wlogical-op)' 'target_precompile_headers(main PRIVATE <stdio.h>)' \
        'target_link_libraries(main m)'
    echo '#include <mpi.h>' >>scale.c
    export CCACHE_DIR=$PWD/cache CCACHE_SLOPPINESS=include_file_ctime,include_file_mtime
    for _ in 1 2; do
        rm -rf build
        CC=mpicc builds -DCMAKE_BUILD_TYPE=Release -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON -DCMAKE_UNITY_BUILD=ON \
            -DCMAKE_C_COMPILER_LAUNCHER=ccache -DHEDDLE_TARGET_CUDA=ON
        scales build/main
    done
    output=$(ccache --print-stats)
    lacks $'direct_cache_hit\t0'
}

test_clangd_reads_a_kernel_file() {
    write_project
    builds -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DHEDDLE_TARGET_CUDA=ON
    succeeds clangd-22 --check=scale.c --check-lines=1
    says "Compile command from CDB" "0 errors"
    echo 'int broken = missing;' >>scale.c
    ! output=$(clangd-22 --check=scale.c --check-lines=1 2>&1) || fail "clangd saw no mistake"
    says "undeclared identifier 'missing'"
}

test_kernels_call_the_functions_of_a_library_and_options_are_a_files_own() {
    write_project 'add_library(helpers STATIC)' 'heddle_target_sources(helpers helper.c)' 'target_link_libraries(main PRIVATE helpers)' \
        'add_library(checked SHARED)' 'heddle_target_sources(checked helper.c OPTIONS --checked "-DNOTE=a b")'
    with_heddle helper.c <<<$'HD_FUNCTION float one(void) { return 1; }\n#ifdef NOTE\nint is_checked = HD_CHECKED;\n#endif'
    printf 'float one(void);\n#define EXTRA one()\n' >private/extra.h
    builds -DHEDDLE_TARGET_CUDA=ON
    succeeds build/main && says_only 49
    has_images sm_50
    succeeds cmake --build build
    lacks Linking
    succeeds nm build/libchecked.so && says is_checked
    succeeds nm build/libhelpers.a && lacks is_checked
}

test_cxx_and_fortran_call_a_kernel() {
    succeeds cmake -S "$EXAMPLES/project" -B build -DHEDDLE_TARGET_CUDA=ON
    succeeds cmake --build build
    output=$(for language in c cxx fortran; do build/from_$language; done)
    says_only $'C: 1 4 9\nC++: 1 4 9\nFortran: 1 4 9'
}

run_tests "$@"
