# Kernels that call other files' functions join the conformance suite as one object, which heddle-cc -r has finished.
kernel_objects(unfinished SOURCES language/link/callers.c language/link/functions.c language/link/mixing.c
               FLAGS ${every_vendor} --target-cuda=sm_90 -ffp-contract=off)
set(finished "${CMAKE_CURRENT_BINARY_DIR}/unfinished.objects/finished.o")
add_custom_command(OUTPUT "${finished}" DEPENDS ${unfinished} VERBATIM
                   COMMAND "${HEDDLE_CC}" -r --save-temps=obj ${unfinished} -o "${finished}")
target_sources(conformance PRIVATE "${finished}")
