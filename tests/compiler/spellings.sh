#!/usr/bin/env bash
# The flags and variables for all vendors, as Heddle and as DPC++ spell them.
# shellcheck source=tests/harness.sh
source "$(dirname "$0")/../harness.sh"
kernel=$SOURCES/scale.c
export HEDDLE_PTXAS=off

# built_for TARGETS [FLAG...]
built_for() {
    succeeds heddle-cc -c "$kernel" "${@:2}"
    output=$(heddle inspect --json scale.o | jq -r '.units[].images[] | select(.format != "native").architecture' | xargs)
    says_only "$1"
}

# is_refused MESSAGE FLAG...
is_refused() {
    refuses heddle-cc -c "$kernel" "${@:2}" -o refused.o
    says "$1"
    is_absent refused.o
}

test_every_spelling_gives_the_same_object() {
    succeeds heddle-cc -c "$kernel" --target-cuda=sm_80 --target-hip=gfx90a --target-spirv -o expected.o
    gives_it() {
        succeeds "$@" -c "$kernel"
        same_files scale.o expected.o
    }
    gives_it heddle-cc --target-spirv=SPIR64 --Target-HIP=GFX90A --target-cuda=nvidia_gpu_sm_80
    gives_it heddle-cc -fsycl -fsycl-targets=spir64,amd_gpu_gfx90a,nvidia_gpu_sm_80
    gives_it heddle-cc -fsycl --target-cuda=sm_80 --target-hip=gfx90a
    gives_it heddle-cc -fsycl-targets=nvptx64-nvidia-cuda,amdgcn-amd-amdhsa,spir64-unknown-unknown-sycldevice \
        -Xsycl-target-backend=nvptx64-nvidia-cuda --cuda-gpu-arch=sm_80 -Xsycl-target-backend=amdgcn-amd-amdhsa --offload-arch=gfx90a
    gives_it env HEDDLE_TARGET_CUDA=sm_80 HEDDLE_TARGET_HIP=gfx90a HEDDLE_TARGET_SPIRV=Yes heddle-cc
    gives_it env HEDDLE_TARGET_AMD=$' gfx90a;\r' HEDDLE_TARGET_SPIRV=off heddle-cc --target-spirv --target-cuda=sm_80
}

test_dpcpps_names() {
    built_for sm_50 -fsycl-targets=nvptx64-nvidia-cuda-sycldevice
    built_for sm_86 -fsycl-targets=nvptx64-nvidia-cuda -Xsycl-target-backend --cuda-gpu-arch=sm_86
    built_for intel_gpu -fsycl-targets=intel_gpu_pvc,intel_gpu_acm_g10,intel_gpu_12_60_7
    built_for intel_gpu -fsycl-targets=spir64_gen -Xsycl-target-backend "-device pvc"
    built_for spir64 -fsycl-targets=spir64_x86_64,native_cpu
    is_refused "unknown target 'spir32'" -fsycl-targets=spir32
    is_refused "did you mean 'intel_gpu'" -fsycl-targets=intel_gpu_pcv
    is_refused "did you mean 'sm_80'" -fsycl-targets=nvidia_gpu_sm80
    is_refused "names no target" -fsycl-targets=
}

test_amd_needs_an_architecture() {
    built_for "gfx90a:sramecc-:xnack+ gfx11-generic" --target-hip=gfx11-generic,gfx90a:xnack+:sramecc-
    HEDDLE_TARGET_AMD=gfx1100 HEDDLE_TARGET_HIP=nonsense built_for gfx942 --target-hip=gfx942
    is_refused "needs an architecture" --target-hip
    is_refused "needs an architecture" -fsycl-targets=amdgcn-amd-amdhsa
    HEDDLE_TARGET_HIP=ON is_refused "HEDDLE_TARGET_HIP needs an architecture"
    is_refused "did you mean 'gfx90a'" --target-hip=90a
    is_refused "takes no suffix" --target-hip=gfx1100:xnack+
    is_refused "unknown or repeated suffix" --target-hip=gfx90a:xnack
    is_refused "write --target-cuda=sm_80" --target-hip=sm_80
}

test_each_pass_has_its_macros_and_options() {
    with_heddle macros.c <<'EOF'
#define TEXT(...) #__VA_ARGS__
#define SHOW(...) TEXT(__VA_ARGS__)
#pragma message SHOW([HD_HAS_TARGET_HIP HD_HAS_TARGET_SPIRV HD_ARCH_AMD_GPU HD_ARCH_SPIRV HD_ARCH_INTEL_GPU OWN])
HD_KERNEL void k(void) {}
EOF
    succeeds heddle-cc -c macros.c --target-hip=gfx90a,gfx1100 --target-spirv=spir64,intel_gpu \
        -Xsycl-target-backend=amd_gpu_gfx1100 -DOWN=7 -Xsycl-target-backend=spir64 "-DOWN=8 -options '-cl-opt-disable -g'"
    says "[1 1 HD_ARCH_AMD_GPU HD_ARCH_SPIRV HD_ARCH_INTEL_GPU OWN]" "[1 1 0x90a HD_ARCH_SPIRV HD_ARCH_INTEL_GPU OWN]" \
        "[1 1 0x1100 HD_ARCH_SPIRV HD_ARCH_INTEL_GPU 7]" "[1 1 HD_ARCH_AMD_GPU 1 HD_ARCH_INTEL_GPU 8]" "[1 1 HD_ARCH_AMD_GPU 1 1 OWN]"
    succeeds heddle inspect macros.o
    says_times 1 "built with -cl-opt-disable -g"
    is_refused "is for a target that is not built" --target-cuda -Xsycl-target-backend=spir64 -DA
    is_refused "exactly one kind of target" --target-cuda --target-spirv -Xsycl-target-backend -DA
}

test_the_help_lists_every_vendor() {
    succeeds heddle-cc --help
    says --target-hip=gfx HEDDLE_TARGET_SPIRV gfx1201 gfx12-generic intel_gpu sm_121 --target-native
}

test_native_takes_this_machines_devices() {
    built_for "" --target-native
    export LD_LIBRARY_PATH=$PROGRAMS/stand_in STAND_IN_GPUS=86,37,86,90
    built_for "sm_86 sm_90" --target-native
    succeeds heddle-cc -c "$kernel" --target-native
    says "leaves out cuda:1" sm_37
    use_opencl pocl
    built_for "sm_86 sm_90 gfx942 spir64" --target-native --target-hip=gfx942
    SYCL_BE=junk is_refused SYCL_BE --target-native
}

run_tests "$@"
