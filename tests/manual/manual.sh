#!/usr/bin/env bash
# Runs the manual's code blocks, in a folder that looks like a checkout.
# shellcheck source=tests/manual/common.sh
source "$(dirname "$0")/common.sh"
export HEDDLE_DEVICE=cpu

begin() {
    extract_blocks
    ln -s "$root"/{examples,tests} . && ln -s "$BUILD" build
    cp "$EXAMPLES"/{saxpy,heat}.c .
}

# shows BLOCK [SED_SCRIPT]: its commands print each of its other lines. Numbers may differ, and a script may change both.
shows() {
    local line
    sed "${2:-}" "blocks/$1" >session
    sed -n 's/^(gdb) //p' session >typed
    output=$(bash -c "$(sed -n 's/^\$ //p' session)" <typed 2>&1 | sed -E 's/0x[0-9a-f]+|[0-9]+/N/g') || true
    while read -r line; do says "$line"; done < <(sed -E '/^\$ |^\(gdb\) |^ *\.\.\.$/d; s/0x[0-9a-f]+|[0-9]+/N/g' session)
}

test_c() {
    needs_tool python
    begin
    local arrays=$TOOLS/../wheel/lib
    # shellcheck disable=SC2046
    succeeds heddle-cc -O2 -Wall -Werror -Iblocks --target-cuda=sm_80 "$TESTS/manual/blocks.c" $(pkg-config --cflags --libs mpi-c) \
        "$arrays/libheddle_array.so.0" -Wl,-rpath,"$arrays" -lm -o blocks/all
    succeeds on_ranks 1 blocks/all
    says_only "all hold"
    same_files blocks/get-started_1.h "$EXAMPLES/saxpy.c"
    output=$(cat "$TESTS"/hip/emulator/instructions/*.c | tr -s ' ')
    while read -r line; do says "${line%% //*}"; done <blocks/amd_1.h
}

test_python() {
    needs_tool python
    begin
    with_heddle saxpy.c <<END
$(cat blocks/README_1.h)
HD_KERNEL void blur(const float *image, float *out) {
    size_t i = hd_global_id(1) * hd_global_size(0) + hd_global_id(0);
    float *own = (float *)hd_local_memory() + hd_local_id(1) * 16 + hd_local_id(0);
    *own = image[i];
    out[i] = *own / 2;
}
END
    runs arrays_2.sh
    cat >all.py <<END
$(cat blocks/arrays_1.py)
width, height, x, y = 32, 16, xp.ones(9, dtype=xp.float32), xp.ones(9, dtype=xp.float32)
image, out = xp.ones((2, height, width), dtype=xp.float32)
$(cat blocks/arrays_2.py)
assert xp.all(y == 4) and xp.all(out == 0.5)
$(cat blocks/numerics_1.py)
import sklearn
from sklearn.decomposition import PCA
samples = random.normal(size=(20, 6))
$(cat blocks/numerics_2.py)
assert isinstance(components, xp.Array) and components.shape == (20, 4)
END
    SCIPY_ARRAY_API=1 succeeds "$TOOLS/python/bin/python" all.py
}

test_compiling() {
    begin
    runs README_2.sh && says_only "y[999] = 5 on cpu:0"
    shows get-started_1.console
    shows get-started_2.console s/cuda:0/cpu:0/
    shows compiler_1.console
    runs amd_2.sh && succeeds ./saxpy
    sed '/main.c/,$d' blocks/linking_1.h >noise.c
    { sed '1,/main.c/d' blocks/linking_1.h && cat; } <<'END' | with_heddle main.c
int main(void) {
    hd_queue *q;
    float out[2];
    hd_check(hd_queue_create(&q, "cpu"));
    hd_launch(q, hd_range(2), fill, out);
    return hd_wait(q) != HD_OK || out[1] != noise(1);
}
END
    runs linking_1.sh && succeeds ./a.out
    echo 'all: heat' >Makefile
    runs get-started_2.sh && succeeds heddle inspect heat && says sm_80 sm_90
}

test_debugging() {
    begin
    runs debugging_1.sh && says "25.0 degrees"
    cp "$TESTS/manual/reverse.c" "$SOURCES/faults.c" .
    shows debugging_1.console
    shows debugging_2.console 's|&& \(.*\)\./faults$|\&\& \1./faults heap 1|; s| faults.c:| /faults.c:|; s/^    #0 .* in heap //'
    command -v ptxas >/dev/null || [[ -x /usr/local/cuda/bin/ptxas ]] || sed -i '/sm_90 (wide)/d' blocks/debugging_3.console
    shows debugging_3.console
}

test_tracing_and_ranks() {
    begin
    local TMPDIR=$PWD # MPI leaves files there
    succeeds heddle-cc -O2 heat.c -o app
    runs tracing_1.sh && exists app.json app.html
    runs tracing_2.sh && exists all.json app.rank{0,3}.json
    runs tracing_3.sh && says relax
    cp "$EXAMPLES"/applications/{heat3d.?,application.h} .
    runs clusters_1.sh 's|^mpirun.*|& 16 2|'
}

test_projects() {
    begin
    cp "$EXAMPLES"/project/{main.c,kernels.?} . && rm build
    PKG_CONFIG_PATH=$BUILD/lib/pkgconfig runs projects_2.sh && succeeds ./a.out && says_only "C: 1 4 9"
    for lines in "$(cat blocks/projects_1.cmake)" "add_executable(app main.c)"$'\n'"$(cat blocks/get-started_1.cmake)"; do
        printf 'cmake_minimum_required(VERSION 3.16)\nproject(app C)\n%s\n' "$lines" >CMakeLists.txt
        runs projects_1.sh "s|=HEDDLE |=$BUILD |" && succeeds cmake --build build && succeeds build/app && says_only "C: 1 4 9"
    done
    rm -r build
    runs algorithms_1.sh "s|-S \.|-S $root|"
}

# They are cut short.
test_testing() {
    begin
    use_opencl pocl
    runs testing_1.sh 's/ 1000 9000 / 1000 1000 /; s/ 1009000 / 1000000 /' && says_times 2 "0 failed" && says kernel_4094
    runs math_1.sh 's/50000/50/'
}

# building.sh runs these, but seldom.
test_the_slow_ones_name_commands_that_exist() {
    begin
    for block in blocks/{README_1,amd_1,arrays_1,get-started_1,math_2,opencl_1,projects_3,testing_2}.sh; do
        succeeds bash -n "$block"
        while read -r program command _; do
            case $program in
            ./dev) succeeds "$root/dev" help && says "  $command " ;;
            pack/run) grep -q "^#.* run $command " "$root/tools/pack_run.sh" || fail "a pack has no '$command'" ;;
            tools/*) exists "$root/$program" ;;
            esac
        done <"$block"
    done
}

test_no_block_is_left_out() {
    begin
    for block in blocks/*; do grep -qF "${block#*/}" "$TESTS"/{manual/{manual.sh,building.sh,blocks.c},projects/packages.sh} || fail "no test has $block"; done
}

run_tests "$@"
