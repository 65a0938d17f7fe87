# The tests of the SPIR-V target and the OpenCL back end.
add_library(opencl_layer MODULE opencl/layer.c)
target_include_directories(opencl_layer SYSTEM PRIVATE "${HEDDLE_OPENCL_INCLUDE}")
if(HEDDLE_SANITIZE)
    target_compile_options(opencl_layer PRIVATE -fno-sanitize=function) # it passes calls on through one type
endif()

kernel_program(scenarios_spir64 SOURCES programs/scenarios.c FLAGS --target-spirv)
kernel_program(scenarios_bad_option SOURCES programs/scenarios.c FLAGS --target-spirv -Xsycl-target-backend -cl-no-such-option)
kernel_program(opencl_scenarios SOURCES opencl/scenarios.c
               FLAGS --target-spirv=spir64,intel_gpu "-I${PROJECT_SOURCE_DIR}/src" -idirafter "${HEDDLE_OPENCL_INCLUDE}")

set(on_pocl OPENCL_DRIVER=pocl "OPENCL_LAYERS=${here}/libopencl_layer.so")
register_script(conformance.pocl opencl/conformance.sh runtime "${on_pocl}")
# One compiles the kernels for the others.
set_tests_properties(conformance.pocl.as_it_is conformance.pocl.as_a_gpu_with_usm conformance.pocl.as_a_gpu_with_svm
                     PROPERTIES RESOURCE_LOCK pocl_conformance)
register_script(lifetime.pocl runtime/lifetime.sh runtime
                "${on_pocl};LAYER_MOST_OBJECTS=3;HEDDLE_DEVICE=opencl;SCENARIOS_TARGET=spir64")
register_script(opencl.back_end opencl/back_end.sh runtime "${on_pocl}")
register_script(opencl.cache opencl/cache.sh runtime "${on_pocl}")
register_script(opencl.spirv opencl/spirv.sh compiler "")
