# meson setup build --pkg-config-path=HEDDLE/lib/pkgconfig && meson compile -C build
project('squares', 'c')
heddle = dependency('heddle')
heddle_cc = generator(find_program(heddle.get_variable('heddle_cc')),
                      output: '@BASENAME@.o', depfile: '@BASENAME@.o.d',
                      arguments: ['-O2', '-fPIC', '@EXTRA_ARGS@', '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'])

executable('main', 'main.c', heddle_cc.process('kernels.c', extra_args: '--target-cuda'), dependencies: heddle)
