# The library of algorithms: kernels like any user's, built by this tree's heddle-cc.

set(default_CUDA sm_50,sm_80)
set(default_HIP gfx90a,gfx942,gfx11-generic,gfx12-generic)
set(default_SPIRV ON)

# choose_targets(FAMILY NAME...): the first CMake variable of these names that is set, or else the environment's.
function(choose_targets family)
    set(value "${default_${family}}")
    list(REVERSE ARGN)
    foreach(name IN LISTS ARGN)
        if(DEFINED ENV{${name}})
            set(value "$ENV{${name}}")
        endif()
    endforeach()
    foreach(name IN LISTS ARGN)
        if(DEFINED ${name})
            set(value "${${name}}")
        endif()
    endforeach()
    string(REPLACE ";" "," value "${value}")
    set(algorithm_targets_${family} "${value}" CACHE INTERNAL "")
    set(environment ${environment} "HEDDLE_TARGET_${family}=${value}" PARENT_SCOPE)
endfunction()

# heddle-cc reads the values, so that they mean here what they mean for any program.
set(environment --unset=HEDDLE_TARGET_AMD)
choose_targets(CUDA HEDDLE_TARGET_CUDA)
choose_targets(HIP HEDDLE_TARGET_HIP HEDDLE_TARGET_AMD)
choose_targets(SPIRV HEDDLE_TARGET_SPIRV)

set(flags -std=gnu17 -fvisibility=hidden -ffp-contract=off -fno-strict-aliasing "-I${PROJECT_SOURCE_DIR}/src"
          "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")
if(HEDDLE_TESTS)
    list(APPEND flags ${keep_ir_for_stand_in})
endif()
if(NOT HEDDLE_SANITIZE AND NOT CMAKE_BUILD_TYPE STREQUAL Debug)
    list(APPEND flags -g0)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/src" *.c)
set(objects "")
foreach(source IN LISTS sources)
    get_filename_component(folder "${source}" DIRECTORY)
    string(MAKE_C_IDENTIFIER "${folder}" folder)
    kernel_objects(${folder} SOURCES "${PROJECT_SOURCE_DIR}/src/${source}" FLAGS ${flags}
                   LAUNCHER "${CMAKE_COMMAND}" -E env ${environment})
    list(APPEND objects ${${folder}})
endforeach()
set(algorithm_objects "${objects}" CACHE INTERNAL "")

# Never unloaded, since a recorded graph may outlive the plugin that brought its kernels in.
add_library(heddle_algorithm SHARED ${objects})
target_link_libraries(heddle_algorithm PUBLIC heddle)
target_link_options(heddle_algorithm PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
set_target_properties(heddle_algorithm PROPERTIES LINKER_LANGUAGE C INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON)
publish_library(heddle_algorithm)
