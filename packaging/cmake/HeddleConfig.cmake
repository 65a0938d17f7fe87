# find_package(Heddle). docs/projects.md describes what it gives.
if(CMAKE_VERSION VERSION_LESS 3.16)
    set(Heddle_FOUND FALSE)
    set(Heddle_NOT_FOUND_MESSAGE "Heddle needs CMake 3.16 or later, and this is ${CMAKE_VERSION}")
    return()
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.16...3.25)
include("${CMAKE_CURRENT_LIST_DIR}/HeddleTargetVariables.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/HeddleSources.cmake")

function(heddle_import_ package_folder)
    get_filename_component(root "${package_folder}" REALPATH)
    get_filename_component(root "${root}/../../.." ABSOLUTE)
    if(NOT TARGET Heddle::heddle)
        add_library(Heddle::heddle SHARED IMPORTED GLOBAL)
        set_target_properties(Heddle::heddle PROPERTIES
                              IMPORTED_LOCATION "${root}/lib/libheddle.so" IMPORTED_SONAME libheddle.so.0
                              INTERFACE_INCLUDE_DIRECTORIES "${root}/include" INTERFACE_LINK_DIRECTORIES "${root}/lib"
                              INTERFACE_LINK_LIBRARIES m)
    endif()
    heddle_declare_targets_(OFF OFF OFF)
    heddle_read_targets_(flags "${root}/bin/heddle-cc")
    set(HEDDLE_CC "${root}/bin/heddle-cc" CACHE INTERNAL "")
    set(HEDDLE_COMPILE_OPTIONS "${flags}" CACHE INTERNAL "")
    set(HEDDLE_LINK_OPTIONS "-L${root}/lib" "-Wl,-rpath,${root}/lib" -lheddle -lm CACHE INTERNAL "")
    if(NOT Heddle_FIND_QUIETLY)
        list(JOIN flags " " flags)
        message(STATUS "Heddle in ${root} builds kernels for the CPU ${flags}")
    endif()
endfunction()

heddle_import_("${CMAKE_CURRENT_LIST_DIR}")
cmake_policy(POP)
