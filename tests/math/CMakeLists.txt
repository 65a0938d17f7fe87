# The math library's tests. See docs/math.md.
find_library(HEDDLE_MPFR_LIBRARY mpfr)
heddle_require(HEDDLE_MPFR_LIBRARY "MPFR for its tests" libmpfr-dev)
find_library(HEDDLE_MPC_LIBRARY mpc)
heddle_require(HEDDLE_MPC_LIBRARY "MPC for its tests" libmpc-dev)

# Kernels of both precisions, with the flags given.
set(objects "")
function(add_kernels name source)
    kernel_objects(${name}_float SOURCES ${source} FLAGS -g0 ${ARGN} -DSINGLE_PRECISION)
    kernel_objects(${name}_double SOURCES ${source} FLAGS -g0 ${ARGN})
    set(objects ${objects} ${${name}_float} ${${name}_double} PARENT_SCOPE)
endfunction()

set(targets ${every_vendor} --target-cuda=sm_90)
add_kernels(real real_kernels.c ${targets} -ffp-contract=off --save-temps=obj)
add_kernels(mixed mixed_kernels.c ${targets} -ffp-contract=off --save-temps=obj)
add_kernels(O0 everything.c ${every_vendor} -DVARIANT=everything_O0 -O0)
add_kernels(fast everything.c ${every_vendor} -DVARIANT=everything_fast -ffast-math -Wno-nan-infinity-disabled)

kernel_program(check_math SOURCES every_float.c long_ranges.c FLAGS ${targets})
target_sources(check_math PRIVATE ${objects} accuracy.c constants.c flags.c hard_cases.c hashes.c main.c reference.c
                                  samples.c search.c sweep.c complex_accuracy.c complex_cases.c complex_special_values.c)
target_compile_options(check_math PRIVATE -ffp-contract=off)
target_link_libraries(check_math PRIVATE "${HEDDLE_MPC_LIBRARY}" "${HEDDLE_MPFR_LIBRARY}" Threads::Threads)

register_script(math devices.sh math "")
register_script(math images.sh math HEDDLE_DEVICE=cpu)
