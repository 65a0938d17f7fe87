# heddle trace, its subscribers, and the stand-in for CUPTI.
target_sources(unit PRIVATE trace/spool.c)
target_link_libraries(unit PRIVATE heddle_spool)

kernel_program(trace_scenarios SOURCES trace/scenarios.c FLAGS ${every_vendor} --target-cuda=sm_90)
kernel_program(trace_scenarios_checked SOURCES trace/scenarios.c FLAGS --checked)
foreach(program trace_scenarios trace_scenarios_checked)
    target_link_libraries(${program} PRIVATE heddle_algorithm Threads::Threads)
endforeach()

stand_in_library(behind_cupti driver_behind_cupti 1 cuda_calls)
add_library(watched SHARED trace/stand_in_cupti.c)
target_link_libraries(watched PRIVATE -Wl,--no-as-needed behind_cupti Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(behind_cupti PRIVATE LINKER:-Bsymbolic-functions)
add_library(cupti_file SHARED trace/cupti_file.c)
target_link_libraries(cupti_file PRIVATE -Wl,--no-as-needed watched ${CMAKE_DL_LIBS})
set_target_properties(watched PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY watched)
set_target_properties(cupti_file PROPERTIES OUTPUT_NAME cupti SOVERSION 13 LIBRARY_OUTPUT_DIRECTORY watched)
add_executable(foreign_cuda trace/foreign.c)
target_link_libraries(foreign_cuda PRIVATE watched behind_cupti)
if(HEDDLE_SANITIZE)
    target_compile_options(watched PRIVATE -fno-sanitize=function) # the driver's own types differ in name
endif()

if(HEDDLE_CUPTI_INCLUDES)
    set(with_headers HAS_CUPTI_HEADERS=1)
    add_executable(cupti_agreement trace/cupti_agreement.c)
    target_include_directories(cupti_agreement SYSTEM PRIVATE ${HEDDLE_CUPTI_INCLUDES})
    register(trace.cupti_agreement variants "" cupti_agreement)
endif()
if(EXISTS "${HEDDLE_CUDA_INCLUDE}/nvtx3/nvToolsExt.h")
    add_library(nvtx_tool MODULE trace/nvtx_tool.c)
    target_include_directories(nvtx_tool SYSTEM PRIVATE "${HEDDLE_CUDA_INCLUDE}")
    # UBSan compares function types by name, and so tells NVTX's enum from the `unsigned` that it is compatible with.
    target_compile_options(nvtx_tool PRIVATE $<$<C_COMPILER_ID:Clang>:-fno-sanitize=function>)
endif()

register_script(trace.cpu trace/devices.sh runtime "${on_cpu}")
register_script(trace.cpu_checked trace/devices.sh runtime "${on_cpu};SCENARIOS=trace_scenarios_checked")
register_script(trace.stand_in trace/devices.sh runtime "HEDDLE_DEVICE=cuda;LD_LIBRARY_PATH=${here}/stand_in")
register_script(trace.hip trace/devices.sh runtime "${on_hip}")
register_script(trace.pocl trace/devices.sh runtime "OPENCL_DRIVER=pocl;HEDDLE_DEVICE=opencl")
register_script(trace.processes trace/processes.sh runtime "")
register_script(trace.cupti trace/cupti.sh runtime "${with_headers}")
register_script(trace.headers trace/headers.sh variants "")

# A trace changes no result.
register(trace.conformance.cpu runtime "${on_cpu}" $<TARGET_FILE:heddle_tool> trace $<TARGET_FILE:conformance>)
register(trace.conformance.stand_in variants "${on_stand_in}" $<TARGET_FILE:heddle_tool> trace $<TARGET_FILE:conformance>)
