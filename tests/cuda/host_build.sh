#!/usr/bin/env bash
# Builds the GPU entry points of --save-temps' "*.optimized.ll" files for the host, so that the stand-in driver can run
# them. That tests all of the compiler up to NVPTX's code generator, and the grids that the runtime plans.
# usage: host_build.sh CLANG OUTPUT.so FILE.ll...
set -euo pipefail
clang=$1 output=$2
shift 2
# Two libraries may be built from one file at once, so each has its own objects.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
objects=()
for file in "$@"; do
    [[ -e $file || ! -e ${file%%.sm_*}.o ]] || continue # its source has no kernels
    object=$work/${#objects[@]}.o
    awk -f "$(dirname "$0")/host_build.awk" "$file" |
        "$clang" -O1 -fPIC -msse4.2 -Wno-override-module -x ir -c - -o "$object"
    objects+=("$object")
done
"$clang" -shared -Wl,--no-undefined "${objects[@]}" -o "$output" -L"$(dirname "$output")" -l:libcuda.so.1 -lm
