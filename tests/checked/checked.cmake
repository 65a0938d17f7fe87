# What --checked finds, on each device.
set(checked_flags --checked ${every_vendor} --target-cuda=sm_90 --save-temps=obj)
kernel_program(checks SOURCES checked/bounds.c checked/launches.c checked/waits.c FLAGS ${checked_flags})
kernel_objects(unchecked SOURCES checked/unchecked.c FLAGS ${every_vendor} --save-temps=obj)
target_sources(checks PRIVATE ${unchecked} conformance/fixture.c)
target_link_libraries(checks PRIVATE testing Threads::Threads)
kernel_program(mistakes SOURCES checked/mistakes.c FLAGS ${checked_flags})

set(kernels "${here}/stand_in/checks.so")
set(modules checks.objects/bounds checks.objects/launches checks.objects/waits unchecked.objects/unchecked
            mistakes.objects/mistakes)
list(TRANSFORM modules APPEND .sm_50.optimized.ll)
add_custom_command(OUTPUT "${kernels}" VERBATIM DEPENDS checks mistakes stand_in cuda/host_build.sh cuda/host_build.awk
                   COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/cuda/host_build.sh" "${HEDDLE_CLANG}" "${kernels}" ${modules})
add_custom_target(stand_in_checks ALL DEPENDS "${kernels}")
set(checks_on_stand_in HEDDLE_DEVICE=cuda STAND_IN_GPUS=75 "LD_LIBRARY_PATH=${here}/stand_in" "STAND_IN_KERNELS=${kernels}")

if(HEDDLE_SANITIZE)
    set(few_deaths DEATHS=2)
endif()
register_script(checked.cpu checked/devices.sh runtime "${on_cpu};${few_deaths}")
register_script(checked.stand_in checked/devices.sh runtime "${checks_on_stand_in};DEATHS=1")
register_script(checked.hip checked/devices.sh runtime "${on_hip};DEATHS=1")
register_script(checked.pocl checked/devices.sh runtime "OPENCL_DRIVER=pocl;HEDDLE_DEVICE=opencl;DEATHS=2")

# Work that is held back gives the same results.
register(conformance.cpu_checked runtime "${on_cpu};TEST_CHECKED=1" conformance)
register(algorithms.cpu_checked variants "${on_cpu};TEST_CHECKED=1" algorithms)
