# The peers are built by run.sh, on the machine that runs them.
kernel_program(with_heddle SOURCES with_heddle.c FLAGS --target-cuda=sm_50,sm_90 --target-spirv)
target_sources(with_heddle PRIVATE harness.c peers/heddle_queue.c)
kernel_program(groups_heddle SOURCES groups/with_heddle.c FLAGS --target-cuda=sm_50,sm_90 --target-spirv)
target_sources(groups_heddle PRIVATE groups/harness.c peers/heddle_queue.c)

add_executable(process_cost process_cost.c)
