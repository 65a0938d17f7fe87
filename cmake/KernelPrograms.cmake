# Builds the project's own kernel files with the heddle-cc that this tree makes.

set(HEDDLE_CC "${PROJECT_BINARY_DIR}/bin/heddle-cc")

# A file's targets are its flags' alone, whatever the variables are when the build runs.
set(without_target_variables "${CMAKE_COMMAND}" -E env --unset=HEDDLE_TARGET_CUDA --unset=HEDDLE_TARGET_HIP
                             --unset=HEDDLE_TARGET_AMD --unset=HEDDLE_TARGET_SPIRV)

# With DWARF 5, clang warns of its own assembly when it keeps that of a file without kernels.
set(keep_ir_for_stand_in --save-temps=obj -gdwarf-4)

# The stand-in's IR comes along.
function(borrow_object object original)
    string(REGEX REPLACE "\\.o$" .sm_50.optimized.ll files "${original}")
    file(GLOB files "${files}")
    get_filename_component(folder "${object}" DIRECTORY)
    add_custom_command(OUTPUT "${object}" DEPENDS "${original}" heddle_toolchain heddle-cc heddle-lower VERBATIM
                       COMMAND "${CMAKE_COMMAND}" -E copy ${files} "${original}" "${folder}")
endfunction()

# kernel_objects(VARIABLE SOURCES file... [FLAGS flag...] [LAUNCHER word...]): objects for add_executable, in a
# folder named VARIABLE.
function(kernel_objects variable)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;FLAGS;LAUNCHER")
    set(objects "")
    file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${variable}.objects")
    foreach(source IN LISTS arg_SOURCES)
        get_filename_component(source "${source}" ABSOLUTE)
        get_filename_component(name "${source}" NAME_WE)
        set(object "${CMAKE_CURRENT_BINARY_DIR}/${variable}.objects/${name}.o")
        list(APPEND objects "${object}")
        string(REPLACE "${PROJECT_BINARY_DIR}" "${HEDDLE_KERNELS_FROM}" original "${object}")
        if(HEDDLE_KERNELS_FROM AND EXISTS "${original}")
            borrow_object("${object}" "${original}")
            continue()
        endif()
        depend_through(on_headers "${object}.d")
        add_custom_command(OUTPUT "${object}" ${on_headers} VERBATIM
                           DEPENDS "${source}" heddle_toolchain heddle-cc heddle-lower
                                   "${PROJECT_BINARY_DIR}/lib/heddle/device.bc"
                           COMMAND ${without_target_variables} ${arg_LAUNCHER} "${HEDDLE_CC}" -O2 -g -fPIC
                                   ${heddle_flags} ${arg_FLAGS} -MD -MF "${object}.d" -c "${source}" -o "${object}")
    endforeach()
    set(${variable} ${objects} PARENT_SCOPE)
endfunction()

# kernel_program(NAME SOURCES file... [FLAGS flag...]), linked by the project's plain C compiler.
function(kernel_program name)
    kernel_objects(${name} ${ARGN})
    add_executable(${name} ${${name}})
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
    target_link_libraries(${name} PRIVATE heddle m)
endfunction()
