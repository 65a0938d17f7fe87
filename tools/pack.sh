#!/usr/bin/env bash
# Gathers the tests and benchmarks into BUILD_FOLDER/pack, for a machine that has a GPU and no LLVM.
# usage: pack.sh BUILD_FOLDER
set -euo pipefail
build=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."
unset HEDDLE_TARGET_{CUDA,HIP,AMD,SPIRV}
pack=$build/pack
rm -rf "$pack"
mkdir -p "$pack/lib"

cp -r --parents tests/harness.sh tests/runtime/{lifetime,hardware}.sh tests/messages/lifetime.sh \
    tests/{checked,stress}/devices.sh tests/trace/{common.sh,devices.sh,hardware.sh,trace.jq,plain.cu} tests/math/same_bits.sh \
    tests/mpi/{common,devices}.sh tests/projects/applications.sh examples/applications/*.h bench "$pack"
cp tools/pack_run.sh "$pack/run"
(cd "$build" && cp --parents bin/heddle lib/libheddle{,_algorithm}.so.0 lib/heddle/trace_{recorder,cupti}.so \
    examples/{saxpy,bandwidth,warp_sum,heat3d,conjugate_gradients,n_body,lattice_boltzmann,monte_carlo} \
    bench/{with_heddle,groups_heddle,algorithms_heddle,views_heddle,trace_heddle,math_heddle,math_sleef_x86-64-v?,process_cost} tests/message_{scenarios,plugin.so} \
    tests/{algorithms,stresses,ranks,checks,trace_scenarios,mistakes,conformance,differential,plugin_host,plugin_?.so,scenarios_{cpu,sm_50,sm_80,sm_90a,sm_120,everywhere}} \
    tests/math/check_math "$pack")
[[ ! -e $build/examples/with_cublas ]] || cp "$build/examples/with_cublas" "$pack/examples"

mkdir "$pack/python"
cp -r "$build"/tools/python/lib/python3*/site-packages/{heddle,array_api_strict} "$pack/python"
cp -r --parents tests/arrays examples/tones.py pyproject.toml "$pack"
"$build/bin/heddle-cc" -O2 -shared -fPIC --target-cuda --target-hip=gfx942 --target-spirv tests/arrays/kernels.c -o "$pack/python/kernels.so"

# The programs above are for Open MPI. The other machine links these if it has MPICH.
for program in examples/applications/heat3d tests/mpi/ranks; do
    # shellcheck disable=SC2046
    "$build/bin/heddle-cc" -O2 -D_GNU_SOURCE --target-cuda=sm_50,sm_90 --target-hip=gfx942 --target-spirv $(pkg-config --cflags mpich) \
        -c "$program.c" -o "$pack/lib/${program##*/}_mpich.o"
done
HEDDLE_DEVICE=cpu TEST_SEED=1 "$build/tests/math/check_math" hashes >"$pack/tests/math/hashes.txt"

# The other machine's processor is not known, so clang's OpenMP peer comes in several builds.
clang-22 -O2 -c bench/harness.c -o "$pack/bench/harness.o"
gcc -O2 -fopenmp -c bench/algorithms/harness.c -o "$pack/bench/algorithms_harness.o"
for processor in x86-64-v3 x86-64-v4 znver3 znver4 znver5 icelake-server sapphirerapids; do
    peer=(clang-22 -O3 -Wno-pass-failed "-march=$processor" -fopenmp bench/peers/host_memory.c)
    "${peer[@]}" bench/with_openmp.c "$pack/bench/harness.o" -o "$pack/bench/with_clang_$processor"
    "${peer[@]}" bench/algorithms/with_openmp.c "$pack/bench/algorithms_harness.o" -lm -o "$pack/bench/algorithms_clang_$processor"
    "${peer[@]}" -D_GNU_SOURCE bench/applications/conjugate_gradients.c -lm -o "$pack/bench/conjugate_gradients_clang_$processor"
    "${peer[@]}" -D_GNU_SOURCE -ffast-math bench/applications/n_body.c -lm -o "$pack/bench/n_body_clang_$processor"
done

cp "$(command -v jq)" "$pack/bin"
ldd "$pack"/{bin/{heddle,jq},tests/{conformance,math/check_math},examples/lattice_boltzmann,bench/{with_clang,math_sleef}_x86-64-v3} |
    awk '$1 ~ /^lib(cjson|elf|jq|onig|cmocka|omp|sleef|mpc|mpfr|gmp|png)/ { print $3 }' | xargs cp -t "$pack/lib"
tar -C "$build" -czf "$build/heddle-pack.tar.gz" pack
echo "Copy $build/heddle-pack.tar.gz to the other machine, unpack it, and run pack/run."
