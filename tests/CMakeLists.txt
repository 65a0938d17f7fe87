find_library(HEDDLE_CMOCKA_LIBRARY cmocka)
heddle_require(HEDDLE_CMOCKA_LIBRARY "cmocka for its tests" libcmocka-dev)
add_library(testing STATIC testing.c)
target_link_libraries(testing PUBLIC "${HEDDLE_CMOCKA_LIBRARY}")

add_executable(unit unit/architectures.c unit/container.c unit/cpu.c unit/grid.c unit/main.c)
target_link_libraries(unit PRIVATE heddle_runtime testing)

set(HEDDLE_TEST_TARGETS "" CACHE STRING "More target flags for the conformance suite, such as --target-native")
set(every_vendor --target-cuda=sm_50 --target-hip=gfx942 --target-spirv ${HEDDLE_TEST_TARGETS})

# The conformance suite. Some of its files only declare kernels, and are built by the plain compiler.
set(plain_sources copies devices fixture graph_lifetimes memory native queues)
list(TRANSFORM plain_sources REPLACE ".+" "conformance/\\0.c")
file(GLOB kernel_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" conformance/*.c)
list(REMOVE_ITEM kernel_sources ${plain_sources})
set(cubin_target --target-cuda=sm_90)
if(HEDDLE_SANITIZE)
    # These are the compiler's business, and take half of the suite's time.
    list(REMOVE_ITEM kernel_sources conformance/merging.c)
    set(cubin_target "")
endif()
list(TRANSFORM kernel_sources REPLACE "conformance/(.+)\\.c" "\\1" OUTPUT_VARIABLE kernel_files)
kernel_program(conformance SOURCES ${kernel_sources} FLAGS ${every_vendor} ${cubin_target} -ffp-contract=off --save-temps=obj)
target_sources(conformance PRIVATE ${plain_sources})
target_link_libraries(conformance PRIVATE testing Threads::Threads ${CMAKE_DL_LIBS})

# Programs for the scripts in runtime/.
kernel_program(scenarios_cpu SOURCES programs/scenarios.c FLAGS --save-temps=obj)
foreach(architecture sm_50 sm_80 sm_90a sm_120)
    kernel_program(scenarios_${architecture} SOURCES programs/scenarios.c FLAGS --target-cuda=${architecture} --save-temps=obj)
endforeach()
kernel_program(scenarios_everywhere SOURCES programs/scenarios.c
               FLAGS --target-cuda=sm_80,sm_90 --target-hip=gfx90a,gfx942,gfx1100 --target-spirv ${HEDDLE_TEST_TARGETS})
foreach(factor 2 3)
    kernel_objects(plugin_${factor} SOURCES programs/plugin.c FLAGS ${every_vendor} -DFACTOR=${factor} --save-temps=obj)
    add_library(plugin_${factor} MODULE ${plugin_${factor}})
    set_target_properties(plugin_${factor} PROPERTIES LINKER_LANGUAGE C PREFIX "")
    target_link_libraries(plugin_${factor} PRIVATE heddle)
endforeach()
add_executable(plugin_host programs/plugin_host.c)
target_link_libraries(plugin_host PRIVATE heddle ${CMAKE_DL_LIBS})

# A runtime that takes the CPU's cache for tiny.
add_library(small_cache SHARED unit/small_cache.c)
target_link_libraries(small_cache PRIVATE heddle_runtime)
target_link_options(small_cache PRIVATE LINKER:--wrap=hd_cache_bytes
                    "LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/runtime/exports.map")
set_target_properties(small_cache PROPERTIES OUTPUT_NAME heddle SOVERSION 0 LIBRARY_OUTPUT_DIRECTORY small_cache)

include(stand_in/stand_in.cmake)
add_library(cuda_calls OBJECT cuda/stand_in_devices.c cuda/stand_in_kernels.c cuda/threads.c fibers.c ${stand_in_sources})
set_source_files_properties(cuda/threads.c fibers.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
stand_in_library(stand_in cuda 1 cuda_calls)
stand_in_library(stand_in_without_optional cuda 1 cuda_calls WITHOUT cuGetErrorName cuGetErrorString cuMemAllocManaged
                 cuMemHostRegister_v2 cuStreamGetCtx cuEventElapsedTime cuGraphInstantiateWithFlags)
stand_in_library(stand_in_without_launch cuda 1 cuda_calls WITHOUT cuLaunchKernel)

list(TRANSFORM kernel_files REPLACE ".+" "conformance.objects/\\0.sm_50.optimized.ll" OUTPUT_VARIABLE gpu_modules)
set(stand_in_kernels "${CMAKE_CURRENT_BINARY_DIR}/stand_in/kernels.so")
add_custom_command(OUTPUT "${stand_in_kernels}" VERBATIM
                   DEPENDS conformance scenarios_sm_50 stresses plugin_2 plugin_3 stand_in cuda/host_build.sh cuda/host_build.awk
                   COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/cuda/host_build.sh" "${HEDDLE_CLANG}" "${stand_in_kernels}"
                           ${gpu_modules} scenarios_sm_50.objects/scenarios.sm_50.optimized.ll
                           unfinished.objects/callers.linked.sm_50.optimized.ll stresses.objects/kernels.sm_50.optimized.ll
                           plugin_2.objects/plugin.sm_50.optimized.ll plugin_3.objects/plugin.sm_50.optimized.ll)
add_custom_target(stand_in_kernels ALL DEPENDS "${stand_in_kernels}")

include(register.cmake)
