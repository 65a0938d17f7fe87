# The library of arrays. Its kernels are built for the same targets as the algorithms'.

set(flags -std=gnu17 -fvisibility=hidden -ffp-contract=off -fno-strict-aliasing -g0 "-I${PROJECT_SOURCE_DIR}/src"
          "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")
heddle_list_targets_(settings "")
if(HEDDLE_ARRAYS_CPU_LEVEL)
    list(APPEND settings HEDDLE_ONLY_CPU_LEVEL_=${HEDDLE_ARRAYS_CPU_LEVEL})
endif()
set(launcher "${CMAKE_COMMAND}" -E env ${settings})

kernel_objects(objects SOURCES kernels/moves.c kernels/draws.c kernels/bins.c FLAGS ${flags} LAUNCHER ${launcher})
foreach(dtype complex128 complex64 float64 float32 bool8 int8 int16 int32 int64 uint8 uint16 uint32 uint64)
    set(families unary quotients logic folds routines)
    if(NOT dtype MATCHES "^uint") # they take the signed dtypes' kernels
        list(APPEND families sums)
    endif()
    if(dtype MATCHES "float|complex")
        list(PREPEND families math tiles systems)
    endif()
    if(dtype MATCHES "complex")
        list(PREPEND families fourier)
    endif()
    list(TRANSFORM families REPLACE ".+" "kernels/\\0.c")
    kernel_objects(${dtype} SOURCES ${families} FLAGS ${flags} -DDTYPE=${dtype} LAUNCHER ${launcher})
    list(APPEND objects ${${dtype}})
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.c fourier/*.c libraries/*.c)
add_library(heddle_array SHARED ${sources} ${objects})
target_link_libraries(heddle_array PUBLIC heddle heddle_algorithm PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(heddle_array PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/algorithm/exports.map"
                    LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
set_target_properties(heddle_array PROPERTIES INSTALL_RPATH "$ORIGIN" BUILD_WITH_INSTALL_RPATH ON)
publish_library(heddle_array)
