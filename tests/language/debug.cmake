# The random kernels again, as they are built for stepping: that has its own way with barriers.
kernel_program(differential_stepped SOURCES "${here}/random_kernels.c"
               FLAGS -O0 -ffp-contract=off -w "-I${CMAKE_CURRENT_SOURCE_DIR}/differential")
target_sources(differential_stepped PRIVATE random_reference.o differential/compare.c)
add_dependencies(differential_stepped differential) # which makes the generated files
register(differential.cpu_stepped variants "${on_cpu}" differential_stepped)
