# The two modules that `heddle trace` has a program load.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/heddle")
set(CMAKE_SHARED_MODULE_PREFIX "")

add_library(heddle_spool STATIC spool.c)
target_link_libraries(heddle_spool PUBLIC heddle_image)

add_library(trace_recorder MODULE recorder.c)
target_link_libraries(trace_recorder PRIVATE heddle_spool Threads::Threads)

include("${PROJECT_SOURCE_DIR}/cmake/Cupti.cmake")
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(fields "${CMAKE_CURRENT_BINARY_DIR}/cuda_fields.c")
generate_cuda_fields("${fields}" "${PROJECT_SOURCE_DIR}")
set(HEDDLE_CUPTI_INCLUDES "${cupti_includes}" CACHE INTERNAL "")

sources_in(sources cupti)
add_library(trace_cupti MODULE ${sources} "${fields}" ../runtime/backends/library.c)
target_include_directories(trace_cupti SYSTEM PRIVATE ${cupti_includes})
target_compile_definitions(trace_cupti PRIVATE "HEDDLE_CUPTI=\"${HEDDLE_CUPTI}\"")
target_link_libraries(trace_cupti PRIVATE heddle heddle_image Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(trace_cupti PRIVATE LINKER:-z,nodelete)
set_target_properties(trace_cupti PROPERTIES INSTALL_RPATH "$ORIGIN/.." BUILD_WITH_INSTALL_RPATH ON)

install(TARGETS trace_recorder trace_cupti DESTINATION lib/heddle COMPONENT tools)
