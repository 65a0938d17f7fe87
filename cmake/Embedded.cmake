# Under FetchContent or add_subdirectory. Heddle builds itself apart while the project is configured, and is then found as if it
# were installed. So the project's flags and names never meet Heddle's, and its compiler can check the targets at once.
include("${CMAKE_CURRENT_SOURCE_DIR}/packaging/cmake/HeddleTargetVariables.cmake")
heddle_declare_targets_(OFF OFF OFF)
heddle_list_targets_(settings -D)
foreach(name CMAKE_MAKE_PROGRAM CMAKE_PREFIX_PATH HEDDLE_LLVM_CONFIG HEDDLE_CUPTI)
    if(DEFINED ${name})
        string(REPLACE ";" "\\;" value "${${name}}")
        list(APPEND settings "-D${name}=${value}")
    endif()
endforeach()

set(tree "${CMAKE_CURRENT_BINARY_DIR}/tree")
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
if(DEFINED ENV{CMAKE_BUILD_PARALLEL_LEVEL})
    set(cores $ENV{CMAKE_BUILD_PARALLEL_LEVEL})
endif()
string(REPLACE " Multi-Config" "" generator "${CMAKE_GENERATOR}")

message(STATUS "Building Heddle, which takes a few minutes the first time")
execute_process(COMMAND "${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_SOURCE_DIR}" -B "${tree}" -G "${generator}" -DCMAKE_C_FLAGS=
                        ${settings}
                RESULT_VARIABLE result OUTPUT_QUIET)
if(result EQUAL 0)
    execute_process(COMMAND "${CMAKE_COMMAND}" --build "${tree}" --parallel ${cores}
                    RESULT_VARIABLE result OUTPUT_VARIABLE log ERROR_VARIABLE log)
endif()
if(NOT result EQUAL 0)
    message("${log}")
    message(FATAL_ERROR "Heddle could not be built, for the reason above")
endif()

include("${tree}/lib/cmake/Heddle/HeddleConfig.cmake")
install(FILES "${tree}/lib/libheddle.so.0" "${tree}/lib/libheddle_algorithm.so.0" DESTINATION lib)
