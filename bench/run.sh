#!/usr/bin/env bash
# Runs Heddle and its peers in turns, and prints each figure beside its target.
# usage: run.sh BUILD_FOLDER [gpu] [cpu] [opencl] [tools] [gpu_groups] [cpu_groups] [gpu_math] [cpu_math]
#                            [gpu_algorithms] [cpu_algorithms] [gpu_views] [cpu_views] [gpu_trace] [cpu_trace]
#                            [gpu_applications] [cpu_applications] [ranks] [gpu_arrays] [cpu_arrays] [gpu_linalg]
#                            [cpu_linalg] [scale]
# ROUNDS (default 3) sets the turns, and WORKS limits the kernels. BUILD_FOLDER/bench/results.tsv gets a line for each
# figure: machine, section, who, work, unit, figure.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
build=$(cd "$1" && pwd)
shift
out=$build/bench
results=$out/results.tsv
read -ra works <<<"${WORKS:-}"

has() { command -v "$1" >/dev/null; }
note() { echo "$*" >&2; }

# device_named ID: its name, with a CPU's cores.
device_named() {
    "$build/bin/heddle" devices | awk -v id="$1" '$1 == id {
        cores = id ~ /^cpu/ ? $3 " cores of " : ""
        sub(/.* [GM]iB +/, ""); gsub(/\((R|TM)\)/, ""); print cores $0 }'
}
declare -A machines=([cpu]=$(device_named cpu:0) [gpu]=$(device_named cuda:0))

# record SECTION WHO COMMAND...: the command prints lines of work, figure and unit.
record() {
    local machine=${machines[cpu]}
    [[ $1 != gpu* ]] || machine=${machines[gpu]}
    note "  $1: $2"
    "${@:3}" | awk -F '\t' -v OFS='\t' -v machine="$machine" -v section="$1" -v who="$2" \
        '{ print machine, section, who, $1, $3, $2 }' >>"$results"
}

in_turns() { for ((round = 0; round < ${ROUNDS:-3}; round++)); do "$@"; done; }

gpu_turn() {
    HEDDLE_DEVICE=cuda record gpu heddle "$out/with_heddle" 28 "${works[@]}"
    has nvcc || return 0
    record gpu nvcc "$out/with_cuda" 28 "${works[@]}"
    record gpu by_hand "$out/with_cuda_by_hand" 28 copy_float copy_byte
}

has_gpu() { [[ -n ${machines[gpu]} ]] || ! note "No NVIDIA GPU: its rows are left out."; }

bench_gpu() {
    has_gpu || return 0
    if has nvcc; then
        nvcc -O3 -arch=native "$here"/{with_cuda,peers/cuda_stream}.cu "$out/harness.o" -o "$out/with_cuda"
        nvcc -O3 -arch=native -DBY_HAND "$here"/{with_cuda,peers/cuda_stream}.cu "$out/harness.o" -o "$out/with_cuda_by_hand"
    fi
    in_turns gpu_turn
}

cpu_level() { "$build/bin/heddle" devices | awk '$1 == "cpu:0" { print $2 }'; }

# packed_peer NAME: a pack has clang's builds ready, for a machine without clang.
packed_peer() {
    local processor
    for processor in $(gcc -march=native -Q --help=target | awk '$1 == "-march=" { print $2 }') $(cpu_level); do
        [[ -x $out/$1_$processor ]] && echo "$out/$1_$processor" && return
    done
    return 0
}

# clang_peer NAME SOURCE HARNESS
clang_peer() {
    has clang-22 || { packed_peer "$1" && return; }
    clang-22 -O3 -march=native -fopenmp "$here/$2" "$here/peers/host_memory.c" "$out/$3" -lm -o "$out/$1"
    echo "$out/$1"
}

cpu_turn() {
    local size=25
    (($(nproc) <= 4)) || size=27 # several times any cache
    HEDDLE_DEVICE=cpu record cpu heddle "$out/with_heddle" $size "${works[@]}"
    OMP_PROC_BIND=true record cpu gcc "$out/with_gcc" $size "${works[@]}"
    [[ -z $1 ]] || OMP_PROC_BIND=true record cpu clang "$1" $size "${works[@]}"
}

bench_cpu() {
    gcc -O3 -march=native -fopenmp "$here"/{with_openmp,peers/host_memory}.c "$out/harness.o" -o "$out/with_gcc"
    in_turns cpu_turn "$(clang_peer with_clang with_openmp.c harness.o)"
}

