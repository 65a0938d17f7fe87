# The build tree has the layout of an installed one, because heddle-cc finds its parts relative to itself.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
add_compile_definitions(HEDDLE_VERSION="${PROJECT_VERSION}")

function(sources_in variable)
    list(TRANSFORM ARGN APPEND "/*.c")
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
    set(${variable} ${found} PARENT_SCOPE)
endfunction()

sources_in(sources text image)
add_library(heddle_image STATIC ${sources})
target_link_libraries(heddle_image PUBLIC "${HEDDLE_ZSTD_LIBRARY}" "${HEDDLE_XXHASH_LIBRARY}")

sources_in(sources runtime)
add_library(heddle_runtime OBJECT ${sources})
# So that AddressSanitizer can follow an allocation back to the program's own line.
target_compile_options(heddle_runtime PRIVATE -fno-omit-frame-pointer)
set_source_files_properties(runtime/extra_math.c PROPERTIES COMPILE_OPTIONS -fno-math-errno) # or it would need libm
set_source_files_properties(runtime/checked/backtrace.c PROPERTIES COMPILE_OPTIONS "-idirafter${HEDDLE_BACKTRACE_INCLUDE}")
target_include_directories(heddle_runtime SYSTEM PUBLIC "${HEDDLE_OPENCL_INCLUDE}")
target_link_libraries(heddle_runtime PUBLIC heddle_image "${HEDDLE_BACKTRACE_LIBRARY}" Threads::Threads ${CMAKE_DL_LIBS})

# Never unloaded, since its threads and the drivers outlive a plugin that brought it in.
add_library(heddle SHARED)
target_link_libraries(heddle PRIVATE heddle_runtime)
target_link_options(heddle PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/runtime/exports.map"
                    LINKER:-z,nodelete LINKER:--gc-sections LINKER:-Bsymbolic-functions)

# publish_library(TARGET): names it libTARGET.so.0, and has -lheddle find it.
function(publish_library target)
    set_target_properties(${target} PROPERTIES SUFFIX .so.0)
    add_custom_command(TARGET ${target} POST_BUILD WORKING_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}" VERBATIM
                       COMMAND "${CMAKE_COMMAND}" -P "${PROJECT_SOURCE_DIR}/cmake/WriteLinkerScript.cmake")
    install(TARGETS ${target} DESTINATION lib COMPONENT runtime)
endfunction()
publish_library(heddle)

add_subdirectory(trace)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS tool/trace/page.html)
file(READ tool/trace/page.html page HEX)
string(REGEX REPLACE "(..)" "0x\\1," page "${page}")
write_if_changed("${CMAKE_CURRENT_BINARY_DIR}/page_template.c" "const unsigned char page_template[] = {${page}0};\n")

sources_in(sources tool)
add_executable(heddle_tool ${sources} "${CMAKE_CURRENT_BINARY_DIR}/page_template.c")
# The demangler is static: with the system's libstdc++ loaded, a driver that brings a newer one would not load.
target_link_libraries(heddle_tool PRIVATE heddle_runtime heddle_spool "${HEDDLE_CJSON_LIBRARY}" "${HEDDLE_ELF_LIBRARY}"
                                          -l:libsupc++.a)
add_dependencies(heddle_tool trace_recorder trace_cupti)
set_target_properties(heddle_tool PROPERTIES OUTPUT_NAME heddle)

sources_in(sources compiler/support)
add_library(heddle_compiler_support STATIC ${sources})
target_link_libraries(heddle_compiler_support PUBLIC heddle_image)

sources_in(sources compiler/driver)
add_executable(heddle-cc ${sources})
target_compile_definitions(heddle-cc PRIVATE HEDDLE_CLANG="${HEDDLE_CLANG}" HEDDLE_CLANG_VERSION="${llvm_version}")
target_link_libraries(heddle-cc PRIVATE heddle_compiler_support)

add_executable(heddle-probe compiler/probe/main.c)
target_link_libraries(heddle-probe PRIVATE heddle_runtime)

