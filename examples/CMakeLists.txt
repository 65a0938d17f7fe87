find_package(PNG)
heddle_require(PNG_FOUND "libpng for an example" libpng-dev)

foreach(name saxpy fractal bandwidth warp_sum monte_carlo)
    kernel_program(${name} SOURCES ${name}.c FLAGS --target-cuda=sm_50,sm_90 --target-spirv)
endforeach()
target_link_libraries(fractal PRIVATE PNG::PNG)

add_library(kernel_times MODULE kernel_times.c)
set_target_properties(kernel_times PROPERTIES PREFIX "")