# on_driver TOOL COMMAND...: with one of the OpenCL drivers that ./dev installs.
on_driver() { OCL_ICD_VENDORS=$build/tools/$1/etc/OpenCL/vendors HEDDLE_DEVICE=opencl "${@:2}"; }

opencl_turn() {
    local chosen=("${works[@]}") driver
    ((${#chosen[@]})) || chosen=(copy mul add triad copy_float copy_float_prime stencil_float launch launch_wait)
    for driver in pocl intel; do
        record $driver heddle on_driver $driver "$out/with_heddle" 25 "${chosen[@]}"
        record $driver opencl_c on_driver $driver "$out/with_opencl" 25 "${chosen[@]}"
        GROUP=1024 record $driver opencl_c_1024 on_driver $driver "$out/with_opencl" 25 "${chosen[@]}"
    done
}

# All run on the OpenCL driver that comes with DPC++. DPC++'s cache is off unless it is asked for.
dpcpp_turn() {
    local cost=$out/process_cost dpcpp=$build/tools/dpcpp
    record dpcpp heddle "$cost" compile_four 5 "$build/bin/heddle-cc" -O2 --target-cuda=sm_90 --target-hip=gfx942 \
        --target-spirv -c "$here/../examples/saxpy.c" -o "$out/timed.o"
    record dpcpp icpx "$cost" compile_four 3 "$dpcpp/bin/icpx" -fsycl -O2 -c "$here/saxpy.cpp" -o "$out/timed.o"
    record dpcpp heddle on_driver dpcpp "$cost" first_result 11 "$build/examples/saxpy"
    SYCL_CACHE_PERSISTENT=1 SYCL_CACHE_DIR=$out/sycl_cache LD_LIBRARY_PATH=$dpcpp/lib \
        record dpcpp icpx on_driver dpcpp "$cost" first_result 11 "$out/saxpy_sycl"
    LD_LIBRARY_PATH=$dpcpp/lib record dpcpp icpx_default on_driver dpcpp "$cost" first_result 11 "$out/saxpy_sycl"
    record dpcpp driver_alone on_driver dpcpp "$cost" first_result 11 "$out/opencl_start"
}

has_drivers() {
    [[ -d $build/tools/pocl && -d $build/tools/intel && -d $build/tools/dpcpp ]] ||
        ! note "OpenCL's drivers and DPC++ are not installed: their rows are left out."
}

bench_opencl() {
    has_drivers || return 0
    gcc -O2 "$here"/{with_opencl,peers/opencl_queue}.c "$out/harness.o" -l:libOpenCL.so.1 -o "$out/with_opencl"
    gcc -O2 "$here/opencl_start.c" -l:libOpenCL.so.1 -o "$out/opencl_start"
    "$build/tools/dpcpp/bin/icpx" -fsycl -O2 "$here/saxpy.cpp" -o "$out/saxpy_sycl"
    in_turns opencl_turn
    in_turns dpcpp_turn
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

gpu_groups_turn() {
    HEDDLE_DEVICE=cuda record gpu_groups heddle "$out/groups_heddle" gpu "${works[@]}"
    ! has nvcc || record gpu_groups nvcc "$out/groups_cuda" gpu "${works[@]}"
}

bench_gpu_groups() {
    has_gpu || return 0
    ! has nvcc || nvcc -O3 -arch=native "$here"/{groups/with_cuda,peers/cuda_stream}.cu "$out/groups_harness.o" -o "$out/groups_cuda"
    in_turns gpu_groups_turn
}

cpu_groups_turn() {
    local has_peers=$1 driver
    HEDDLE_DEVICE=cpu record cpu_groups heddle "$out/groups_heddle" cpu "${works[@]}"
    $has_peers || return 0
    for driver in pocl intel; do
        record cpu_groups $driver on_driver $driver env -C "$here/groups" "$out/groups_opencl" cpu "${works[@]}"
    done
    LD_LIBRARY_PATH=$build/tools/dpcpp/lib record cpu_groups dpcpp on_driver dpcpp "$out/groups_sycl" cpu reduce
}

bench_cpu_groups() {
    has_drivers || { in_turns cpu_groups_turn false && return; }
    gcc -O2 "$here"/{groups/with_opencl,peers/opencl_queue}.c "$out/groups_harness.o" -l:libOpenCL.so.1 -lm -o "$out/groups_opencl"
    "$build/tools/dpcpp/bin/icpx" -fsycl -O3 "$here/groups/with_sycl.cpp" "$out/groups_harness.o" -o "$out/groups_sycl"
    in_turns cpu_groups_turn true
}

gpu_math_turn() {
    HEDDLE_DEVICE=cuda record gpu_math heddle "$out/math_heddle" gpu "${works[@]}"
    ! has nvcc || record gpu_math nvcc "$out/math_cuda" gpu "${works[@]}"
}

bench_gpu_math() {
    has_gpu || return 0
    ! has nvcc || nvcc -O3 -arch=native "$here"/{math/with_cuda,peers/cuda_stream}.cu "$out/math_harness.o" -o "$out/math_cuda"
    in_turns gpu_math_turn
}

# All have one thread, so that the figures are of the functions and not of the thread pools.
cpu_math_turn() {
    HEDDLE_DEVICE=cpu HEDDLE_NUM_THREADS=1 record cpu_math heddle "$out/math_heddle" cpu "${works[@]}"
    record cpu_math sleef "$out/math_sleef_$(cpu_level)" cpu "${works[@]}"
    record cpu_math glibc "$out/math_glibc" cpu "${works[@]}"
}

bench_cpu_math() {
    gcc -O3 -march=native -fno-plt "$here/math/with_library.c" "$out/math_harness.o" -lm -o "$out/math_glibc"
    in_turns cpu_math_turn
}

gpu_algorithms_turn() {
    HEDDLE_DEVICE=cuda record gpu_algorithms heddle "$out/algorithms_heddle" gpu "${works[@]}"
    [[ ! -x $out/algorithms_cub ]] || record gpu_algorithms cub "$out/algorithms_cub" gpu "${works[@]}"
}

bench_gpu_algorithms() {
    has_gpu || return 0
    ! has nvcc || [[ $out/algorithms_cub -nt $here/algorithms/with_cub.cu && $out/algorithms_cub -nt $here/algorithms/harness.c ]] ||
        nvcc -O3 -arch=native "$here"/{algorithms/with_cub,peers/cuda_stream}.cu "$out/algorithms_harness.o" -lgomp -o "$out/algorithms_cub"
    in_turns gpu_algorithms_turn
}

# The harness makes its data with OpenMP, whose idle threads must leave the cores to Heddle's.
cpu_algorithms_turn() {
    OMP_WAIT_POLICY=passive HEDDLE_DEVICE=cpu record cpu_algorithms heddle "$out/algorithms_heddle" cpu "${works[@]}"
    OMP_PROC_BIND=true record cpu_algorithms gcc "$out/algorithms_gcc" cpu "${works[@]}"
    OMP_PROC_BIND=true record cpu_algorithms gnu_parallel "$out/algorithms_gnu_parallel" cpu "${works[@]}"
    [[ -z $1 ]] || OMP_PROC_BIND=true record cpu_algorithms clang "$1" cpu "${works[@]}"
}

bench_cpu_algorithms() {
    gcc -O3 -march=native -fopenmp -c "$here/peers/host_memory.c" -o "$out/host_memory.o"
    gcc -O3 -march=native -fopenmp "$here/algorithms/with_openmp.c" "$out"/{algorithms_harness,host_memory}.o -o "$out/algorithms_gcc"
    g++ -O3 -march=native -fopenmp "$here/algorithms/with_gnu_parallel.cpp" "$out"/{algorithms_harness,host_memory}.o -o "$out/algorithms_gnu_parallel"
    in_turns cpu_algorithms_turn "$(clang_peer algorithms_clang algorithms/with_openmp.c algorithms_harness.o)"
}

bench_gpu_views() { ! has_gpu || HEDDLE_DEVICE=cuda in_turns record gpu_views heddle "$out/views_heddle" 28 "${works[@]}"; }

bench_cpu_views() { HEDDLE_DEVICE=cpu in_turns record cpu_views heddle "$out/views_heddle" $(($(nproc) <= 4 ? 25 : 27)) "${works[@]}"; }

traced() { "$build/bin/heddle" trace "$@" 2>"$out/trace_summary.txt"; }

# added_by_trace WORK COUNT SLICES: a turn's time without and with a trace, and the difference for each of its slices.
added_by_trace() {
    { "$out/trace_heddle" "$1" "$2" && traced "$out/trace_heddle" "$1" "$2"; } | xargs |
        awk -v work="$1" -v slices="$3" 'NF == 2 {
            printf "%s_untraced\t%s\tns\n%s\t%s\tns\n%s_slice\t%.1f\tns\n", work, $1, work, $2, work, ($2 - $1) / slices }'
    grep -q "^\(touch .*\|step\) $2 " <(tr -s ' ' <"$out/trace_summary.txt") || { note "the trace of '$1' is not whole" && false; }
}

# The same kernels, by the program's events and by the trace.
kernel_times() {
    traced -o "$out/trace.json" "$out/trace_heddle" kernel 200 | awk '{ printf "kernel_by_events\t%.2f\tus\n", $1 / 1000 }'
    sed -n 's/.*"name":"spin","cat":"kernel".*"dur":\([0-9.]*\).*/\1/p' "$out/trace.json" | sort -n |
        awk '{ times[NR] = $1 } END { if (NR) printf "kernel\t%s\tus\n", times[int(NR / 2) + 1] }'
}

gpu_trace_turn() {
    record gpu_trace heddle added_by_trace launch 200000 3
    record gpu_trace heddle kernel_times
    [[ ! -x $out/trace_cupti ]] || record gpu_trace heddle "$out/trace_cupti"
}

bench_gpu_trace() {
    has_gpu || return 0
    ! has nvcc || nvcc -O3 -arch=native "$here/trace_cupti.cu" -lcupti -o "$out/trace_cupti" || note "nvcc finds no CUPTI: its row is left out."
    HEDDLE_DEVICE=cuda in_turns gpu_trace_turn
}

# Five million launches are ten million slices.
cpu_trace_turn() {
    record cpu_trace heddle added_by_trace launch 2000000 2
    record cpu_trace heddle added_by_trace region 2000000 1
    record cpu_trace heddle kernel_times
    record cpu_trace heddle "$out/process_cost" ten_million 1 "$build/bin/heddle" trace -o /dev/null "$out/trace_heddle" launch 5000000 2>/dev/null
}

bench_cpu_trace() { HEDDLE_DEVICE=cpu in_turns cpu_trace_turn; }

export OMPI_ALLOW_RUN_AS_ROOT{,_CONFIRM}=1

# rate WORK COMMAND...: an application's figure, if it finds its answer right.
rate() { "${@:2}" </dev/null | awk -v work="$1" '$2 ~ /\/s$/ { print work "\t" $1 "\t" $2 }'; }

# applications_turn SECTION "TWIN..." "NAME ARGUMENT..."...
applications_turn() {
    local job words twin program
    for job in "${@:3}"; do
        read -ra words <<<"$job"
        [[ -z ${WORKS:-} || " $WORKS " == *" ${words[0]} "* ]] || continue
        record "$1" heddle rate "${words[0]}" "$build/examples/${words[0]}" "${words[@]:1}"
        for twin in $2; do
            program=$out/${words[0]}_$twin
            [[ -x $program ]] || program=$(packed_peer "${words[0]}_$twin")
            [[ -z $program ]] || OMP_PROC_BIND=true record "$1" "$twin" rate "${words[0]}" "$program" "${words[@]:1}"
        done
    done
}

bench_gpu_applications() {
    has_gpu || return 0
    local twins=
    if has nvcc; then
        twins=nvcc
        nvcc -O3 -arch=native "$here/applications/heat3d.cu" -o "$out/heat3d_nvcc" &
        nvcc -O3 -arch=native "$here/applications/conjugate_gradients.cu" -o "$out/conjugate_gradients_nvcc" &
        nvcc -O3 -arch=native --use_fast_math "$here/applications/n_body.cu" -o "$out/n_body_nvcc"
        wait
    fi
    HEDDLE_DEVICE=cuda in_turns applications_turn gpu_applications "$twins" "heat3d 512 500" "conjugate_gradients 256" "n_body 1056"
}

# openmp_twins NAME COMPILER
openmp_twins() {
    local flags=(-O3 -march=native -fopenmp -D_GNU_SOURCE "$here/peers/host_memory.c" -lm)
    OMPI_CC=$2 MPICH_CC=$2 mpicc "$here/applications/heat3d.c" "${flags[@]}" -o "$out/heat3d_$1"
    "$2" "$here/applications/conjugate_gradients.c" "${flags[@]}" -o "$out/conjugate_gradients_$1"
    "$2" "$here/applications/n_body.c" "${flags[@]}" -ffast-math -o "$out/n_body_$1"
}

bench_cpu_applications() {
    local jobs=("heat3d 256 100" "conjugate_gradients 128" "n_body 64")
    (($(nproc) <= 4)) || jobs=("heat3d 512 50" "conjugate_gradients 192" "n_body 256")
    openmp_twins gcc gcc
    ! has clang-22 || openmp_twins clang clang-22
    HEDDLE_DEVICE=cpu in_turns applications_turn cpu_applications "gcc clang" "${jobs[@]}"
}

# Each rank has one thread and a cube of 256^3 cells.
weak_scaling() {
    local most
    most=$(nproc)
    for count in 1 "$most"; do
        HEDDLE_NUM_THREADS=1 OMP_NUM_THREADS=1 OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe \
            rate "$count" mpirun -n "$count" --bind-to none "$1" 256 50 $((256 * count))
    done | awk -v most="$most" '{ rates[NR] = $2 }
        END { printf "one_rank\t%s\tGcells/s\nall_ranks\t%s\tGcells/s\nefficiency\t%.1f\t%%\n", rates[1], rates[2], 100 * rates[2] / rates[1] / most }'
}

ranks_turn() {
    record ranks heddle weak_scaling "$build/examples/heat3d"
    record ranks mpi weak_scaling "$out/heat3d_gcc"
}

bench_ranks() { openmp_twins gcc gcc && HEDDLE_DEVICE=cpu in_turns ranks_turn; }

python=${PYTHON:-python3}

# arrays_turn SECTION SIDE LIBRARY...
arrays_turn() {
    local library
    for library in heddle "${@:3}"; do record "$1" "$library" "$python" "$here/arrays.py" "$library" "$2" "${works[@]}"; done
    CUDA_CACHE_DISABLE=1 record "$1" heddle "$python" "$here/arrays_start.py"
}

bench_cpu_arrays() { HEDDLE_DEVICE=cpu in_turns arrays_turn cpu_arrays 5000 numpy; }
bench_gpu_arrays() { ! has_gpu || HEDDLE_DEVICE=cuda in_turns arrays_turn gpu_arrays 10000 cupy torch; }

# linalg_turn SECTION SIDE PEER: "own" is Heddle without the libraries that it can do without.
linalg_turn() {
    local library own=(matmul_float32 fft_1024 fft_4096)
    for library in heddle "$3"; do record "$1" "$library" "$python" "$here/linalg.py" "$library" "$2" "${works[@]}"; done
    HEDDLE_SKIP_LIBRARIES=openblas,cublas,cufft record "$1_own" heddle "$python" "$here/linalg.py" heddle "$2" "${own[@]}"
    record "$1_own" "$3" "$python" "$here/linalg.py" "$3" "$2" "${own[@]}"
}

bench_cpu_linalg() { HEDDLE_DEVICE=cpu in_turns linalg_turn cpu_linalg 2048 numpy; }
bench_gpu_linalg() { ! has_gpu || HEDDLE_DEVICE=cuda in_turns linalg_turn gpu_linalg 4096 cupy; }

# One turn, since it takes minutes.
bench_scale() { [[ ! -x $build/bin/heddle-cc ]] || HEDDLE_DEVICE=cpu record scale heddle "$here/scale.sh" "$build"; }

sections=(gpu cpu opencl tools gpu_groups cpu_groups gpu_math cpu_math gpu_algorithms cpu_algorithms gpu_views cpu_views
    gpu_trace cpu_trace gpu_applications cpu_applications ranks gpu_arrays cpu_arrays gpu_linalg cpu_linalg scale)
(($#)) || set -- "${sections[@]}"
for section in "$@"; do
    [[ " ${sections[*]} " == *" $section "* ]] || { note "unknown section '$section'; the sections are ${sections[*]}" && exit 2; }
done
: >"$results"
gcc -O2 -c "$here/harness.c" -o "$out/harness.o"
gcc -O2 -c "$here/groups/harness.c" -o "$out/groups_harness.o"
gcc -O2 -c "$here/math/harness.c" -o "$out/math_harness.o"
gcc -O2 -fopenmp -c "$here/algorithms/harness.c" -o "$out/algorithms_harness.o"
for section in "$@"; do "bench_$section"; done
python3 -B "$here/report.py" "$results"
