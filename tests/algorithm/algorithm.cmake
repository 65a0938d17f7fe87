# The algorithms on each device. The program shares the conformance suite's fixture.
file(GLOB sources CONFIGURE_DEPENDS algorithm/*.c)
kernel_program(algorithms SOURCES ${sources} FLAGS ${every_vendor} -ffp-contract=off ${keep_ir_for_stand_in}
                                                   "-I${PROJECT_SOURCE_DIR}/src")
target_sources(algorithms PRIVATE conformance/fixture.c)
target_link_libraries(algorithms PRIVATE heddle_algorithm testing Threads::Threads)

register(algorithms.cpu runtime "${on_cpu}" algorithms)
register(algorithms.cpu_v2 variants "HEDDLE_DEVICE=cpu;HEDDLE_NUM_THREADS=1;HEDDLE_CPU_ARCH=x86-64-v2" algorithms)
register_script(algorithm_library algorithm/library.sh compiler "")

if(algorithm_targets MATCHES sm_50)
    list(TRANSFORM sources REPLACE ".*/(.+)\\.c" "${here}/algorithms.objects/\\1.o")
    set(modules ${sources} ${algorithm_objects} "${here}/stresses.objects/kernels.o")
    list(TRANSFORM modules REPLACE "\\.o$" ".sm_50.optimized.ll")
    set(kernels "${here}/stand_in/algorithms.so")
    add_custom_command(OUTPUT "${kernels}" VERBATIM
                       DEPENDS algorithms stresses heddle_algorithm stand_in cuda/host_build.sh cuda/host_build.awk
                       COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/cuda/host_build.sh" "${HEDDLE_CLANG}" "${kernels}" ${modules})
    add_custom_target(stand_in_algorithms ALL DEPENDS "${kernels}")
    # The GPU must take the image that was built for the host.
    register(algorithms.stand_in runtime
             "HEDDLE_DEVICE=cuda;STAND_IN_GPUS=75;LD_LIBRARY_PATH=${here}/stand_in;STAND_IN_KERNELS=${kernels}" algorithms)
endif()
if(algorithm_targets MATCHES gfx942)
    register(algorithms.hip runtime "${on_hip}" algorithms)
endif()
if(algorithm_targets MATCHES spirv)
    register_script(algorithms.pocl algorithm/opencl.sh runtime "${on_pocl}")
    register_script(algorithms.pocl algorithm/largest_block.sh variants "${on_pocl}")
endif()
