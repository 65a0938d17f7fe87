#!/usr/bin/env bash
# Times the build and the start of programs with many kernels, and with many files, at two sizes each.
# usage: scale.sh BUILD_FOLDER
set -euo pipefail
build=$(cd "$1" && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
compile=("$build/bin/heddle-cc" -O2 --target-cuda=sm_80 --target-hip=gfx942 --target-spirv)

# write_kernels FIRST COUNT
write_kernels() {
    local k
    echo '#include <heddle.h>'
    for ((k = $1; k < $1 + $2; k++)); do echo "HD_KERNEL void add_$k(long *x) { x[hd_global_id(0)] += $k; }"; done
}

# write_main COUNT: it launches each kernel, and checks their sum.
write_main() {
    local k
    echo '#include <heddle.h>'
    for ((k = 0; k < $1; k++)); do echo "HD_KERNEL void add_$k(long *x);"; done
    echo "static void (*const kernels[])(long *) = {$(seq -s, -f add_%g 0 $(($1 - 1)))};"
    echo "int main(void) {
        hd_queue *q;
        hd_check(hd_queue_create(&q, NULL));
        long *x = hd_alloc(q, HD_SHARED, sizeof *x);
        *x = 0;
        for (int k = 0; k < $1; k++) hd_launch(q, hd_range(1), kernels[k], x);
        hd_check(hd_wait(q));
        return *x != $(($1 * ($1 - 1) / 2));
    }"
}

# measure NAME FILES KERNELS_IN_EACH
measure() {
    local file
    rm -f ./*.c
    for ((file = 0; file < $2; file++)); do write_kernels $((file * $3)) "$3" >"kernels_$file.c"; done
    write_main $(($2 * $3)) >main.c
    "$build/bench/process_cost" "build_$1" 1 "${compile[@]}" ./*.c -o program
    "$build/bench/process_cost" "start_$1" 11 ./program
}

measure 500_kernels 1 500
measure 2000_kernels 1 2000
measure 50_files 50 1
measure 200_files 200 1