sources_in(sources compiler/ir compiler/passes compiler/targets compiler/lower)
add_executable(heddle-lower ${sources})
target_include_directories(heddle-lower SYSTEM PRIVATE "${llvm_includedir}")
target_link_libraries(heddle-lower PRIVATE heddle_compiler_support "${HEDDLE_LLVM_LIBRARY}" "${HEDDLE_SPIRV_TOOLS_LIBRARY}"
                                           -l:libstdc++.so.6 m)
target_compile_definitions(heddle-lower PRIVATE HEDDLE_LLD="${llvm_bindir}/ld.lld")
set_target_properties(heddle-lower heddle-probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/heddle"
                                                           INSTALL_RPATH_USE_LINK_PATH ON)

# The library that is linked into kernels. Its module flags go, so that they cannot clash with a user's.
set(device_library "${PROJECT_BINARY_DIR}/lib/heddle/device.bc")
set(parts "")
function(device_part name source)
    depend_through(on_headers ${name}.d)
    add_custom_command(OUTPUT ${name}.bc DEPENDS "${source}" ${on_headers} VERBATIM
                       COMMAND "${HEDDLE_CLANG}" -std=c17 -O2 ${ARGN} -ffreestanding -ffp-contract=off
                               "-I${PROJECT_SOURCE_DIR}/include" "-I${CMAKE_CURRENT_SOURCE_DIR}" -D__HEDDLE__=1 -DHD_DEVICE_PASS=1
                               -Wall -Wextra -Werror -MD -MF ${name}.d -c -emit-llvm "${source}" -o ${name}.bc)
    set(parts ${parts} ${name}.bc PARENT_SCOPE)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS device/*.c)
foreach(source IN LISTS sources)
    get_filename_component(name "${source}" NAME_WE)
    device_part(${name} "${source}" -Xclang -disable-llvm-passes)
endforeach()

# The math is simplified here, once, and not in each program.
sources_in(sources device/math)
set(simplified -fno-vectorize -fno-slp-vectorize -fno-math-errno)
foreach(source IN LISTS sources)
    file(RELATIVE_PATH name "${CMAKE_CURRENT_SOURCE_DIR}/device" "${source}")
    string(MAKE_C_IDENTIFIER ${name} name)
    device_part(${name}_double "${source}" ${simplified})
    device_part(${name}_float "${source}" ${simplified} -DSINGLE_PRECISION -Wdouble-promotion -Wimplicit-float-conversion)
endforeach()
# x86-64 passes a pair of floats as a vector, and a loop that has one in it is not vectorised.
add_custom_command(OUTPUT "${device_library}" DEPENDS ${parts} VERBATIM
                   COMMAND "${CMAKE_COMMAND}" -E make_directory "${PROJECT_BINARY_DIR}/lib/heddle"
                   COMMAND "${llvm_bindir}/llvm-link" ${parts} -o linked.bc
                   COMMAND "${llvm_bindir}/opt" --strip-named-metadata --strip-debug -passes=scalarizer linked.bc
                           -o "${device_library}")

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include/*.h")
foreach(header IN LISTS headers)
    configure_file("${PROJECT_SOURCE_DIR}/${header}" "${PROJECT_BINARY_DIR}/${header}" COPYONLY)
endforeach()

# All that heddle-cc needs in order to work.
add_custom_target(heddle_toolchain ALL DEPENDS "${device_library}")
add_dependencies(heddle_toolchain heddle-cc heddle-lower heddle-probe heddle)

add_subdirectory(algorithm)
if(HEDDLE_ARRAYS)
    add_subdirectory(array)
endif()

install(TARGETS heddle_tool DESTINATION bin COMPONENT tools)
install(TARGETS heddle-cc DESTINATION bin COMPONENT compiler)
install(FILES "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libheddle.so" DESTINATION lib COMPONENT compiler)
install(TARGETS heddle-lower heddle-probe DESTINATION libexec/heddle COMPONENT compiler)
install(FILES "${device_library}" DESTINATION lib/heddle COMPONENT compiler)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include" DESTINATION . COMPONENT compiler)
