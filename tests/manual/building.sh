#!/usr/bin/env bash
# Runs the manual's blocks that build or install Heddle, in this checkout. They take too long for ./dev test; ./dev manual runs them.
# Where a block names a GPU, the device in HEDDLE_DEVICE takes its place, or else the CPU.
# shellcheck source=tests/manual/common.sh
source "$(dirname "$0")/common.sh"
device=${HEDDLE_DEVICE:-cpu}
export HEDDLE_DEVICE=$device PATH=${PATH#"$BUILD/bin:"}

# The home folder is the test's own.
runs_in_checkout() { runs "$1" "${2:-}"$'\n'"1i cd '$root'"$'\n'"s|~/|$PWD/|"; }

test_the_demo() {
    extract_blocks
    rm -f "$BUILD/demo/fractal.png"
    runs_in_checkout README_1.sh '/^\.\/dev test/d' # which is CI's command
    says GB/s && exists "$BUILD/demo/fractal.png"
}

test_installing() {
    extract_blocks
    runs_in_checkout get-started_1.sh
    succeeds heddle/bin/heddle-cc -O2 --target-native "$EXAMPLES/saxpy.c" -o saxpy && succeeds ./saxpy && says "y[999] = 5"
}

# The system is left as it is: apt only works out what it would install.
test_packages() {
    extract_blocks
    succeeds cpack --config "$BUILD/CPackConfig.cmake"
    mkdir heddle
    runs_in_checkout projects_3.sh 's/^sudo apt-get/apt-get --simulate/' && says "Inst heddle " "Inst libheddle0 "
    succeeds heddle/bin/heddle devices
}

test_coefficients() {
    extract_blocks
    local header=src/device/math/coefficients/exp.h
    cp -r "$root"/{.clang-format,src,tools} . && rm $header
    runs math_2.sh && same_files $header "$root/$header"
}

test_conforming() {
    extract_blocks
    local TMPDIR=$PWD # MPI leaves files there
    runs_in_checkout amd_1.sh "s/hip/$device/" && says PASSED "kernels agree"
    use_opencl pocl
    runs_in_checkout opencl_1.sh && says PASSED "kernels agree on opencl"
}

test_pip() {
    extract_blocks
    python3 -m venv environment
    local sums='import heddle as xp; assert xp.sum(xp.arange(5)) == 10'
    PATH=$PWD/environment/bin:$PATH runs_in_checkout arrays_1.sh "s|pip install .*|&\npython -c '$sums'|"
    succeeds "$BUILD/bin/heddle" inspect environment/lib/python3*/site-packages/heddle/lib/libheddle_array.so.0
    says sm_90 && lacks gfx
    succeeds "$TOOLS/python/bin/python" -c "$sums"
}

# The sweep and the benchmarks are cut short. compute-sanitizer takes only an NVIDIA GPU.
test_a_pack() {
    extract_blocks
    local TMPDIR=$PWD changes="s|^./dev pack.*|'$root/dev' pack; cp '$BUILD/heddle-pack.tar.gz' .|"
    [[ $device == cuda* ]] || changes+="; /run sanitize/d; s/ cuda / $device /"
    PATH=$TOOLS/python/bin:$PATH ROUNDS=1 runs testing_2.sh "$changes; s/run sweep [^ ]*/& 100001/; s/run bench /& cpu/"
    says "All hashes are equal." triad
}

run_tests "$@"
