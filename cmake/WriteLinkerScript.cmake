# Run in the folder of the libraries. libheddle.so is a linker script, so that -lheddle finds each of them, and a program
# gets only those that it calls. The others are built by heddle-cc, which must work before they are there.
file(GLOB others RELATIVE "${CMAKE_CURRENT_BINARY_DIR}" "${CMAKE_CURRENT_BINARY_DIR}/libheddle_*.so.0")
list(TRANSFORM others REPLACE ".+" " AS_NEEDED(\\0)")
list(JOIN others "" others)
string(RANDOM suffix)
file(WRITE libheddle.${suffix} "/* GNU ld script */\nINPUT(libheddle.so.0${others})\n")
file(RENAME libheddle.${suffix} libheddle.so)
