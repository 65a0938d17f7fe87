# The sources that each vendor's stand-in is built with.
file(GLOB stand_in_sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*.c")

# stand_in_library(FOLDER NAME VERSION OBJECT_LIBRARY... [WITHOUT symbol...]): FOLDER/libNAME.so.VERSION
function(stand_in_library folder name version)
    cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "WITHOUT")
    add_library(${folder} SHARED)
    target_link_libraries(${folder} PRIVATE ${arg_UNPARSED_ARGUMENTS} m Threads::Threads ${CMAKE_DL_LIBS})
    set_target_properties(${folder} PROPERTIES OUTPUT_NAME ${name} SOVERSION ${version}
                                               LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/${folder}")
    if(arg_WITHOUT)
        file(CONFIGURE OUTPUT ${folder}.map CONTENT "{ local: ${arg_WITHOUT}; };")
        target_link_options(${folder} PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/${folder}.map")
    endif()
endfunction()
