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

kernel_program(scenarios_gfx942 SOURCES programs/scenarios.c FLAGS --target-hip=gfx942)

set(on_hip HEDDLE_DEVICE=hip "LD_LIBRARY_PATH=${here}/hip_stand_in")
register(conformance.hip runtime "${on_hip}" conformance)
register_script(lifetime.hip runtime/lifetime.sh runtime "${on_hip};SCENARIOS_TARGET=gfx942")
