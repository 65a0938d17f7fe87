# Random kernels, compared with the same source as plain clang builds it. That build traps on undefined behaviour.
file(GLOB sources CONFIGURE_DEPENDS differential/generator/*.c)
add_executable(generate ${sources})

set(folder "${CMAKE_CURRENT_SOURCE_DIR}/differential")
# The single seeds show arrays shared by the ways of a branch, a division that LLVM vectorises wrongly, a warp that
# reaches a barrier in two parts, and a tail call that writes local memory.
add_custom_command(OUTPUT random_kernels.c DEPENDS generate VERBATIM
                   COMMAND generate 1 32 500000 12 1000000 12 1001027 1 1001130 1 1006011 1 1000053 1 > random_kernels.c)
set(reference_sources random_kernels.c "${folder}/serial_groups.c" "${CMAKE_CURRENT_SOURCE_DIR}/fibers.c")
file(GLOB reference_headers CONFIGURE_DEPENDS differential/*.h fibers.h "${PROJECT_SOURCE_DIR}/include/heddle/*.h")
add_custom_command(OUTPUT random_reference.o VERBATIM
                   DEPENDS ${reference_sources} ${reference_headers} differential/reference_flags.txt
                   COMMAND "${HEDDLE_CLANG}" "@${folder}/reference_flags.txt" "-I${folder}" "-I${PROJECT_SOURCE_DIR}/include"
                           -r ${reference_sources} -o random_reference.o)
kernel_program(differential SOURCES "${here}/random_kernels.c"
               FLAGS ${every_vendor} --target-cuda=sm_90 -ffp-contract=off -w --save-temps=obj "-I${folder}")
target_sources(differential PRIVATE random_reference.o differential/compare.c)

set(random_host_kernels "${here}/stand_in/random_kernels.so")
add_custom_command(OUTPUT "${random_host_kernels}" VERBATIM DEPENDS differential stand_in cuda/host_build.sh cuda/host_build.awk
                   COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/cuda/host_build.sh" "${HEDDLE_CLANG}" "${random_host_kernels}"
                           differential.objects/random_kernels.sm_50.optimized.ll)
add_custom_target(random_host_kernels ALL DEPENDS "${random_host_kernels}")

register(differential.stand_in variants "${on_stand_in};STAND_IN_KERNELS=${random_host_kernels}" differential)
register(differential.cpu variants "${on_cpu}" differential)
register(differential.cpu_streaming variants "${streaming}" differential)
register(differential.hip variants "${on_hip}" differential)
register_script(differential differential/differential.sh variants "")
