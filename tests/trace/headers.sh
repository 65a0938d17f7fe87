#!/usr/bin/env bash
# How the build finds CUPTI's headers, in made-up trees.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
unset HEDDLE_CUPTI CUDA_{HOME,PATH} CONDA_PREFIX VIRTUAL_ENV

# make_tree CUPTI_FOLDER CUDA_FOLDER, under tree/
make_tree() {
    rm -rf tree && mkdir -p "tree/$1" "tree/$2" tree/bin
    echo 'typedef unsigned long long CUdeviceptr;' >"tree/$2/cuda.h"
    echo 'enum { CUPTI_DRIVER_TRACE_CBID_cuMadeUp = 5 };' >"tree/$1/cupti_driver_cbid.h"
    printf '#include "cuda.h"\ntypedef struct cuMadeUp_params_st {\n    CUdeviceptr *dptr;\n    int count;\n} cuMadeUp_params;\n' \
        >"tree/$1/generated_cuda_meta.h"
}

# configure [VARIABLE=VALUE...] cmake [FLAG...]
configure() {
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.20)
project(Trial C)
include("$TESTS/../cmake/Cupti.cmake")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
generate_cuda_fields("$PWD/fields.c" "$TESTS/..")
END
    succeeds env "$@" -S . -B build
    output=$(tr -s ' \n' ' ' <<<"$output")
}

# finds CUPTI_FOLDER CUDA_FOLDER WORDS_FOR_CONFIGURE...
finds() {
    make_tree "$1" "$2"
    install /dev/null tree/bin/nvcc && install /dev/null tree/bin/python3
    configure "${@:3}"
    says "CUPTI's headers: $PWD/tree/$1"
    output=$(<fields.c)
    says "ADDRESS_OUTPUT_FIELD(cuMadeUp_params, dptr), VALUE_FIELD(cuMadeUp_params, count)"
}

test_the_headers_are_found_in_each_layout() {
    local packages=lib/python3.12/site-packages/nvidia
    finds extras/CUPTI/include include "CUDA_HOME=$PWD/tree" cmake
    finds include include "CUDA_PATH=$PWD/tree" cmake
    finds targets/x86_64-linux/include targets/x86_64-linux/include "PATH=$PWD/tree/bin:$PATH" cmake
    finds extras/CUPTI/include include "HEDDLE_CUPTI=$PWD/tree/extras/CUPTI/lib64" cmake
    finds $packages/cuda_cupti/include $packages/cuda_runtime/include "HEDDLE_CUPTI=$PWD/tree/$packages/cuda_cupti" cmake

    # A toolkit of this machine would come before these.
    mkdir -p other/bin && install /dev/null other/bin/nvcc
    finds include include "CONDA_PREFIX=$PWD/tree" "PATH=$PWD/other/bin:$PATH" cmake
    finds $packages/cuda_cupti/include $packages/cuda_runtime/include "VIRTUAL_ENV=$PWD/tree" "PATH=$PWD/other/bin:$PATH" cmake
    finds $packages/cu13/include $packages/cu13/include "PATH=$PWD/other/bin:$PWD/tree/bin:$PATH" cmake
    finds include include HEDDLE_CUPTI=/nothing cmake "-DHEDDLE_CUPTI=$PWD/tree"
}

is_empty_table() {
    ! grep -q FIELD fields.c || fail "the table has entries"
    succeeds cc -c fields.c -I"$TESTS/../src" -I"$TESTS/../include"
}

test_missing_or_broken_headers_are_a_warning() {
    configure cmake "-DHEDDLE_CUPTI=$PWD/tree"
    says Warning "not all found" -DHEDDLE_CUPTI=FOLDER
    is_empty_table
    make_tree include include && : >tree/include/cuda.h
    configure cmake
    says Warning "do not compile"
    is_empty_table
    configure cmake -DHEDDLE_CUPTI=off
    lacks Warning
    is_empty_table
}

run_tests "$@"
