# Tells CTest of each test. Those labelled "runtime" are the ones worth running under a sanitizer.

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/no-opencl-drivers")

# register(NAME LABEL ENVIRONMENT COMMAND...)
function(register name label environment)
    add_test(NAME ${name} COMMAND ${ARGN})
    if(HEDDLE_SANITIZE)
        # A failed allocation must give NULL, a forked child may start threads, and an exit need not take a second. PoCL need
        # only compile once.
        list(APPEND environment ASAN_OPTIONS=allocator_may_return_null=1 POCL_WORK_GROUP_SPECIALIZATION=0
             "TSAN_OPTIONS=allocator_may_return_null=1 halt_on_error=1 die_after_fork=0 atexit_sleep_ms=20")
    endif()
    list(APPEND environment "BUILD=${PROJECT_BINARY_DIR}" "CLANG=${HEDDLE_CLANG}"
         "TOOLS=${PROJECT_SOURCE_DIR}/build/tools" "OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/no-opencl-drivers")
    set_tests_properties(${name} PROPERTIES LABELS ${label} ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()

# register_script(PREFIX SCRIPT LABEL ENVIRONMENT): one test for each of its functions.
function(register_script prefix script label environment)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
    file(STRINGS ${script} text REGEX "^test_")
    string(REGEX MATCHALL "test_[a-z0-9_]+\\(\\)" functions "${text}")
    foreach(function IN LISTS functions)
        string(REGEX REPLACE "^test_|\\(\\)" "" name ${function})
        register(${prefix}.${name} ${label} "${environment}" bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}" test_${name})
    endforeach()
endfunction()

set(here "${CMAKE_CURRENT_BINARY_DIR}")
set(on_cpu HEDDLE_DEVICE=cpu HEDDLE_NUM_THREADS=3)
set(on_stand_in HEDDLE_DEVICE=cuda "LD_LIBRARY_PATH=${here}/stand_in" "STAND_IN_KERNELS=${stand_in_kernels}")
set(streaming ${on_cpu} "LD_LIBRARY_PATH=${here}/small_cache")

register(unit runtime "" unit)
register(conformance.cpu runtime "${on_cpu}" conformance)
register(conformance.stand_in runtime "${on_stand_in}" conformance)
register(conformance.cpu_streaming variants "${streaming}" conformance "merges_*")
register(conformance.cpu_v2 variants "${streaming};HEDDLE_CPU_ARCH=x86-64-v2" conformance)
register(conformance.cpu_32_bits variants "HEDDLE_DEVICE=cpu;TEST_LARGE=1" conformance "*32_bits*")

register_script(lifetime.cpu runtime/lifetime.sh runtime "${on_cpu}")
register_script(lifetime.stand_in runtime/lifetime.sh runtime "${on_stand_in}")
register_script(selection runtime/selection.sh runtime "")
register_script(stand_in runtime/stand_in.sh runtime "")
register_script(visibility runtime/visibility.sh runtime OPENCL_DRIVER=pocl)
register_script(inspect tool/inspect.sh runtime "")

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" compiler/*.sh)
foreach(script IN LISTS scripts)
    get_filename_component(name ${script} NAME_WE)
    register_script(${name} ${script} compiler HEDDLE_DEVICE=cpu)
endforeach()

find_path(HEDDLE_CUDA_INCLUDE cuda.h PATHS /usr/local/cuda/include ENV CUDA_HOME PATH_SUFFIXES include)
if(HEDDLE_CUDA_INCLUDE)
    add_executable(header_agreement cuda/header_agreement.c)
    target_include_directories(header_agreement SYSTEM PRIVATE "${HEDDLE_CUDA_INCLUDE}")
    register(cuda.header_agreement variants "" header_agreement)
endif()

include(fuzz/fuzz.cmake)
include(hip/hip.cmake)
include(opencl/opencl.cmake)
include(algorithm/algorithm.cmake)
include(checked/checked.cmake)
include(trace/trace.cmake)
include(mpi/mpi.cmake)
include(stress/stress.cmake)
include(language/link.cmake)
include(language/messages.cmake)

# These have no test that a sanitizer's build runs, and take long to build.
if(HEDDLE_SANITIZE)
    return()
endif()
include(differential/differential.cmake)
include(language/benchmarks.cmake)
include(language/debug.cmake)
include(projects/projects.cmake)
register_script(arrays arrays/devices.sh variants "")
register_script(manual manual/manual.sh variants "")
register_script(stored stored/objects.sh variants "")
add_subdirectory(math)

# The longest start first, so that no core is idle at the end.
set_tests_properties(packages.a_project_fetches_it_from_a_git_url hip.targets.conformance_links_for_other_architectures
                     conformance.pocl.as_it_is arrays.on_the_emulated_amd_gpu arrays.on_pocl arrays.on_the_cpu
                     arrays.extensions_on_pocl PROPERTIES COST 60)
