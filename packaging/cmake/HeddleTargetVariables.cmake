# HEDDLE_TARGET_CUDA and its kin, for users' projects and for Heddle's own. Names that end in an underscore are private.

function(heddle_declare_variable_ name default help)
    string(APPEND help " A list of architectures, ON for the compiler's default, or OFF.")
    if(DEFINED ENV{${name}})
        set(default "$ENV{${name}}")
    endif()
    if(DEFINED CACHE{${name}})
        set_property(CACHE ${name} PROPERTY TYPE STRING)
        set_property(CACHE ${name} PROPERTY HELPSTRING "${help}")
    elseif(NOT DEFINED ${name})
        set(${name} "${default}" CACHE STRING "${help}")
    endif()
endfunction()

function(heddle_declare_targets_ cuda hip spirv)
    heddle_declare_variable_(HEDDLE_TARGET_CUDA "${cuda}" "NVIDIA GPUs to build kernels for, such as sm_80,sm_90.")
    heddle_declare_variable_(HEDDLE_TARGET_HIP "${hip}" "AMD GPUs to build kernels for, such as gfx90a,gfx1100.")
    heddle_declare_variable_(HEDDLE_TARGET_AMD OFF "Another name for HEDDLE_TARGET_HIP.")
    heddle_declare_variable_(HEDDLE_TARGET_SPIRV "${spirv}" "OpenCL devices to build kernels for, Intel's GPUs among them.")
endfunction()

# Settings for `cmake -E env`, or with the prefix -D for another configuration.
function(heddle_list_targets_ variable prefix)
    set(settings "")
    foreach(family CUDA HIP AMD SPIRV)
        string(REPLACE ";" "," value "${HEDDLE_TARGET_${family}}")
        list(APPEND settings "${prefix}HEDDLE_TARGET_${family}=${value}")
    endforeach()
    set(${variable} "${settings}" PARENT_SCOPE)
endfunction()

# heddle_read_targets_(VARIABLE COMPILER [OPTION...]): the target flags that the variables and the options come to. The compiler
# reads them, so that they mean here what they mean to it.
function(heddle_read_targets_ variable compiler)
    heddle_list_targets_(settings "")
    execute_process(COMMAND "${CMAKE_COMMAND}" -E env ${settings} "${compiler}" ${ARGN} --print-target-flags
                    RESULT_VARIABLE result OUTPUT_VARIABLE flags ERROR_VARIABLE complaint OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(NOT result EQUAL 0)
        string(REPLACE "\n" "\n " complaint " ${complaint}") # CMake wraps the lines that are not indented
        message(FATAL_ERROR "${complaint}")
    endif()
    separate_arguments(flags)
    set(${variable} "${flags}" PARENT_SCOPE)
endfunction()
