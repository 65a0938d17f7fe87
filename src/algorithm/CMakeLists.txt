# The library of algorithms: kernels like any user's, built by this tree's heddle-cc.

include("${PROJECT_SOURCE_DIR}/packaging/cmake/HeddleTargetVariables.cmake")
set(default_cuda sm_50,sm_80)
set(default_hip gfx90a,gfx942,gfx11-generic,gfx12-generic)
heddle_declare_targets_(${default_cuda} ${default_hip} ON)
if(HEDDLE_TARGET_AMD AND HEDDLE_TARGET_HIP STREQUAL default_hip)
    set(HEDDLE_TARGET_HIP OFF)
endif()

# Only heddle-cc knows what the values mean. So that a mistake shows now, its driver is built once on trial.
heddle_list_targets_(settings "")
if(NOT settings STREQUAL heddle_read_settings)
    set(trial "${CMAKE_CURRENT_BINARY_DIR}/trial-cc")
    file(WRITE "${trial}.h" "#define HEDDLE_CLANG \"\"\n#define HEDDLE_CLANG_VERSION \"\"\n#define HEDDLE_VERSION \"\"\n")
    file(GLOB parts ../compiler/driver/*.c ../compiler/support/*.c ../text/*.c ../image/*.c)
    try_compile(is_built "${trial}.build" SOURCES ${parts} COPY_FILE "${trial}" OUTPUT_VARIABLE log
                COMPILE_DEFINITIONS -D_GNU_SOURCE "-include trial-cc.h"
                CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${PROJECT_SOURCE_DIR}/include;${PROJECT_SOURCE_DIR}/src;${CMAKE_CURRENT_BINARY_DIR}"
                LINK_LIBRARIES "${HEDDLE_ZSTD_LIBRARY}" "${HEDDLE_XXHASH_LIBRARY}")
    if(NOT is_built)
        message(FATAL_ERROR "heddle-cc does not compile:\n${log}")
    endif()
    heddle_read_targets_(targets "${trial}")
    set(algorithm_targets "${targets}" CACHE INTERNAL "")
    set(heddle_read_settings "${settings}" CACHE INTERNAL "")
endif()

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
    kernel_objects(${folder} SOURCES "${PROJECT_SOURCE_DIR}/src/${source}" FLAGS ${flags} LAUNCHER "${CMAKE_COMMAND}" -E env ${settings})
    list(APPEND objects ${${folder}})
endforeach()
set(algorithm_objects "${objects}" CACHE INTERNAL "")

# Never unloaded, since a recorded graph may outlive the plugin that brought its kernels in.
add_library(heddle_algorithm SHARED ${objects})
target_link_libraries(heddle_algorithm PUBLIC heddle PRIVATE heddle_image ${CMAKE_DL_LIBS})
target_link_options(heddle_algorithm PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/algorithm/exports.map"
                    LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
set_target_properties(heddle_algorithm PROPERTIES LINKER_LANGUAGE C INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON)
publish_library(heddle_algorithm)
