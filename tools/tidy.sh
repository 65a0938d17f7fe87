#!/usr/bin/env bash
# Runs clang-tidy on every C source, and through them on every header. Kernel files are in no compilation database, so
# the flags stand here.
set -euo pipefail
cd "$(dirname "$0")/.."
flags=(-std=gnu17 -D_GNU_SOURCE -D__HEDDLE__ -Iinclude -Isrc -isystem "$(llvm-config-22 --includedir)" -fopenmp
    -Wall -Wextra -Wshadow -DFACTOR=2 -DHEDDLE_{CLANG,CLANG_VERSION,CUPTI,LLD,VERSION}'=""')
mkdir -p build/manual && tests/manual/extract.sh build/manual && flags+=(-isystem build/manual)
for folder in $(mpicc.openmpi --showme:incdirs); do flags+=(-isystem "$folder"); done
skipped=(-regex '.*/\(header_agreement\|cupti_agreement\|nvtx_tool\|with_cublas\)\.c') # unless there is a CUDA toolkit
if [[ -e /usr/local/cuda/include/cuda.h ]]; then
    flags+=(-isystem /usr/local/cuda/include)
    skipped=(-false)
fi
# The rest of GCC's headers would clash with clang's in other files.
clang-tidy-22 --quiet src/runtime/checked/backtrace.c -- "${flags[@]}" -idirafter "$(gcc -print-file-name=include)"
flags+=(-isystem "$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')" -DPy_LIMITED_API=0x030b0000)
find src python tests bench examples -name '*.c' ! -name backtrace.c ! -path '*/kernels/fourier.c' ! "${skipped[@]}" -print0 |
    xargs -0 -P "$(nproc)" -I{} clang-tidy-22 --quiet {} -- "${flags[@]}" -DDTYPE=float32
# The arrays' kernels have other code for each kind of dtype, and for the CPU.
clang-tidy-22 --quiet src/array/kernels/{fourier,tiles}.c -- "${flags[@]}" -DDTYPE=complex64
for dtype in int64 uint64 complex128; do
    others='moves|draws'
    [[ $dtype == complex* ]] || others+='|math|tiles|systems|fourier|bins'
    find src/array/kernels -regextype egrep -name '*.c' ! -regex ".*/($others)\.c" -print0 |
        xargs -0 -P "$(nproc)" -I{} clang-tidy-22 --quiet {} -- "${flags[@]}" -DDTYPE=$dtype -DHD_ARCH_CPU=1
done
find src/device/math -name '*.c' -print0 |
    xargs -0 -P "$(nproc)" -I{} clang-tidy-22 --quiet {} -- "${flags[@]}" -DSINGLE_PRECISION
