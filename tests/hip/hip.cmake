# The stand-in for HIP, and the tests of the AMD target and back end.

# The emulator checks every address itself, and would be too slow under a sanitizer.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS hip/emulator/*.c)
add_library(gfx942_emulator OBJECT ${sources})
target_include_directories(gfx942_emulator SYSTEM PRIVATE "${llvm_includedir}")
target_compile_options(gfx942_emulator PRIVATE -O3 -g1 -ffp-contract=off -fno-sanitize=all)
target_link_libraries(gfx942_emulator PUBLIC "${HEDDLE_LLVM_LIBRARY}")

add_library(hip_calls OBJECT hip/stand_in_devices.c hip/stand_in_kernels.c ${stand_in_sources})
target_compile_definitions(hip_calls PRIVATE STAND_IN_FOR_HIP)
set(parts hip_calls gfx942_emulator)
stand_in_library(hip_stand_in amdhip64 6 ${parts})
stand_in_library(hip_stand_in_5 amdhip64 5 ${parts} WITHOUT hipGetDevicePropertiesR0600)
stand_in_library(hip_stand_in_without_launch amdhip64 6 ${parts} WITHOUT hipModuleLaunchKernel)
stand_in_library(hip_stand_in_without_optional amdhip64 6 ${parts} WITHOUT hipGetErrorName hipGetErrorString
                 hipMallocManaged hipHostRegister hipGetStreamDeviceId hipEventElapsedTime hipGraphAddMemcpyNode1D)

add_custom_command(OUTPUT probes.hsaco DEPENDS hip/probes.c hip/probes.h VERBATIM
                   COMMAND "${HEDDLE_CLANG}" --target=amdgcn-amd-amdhsa -mcpu=gfx942:xnack- -nogpulib -ffreestanding -O2
                           -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow -Werror
                           -mllvm -amdgpu-atomic-optimizer-strategy=DPP "${CMAKE_CURRENT_SOURCE_DIR}/hip/probes.c"
                           -o probes.hsaco)
add_executable(emulator_tests hip/emulator_tests.c probes.hsaco)
target_compile_options(emulator_tests PRIVATE -ffp-contract=off)
target_link_libraries(emulator_tests PRIVATE gfx942_emulator testing m)

kernel_program(scenarios_gfx942 SOURCES programs/scenarios.c FLAGS --target-hip=gfx942)
kernel_program(scenarios_gfx1030 SOURCES programs/scenarios.c FLAGS --target-hip=gfx1030)
kernel_program(scenarios_modes SOURCES programs/scenarios.c FLAGS --target-hip=gfx942:sramecc+:xnack+)
kernel_program(scenarios_generic SOURCES programs/scenarios.c FLAGS --target-hip=gfx9-4-generic,gfx10-3-generic)
kernel_program(hip_scenarios SOURCES hip/scenarios.c FLAGS --target-hip=gfx942,gfx9-4-generic --target-cuda=sm_50
                                                           "-I${PROJECT_SOURCE_DIR}/src" --save-temps=obj)
add_custom_command(TARGET hip_scenarios POST_BUILD VERBATIM
                   COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/cuda/host_build.sh" "${HEDDLE_CLANG}" stand_in/hip_scenarios.so
                           hip_scenarios.objects/scenarios.sm_50.optimized.ll)
add_dependencies(hip_scenarios stand_in)
set_property(TARGET hip_scenarios APPEND PROPERTY LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/cuda/host_build.awk")

add_executable(list_amd_architectures hip/list_architectures.c)
target_link_libraries(list_amd_architectures PRIVATE heddle_image)
add_executable(hip_library_agreement hip/library_agreement.c)
target_link_libraries(hip_library_agreement PRIVATE ${CMAKE_DL_LIBS})

set(on_hip HEDDLE_DEVICE=hip "LD_LIBRARY_PATH=${here}/hip_stand_in")
register(conformance.hip runtime "${on_hip}" conformance)
register(hip.emulator variants "PROBES=${here}/probes.hsaco" emulator_tests)
register_script(lifetime.hip runtime/lifetime.sh runtime "${on_hip};SCENARIOS_TARGET=gfx942")
register_script(hip.back_end hip/back_end.sh runtime "")
register_script(hip.targets hip/targets.sh compiler "")
register_script(hip.rocm hip/rocm.sh variants "")
