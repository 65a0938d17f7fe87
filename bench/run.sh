#!/usr/bin/env bash
# Runs Heddle and its peers in turns, and prints each figure beside its target.
# usage: run.sh BUILD_FOLDER [gpu] [cpu] [tools]
# ROUNDS (default 3) sets the turns, and WORKS limits the kernels. Every figure is kept in BUILD_FOLDER/bench/results.tsv.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
build=$(cd "$1" && pwd)
shift
out=$build/bench
results=$out/results.tsv
read -ra works <<<"${WORKS:-}"

has() { command -v "$1" >/dev/null; }
note() { echo "$*" >&2; }

# record SECTION WHO COMMAND...
record() {
    note "  $1: $2"
    "${@:3}" | sed "s/^/$1\t$2\t/" >>"$results"
}

in_turns() { for ((round = 0; round < ${ROUNDS:-3}; round++)); do "$@"; done; }

gpu_turn() {
    HEDDLE_DEVICE=cuda record gpu heddle "$out/with_heddle" 28 "${works[@]}"
    has nvcc || return 0
    record gpu nvcc "$out/with_cuda" 28 "${works[@]}"
    record gpu by_hand "$out/with_cuda_by_hand" 28 copy_float copy_byte
}

bench_gpu() {
    if ! "$build/bin/heddle" devices | grep -q '^cuda:'; then
        note "No NVIDIA GPU: its rows are left out."
        return
    fi
    if has nvcc; then
        nvcc -O3 -arch=native "$here/with_cuda.cu" "$out/harness.o" -o "$out/with_cuda"
        nvcc -O3 -arch=native -DBY_HAND "$here/with_cuda.cu" "$out/harness.o" -o "$out/with_cuda_by_hand"
    fi
    in_turns gpu_turn
}

# A pack has clang's builds ready, for a machine without clang.
clang_peer() {
    if has clang-22; then
        clang-22 -O3 -march=native -fopenmp "$here/with_openmp.c" "$out/harness.o" -o "$out/with_clang"
        echo "$out/with_clang"
        return
    fi
    local processor
    for processor in $(gcc -march=native -Q --help=target | awk '$1 == "-march=" { print $2 }') \
        $("$build/bin/heddle" devices | awk '$1 == "cpu:0" { print $2 }'); do
        [[ -x $out/with_clang_$processor ]] && echo "$out/with_clang_$processor" && return
    done
    return 0
}

cpu_turn() {
    local size=25
    (($(nproc) <= 4)) || size=27 # several times any cache
    HEDDLE_DEVICE=cpu record cpu heddle "$out/with_heddle" $size "${works[@]}"
    OMP_PROC_BIND=true record cpu gcc "$out/with_gcc" $size "${works[@]}"
    [[ -z $1 ]] || OMP_PROC_BIND=true record cpu clang "$1" $size "${works[@]}"
}

bench_cpu() {
    gcc -O3 -march=native -fopenmp "$here/with_openmp.c" "$out/harness.o" -o "$out/with_gcc"
    in_turns cpu_turn "$(clang_peer)"
}

tools_turn() {
    local cost=$out/process_cost cc=$build/bin/heddle-cc
    HEDDLE_DEVICE=cpu record tools heddle "$cost" hello 51 "$build/examples/saxpy"
    [[ -x $cc ]] || return 0
    record tools heddle "$cost" compile_kernel 5 "$cc" -O2 --target-cuda=sm_90 -c "$here/../examples/saxpy.c" -o "$out/timed.o"
    ! has nvcc || record tools nvcc "$cost" compile_kernel 5 nvcc -O2 -arch=sm_90 -c "$here/saxpy.cu" -o "$out/timed.o"
    record tools heddle "$cost" compile_plain 21 "$cc" -O2 -D_GNU_SOURCE -c "$here/process_cost.c" -o "$out/timed.o"
    record tools clang "$cost" compile_plain 21 clang-22 -O2 -D_GNU_SOURCE -c "$here/process_cost.c" -o "$out/timed.o"
}

bench_tools() { in_turns tools_turn; }

(($#)) || set -- gpu cpu tools
for section in "$@"; do
    [[ $section =~ ^(gpu|cpu|tools)$ ]] || { note "unknown section '$section'; use gpu, cpu or tools" && exit 2; }
done
: >"$results"
gcc -O2 -c "$here/harness.c" -o "$out/harness.o"
for section in "$@"; do "bench_$section"; done
"$build/bin/heddle" devices
echo
awk -f "$here/report.awk" "$results" "$here/targets.txt"
