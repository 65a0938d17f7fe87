#!/usr/bin/env bash
# Builds the GPU entry points of --save-temps' "*.optimized.ll" files for the host, so that the stand-in driver can run
# them. That tests all of the compiler up to NVPTX's code generator, and the grids that the runtime plans.
# usage: host_build.sh CLANG OUTPUT.so FILE.ll...
set -euo pipefail
clang=$1 output=$2
shift 2
objects=()
for file in "$@"; do
    {
        sed -E -e '/^target /d' -e '/^declare .*@llvm\.nvvm\.read/d' \
            -e 's/ptx_kernel //; s/byval\(\[[0-9]+ x i8\]\) //; s/@llvm\.nvvm\.read\.ptx\.sreg\./@read./g' "$file"
        echo '@stand_in_indices = external global [9 x i32]'
        index=0
        for register in {tid,ctaid,ntid}.{x,y,z}; do
            echo "define internal i32 @read.$register() alwaysinline {"
            echo "  %value = load i32, ptr getelementptr (i32, ptr @stand_in_indices, i64 $((index++)))"
            echo '  ret i32 %value'
            echo '}'
        done
    } | "$clang" -O1 -fPIC -msse4.2 -Wno-override-module -x ir -c - -o "$file.o"
    objects+=("$file.o")
done
"$clang" -shared "${objects[@]}" -o "$output" -L"$(dirname "$output")" -l:libcuda.so.1 -lm
