#!/usr/bin/env bash
# explore.sh FIRST LAST SECONDS [FLAG...]: compares the kernels of those seeds with their reference on HEDDLE_DEVICE,
# until they or the time run out. The flags go to heddle-cc, and must name the device's target.
# BUILD is the build folder, and BATCH the number of kernels in one program. DEVICES, such as "cpu opencl", runs each
# program on several.
set -euo pipefail
if (($# < 3)); then
    echo "usage: HEDDLE_DEVICE=opencl $0 FIRST_SEED LAST_SEED SECONDS --target-spirv" >&2
    exit 2
fi
first=$1 last=$2 seconds=$3 flags=("${@:4}")
here=$(cd "$(dirname "$0")" && pwd)
build=${BUILD:-$here/../../build} batch=${BATCH:-8}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export HEDDLE_CACHE_DIR=$work/cache POCL_CACHE_DIR=$work/cache
(cd "$work" && "$build/bin/heddle-cc" -O1 -D_GNU_SOURCE -c "$here"/{compare,serial_groups,../fibers}.c)

run_everywhere() {
    local device status=0
    for device in ${DEVICES:-${HEDDLE_DEVICE:-cpu}}; do
        HEDDLE_DEVICE=$device timeout 120 "$work/program" || { echo "status $? on $device" && status=1; }
    done
    return $status
}

# agree SEED COUNT
agree() {
    rm -rf "$work/cache"
    "$build/tests/generate" "$1" "$2" >"$work/kernels.c" &&
        "${CLANG:-clang-22}" "@$here/reference_flags.txt" -I"$here" -I"$here/../../include" -c "$work/kernels.c" \
            -o "$work/reference.o" &&
        "$build/bin/heddle-cc" -O2 -w -D_GNU_SOURCE -ffp-contract=off -I"$here" "${flags[@]}" -c "$work/kernels.c" -o "$work/kernels.o" &&
        "$build/bin/heddle-cc" -I"$here" "$work"/{compare,serial_groups,fibers,kernels}.o "$work/reference.o" -lm -o "$work/program" &&
        run_everywhere
} >"$work/log" 2>&1

kernels=0 failed=0
for ((seed = first; seed <= last && SECONDS < seconds; seed += count)); do
    count=$((last - seed < batch ? last - seed + 1 : batch))
    ((kernels += count))
    if agree "$seed" "$count"; then continue; fi

    # A crash or a refused build names no kernel, so each is tried alone.
    cp "$work/log" "$work/batch.log"
    before=$failed
    for ((alone = seed; alone < seed + count; alone++)); do
        agree "$alone" 1 || { echo "seed $alone failed:" && head -n 12 "$work/log" && ((++failed)); }
    done
    if ((failed == before)); then
        echo "the $count seeds from $seed fail only together:" && head -n 12 "$work/batch.log" && ((++failed))
    fi
done
echo "seeds $first to $((seed - 1)): $kernels kernels, $failed failed"
((failed == 0))
