# The extension module. pyproject.toml has the wheel take the component `python`: that, and the libraries beside it.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

file(GLOB sources CONFIGURE_DEPENDS core/*.c)
Python_add_library(_core MODULE ${sources})
target_compile_definitions(_core PRIVATE Py_LIMITED_API=0x030b0000 HEDDLE_VERSION="${PROJECT_VERSION}")
target_link_libraries(_core PRIVATE heddle_array heddle_image m Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(_core PROPERTIES SUFFIX .abi3.so INSTALL_RPATH "$ORIGIN/lib" BUILD_WITH_INSTALL_RPATH ON)

install(TARGETS _core DESTINATION heddle COMPONENT python)
install(TARGETS heddle heddle_algorithm heddle_array DESTINATION heddle/lib COMPONENT python)
