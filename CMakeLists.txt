cmake_minimum_required(VERSION 3.16...3.20)

if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
    include(cmake/Embedded.cmake)
    return()
endif()

file(STRINGS include/heddle/version.h version_line REGEX "define HD_VERSION")
string(REGEX MATCH "[0-9]+" version_number "${version_line}")
math(EXPR major "${version_number} / 10000")
math(EXPR minor "${version_number} / 100 % 100")
math(EXPR patch "${version_number} % 100")
project(Heddle VERSION ${major}.${minor}.${patch} LANGUAGES C DESCRIPTION "Single-source parallel programming for plain C")

option(HEDDLE_ARRAYS "Build the library of <heddle/array.h>" OFF)
option(HEDDLE_TESTS "Build the tests, examples and benchmarks" OFF)
option(HEDDLE_WERROR "Treat warnings as errors" OFF)
set(HEDDLE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined (needs clang 22 as the compiler)")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

include(cmake/OlderCMake.cmake)
include(cmake/Dependencies.cmake)

add_compile_options(-std=gnu17) # CMake knows that standard from 3.21 on
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)

# Also given to heddle-cc, for the project's own kernel files.
set(heddle_flags -D_GNU_SOURCE -Wall -Wextra -Wshadow -Wstrict-prototypes)
if(HEDDLE_WERROR)
    list(APPEND heddle_flags -Werror)
endif()
if(HEDDLE_SANITIZE)
    list(APPEND heddle_flags -fsanitize=${HEDDLE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${HEDDLE_SANITIZE})
endif()
add_compile_options(${heddle_flags})
include_directories(include src)

include(cmake/KernelPrograms.cmake)
add_subdirectory(src)
add_subdirectory(packaging)
if(SKBUILD)
    add_subdirectory(python)
endif()

if(HEDDLE_TESTS)
    enable_testing()
    find_package(MPI COMPONENTS C)
    heddle_require(MPI_C_FOUND "MPI for its tests" libopenmpi-dev)
    add_subdirectory(examples)
    add_subdirectory(bench)
    add_subdirectory(tests)
endif()
