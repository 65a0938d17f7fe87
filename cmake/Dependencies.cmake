# Finds what Heddle is built on. Each failure names the Debian package.

function(heddle_require variable what package)
    if(NOT ${variable})
        message(FATAL_ERROR "Heddle needs ${what}. On Debian, install ${package}, or run ./dev build. "
                            "If it is in an unusual place, set ${variable}.")
    endif()
endfunction()

find_program(HEDDLE_LLVM_CONFIG NAMES llvm-config-22 llvm-config)
heddle_require(HEDDLE_LLVM_CONFIG "LLVM 22" llvm-22-dev)
foreach(query version bindir includedir libdir)
    execute_process(COMMAND "${HEDDLE_LLVM_CONFIG}" --${query} OUTPUT_VARIABLE llvm_${query}
                    OUTPUT_STRIP_TRAILING_WHITESPACE)
endforeach()
if(NOT llvm_version MATCHES "^22\\.")
    set(found "${HEDDLE_LLVM_CONFIG}")
    unset(HEDDLE_LLVM_CONFIG CACHE)
    message(FATAL_ERROR "Heddle needs LLVM 22, but ${found} is ${llvm_version}. On Debian, install llvm-22-dev, "
                        "or set HEDDLE_LLVM_CONFIG.")
endif()

find_library(HEDDLE_LLVM_LIBRARY NAMES LLVM-22 LLVM PATHS "${llvm_libdir}" NO_DEFAULT_PATH)
heddle_require(HEDDLE_LLVM_LIBRARY "LLVM's shared library" llvm-22-dev)
find_program(HEDDLE_CLANG clang PATHS "${llvm_bindir}" NO_DEFAULT_PATH)
heddle_require(HEDDLE_CLANG "clang 22" clang-22)

# Static, so that programs need nothing but libc and Heddle.
find_library(HEDDLE_ZSTD_LIBRARY libzstd.a)
heddle_require(HEDDLE_ZSTD_LIBRARY "Zstandard's static library" libzstd-dev)
find_library(HEDDLE_XXHASH_LIBRARY libxxhash.a)
heddle_require(HEDDLE_XXHASH_LIBRARY "xxHash's static library" libxxhash-dev)
# GCC has it among its own files, where no other compiler looks.
execute_process(COMMAND gcc -print-file-name= OUTPUT_VARIABLE gcc_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
find_library(HEDDLE_BACKTRACE_LIBRARY libbacktrace.a HINTS "${gcc_folder}")
heddle_require(HEDDLE_BACKTRACE_LIBRARY "libbacktrace's static library" gcc)
find_path(HEDDLE_BACKTRACE_INCLUDE backtrace.h HINTS "${gcc_folder}/include")
heddle_require(HEDDLE_BACKTRACE_INCLUDE "libbacktrace's header" gcc)
find_library(HEDDLE_CJSON_LIBRARY cjson)
heddle_require(HEDDLE_CJSON_LIBRARY "cJSON" libcjson-dev)
find_library(HEDDLE_ELF_LIBRARY elf)
heddle_require(HEDDLE_ELF_LIBRARY "libelf" libelf-dev)
find_path(HEDDLE_OPENCL_INCLUDE CL/cl_ext.h)
heddle_require(HEDDLE_OPENCL_INCLUDE "Khronos' OpenCL headers" opencl-c-headers)
find_library(HEDDLE_SPIRV_TOOLS_LIBRARY NAMES SPIRV-Tools SPIRV-Tools-shared)
heddle_require(HEDDLE_SPIRV_TOOLS_LIBRARY "Khronos' SPIR-V validator" spirv-tools)

find_package(Threads REQUIRED)
