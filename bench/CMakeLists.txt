# Most peers are built by run.sh, on the machine that runs them.
kernel_program(with_heddle SOURCES with_heddle.c FLAGS --target-cuda=sm_50,sm_90 --target-spirv)
target_sources(with_heddle PRIVATE harness.c peers/heddle_queue.c)
kernel_program(groups_heddle SOURCES groups/with_heddle.c FLAGS --target-cuda=sm_50,sm_90 --target-spirv)
target_sources(groups_heddle PRIVATE groups/harness.c peers/heddle_queue.c)
kernel_program(math_heddle SOURCES math/with_heddle.c FLAGS --target-cuda=sm_50,sm_90)
target_sources(math_heddle PRIVATE math/harness.c peers/heddle_queue.c)

kernel_program(algorithms_heddle SOURCES algorithms/with_heddle.c FLAGS --target-cuda=sm_50,sm_90)
target_sources(algorithms_heddle PRIVATE algorithms/harness.c peers/heddle_queue.c)
target_compile_options(algorithms_heddle PRIVATE -fopenmp)
target_link_options(algorithms_heddle PRIVATE -fopenmp)
target_link_libraries(algorithms_heddle PRIVATE heddle_algorithm)

kernel_program(views_heddle SOURCES views/harness.c views/stencils.c views/through_views.c FLAGS --target-cuda=sm_50,sm_90)
kernel_objects(views_checked SOURCES views/through_views.c FLAGS --checked --target-cuda=sm_50,sm_90)
target_sources(views_heddle PRIVATE ${views_checked} views/copies.c peers/heddle_queue.c)
target_link_libraries(views_heddle PRIVATE heddle_algorithm)

kernel_program(trace_heddle SOURCES trace.c FLAGS --target-cuda=sm_50,sm_90 --target-spirv)

# The machine that runs a pack may have no SLEEF, so this peer is built here, for each of Heddle's levels of CPU.
find_library(HEDDLE_SLEEF_LIBRARY sleef)
heddle_require(HEDDLE_SLEEF_LIBRARY "SLEEF for a benchmark" libsleef-dev)
add_custom_target(math_sleef)
foreach(level x86-64-v2 x86-64-v3 x86-64-v4)
    add_executable(math_sleef_${level} math/with_library.c math/harness.c)
    target_compile_options(math_sleef_${level} PRIVATE -O3 -march=${level} -fno-plt -DWITH_SLEEF)
    target_link_libraries(math_sleef_${level} PRIVATE "${HEDDLE_SLEEF_LIBRARY}" m)
    add_dependencies(math_sleef math_sleef_${level})
endforeach()

add_executable(process_cost process_cost.c)
