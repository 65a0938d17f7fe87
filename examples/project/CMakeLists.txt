# cmake -S . -B build -DCMAKE_PREFIX_PATH=HEDDLE -DHEDDLE_TARGET_CUDA=sm_80,sm_90 && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(squares C CXX Fortran)
find_package(Heddle 0.1 REQUIRED)

add_library(kernels STATIC)
heddle_target_sources(kernels kernels.c)
target_link_libraries(kernels PUBLIC Heddle::heddle)

add_executable(from_c main.c)
add_executable(from_cxx main.cpp)
add_executable(from_fortran main.f90)
foreach(program from_c from_cxx from_fortran)
    target_link_libraries(${program} PRIVATE kernels)
endforeach()
