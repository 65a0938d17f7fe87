# What CMake has from 3.18 and 3.20 on. A project that fetches Heddle may be on 3.16.

function(write_if_changed path text)
    file(WRITE "${path}.new" "${text}")
    configure_file("${path}.new" "${path}" COPYONLY)
endfunction()

# Words for add_custom_command.
function(depend_through variable depfile)
    if(CMAKE_VERSION VERSION_LESS 3.20)
        file(GLOB_RECURSE headers "${PROJECT_SOURCE_DIR}/include/*.h" "${PROJECT_SOURCE_DIR}/src/*.h")
        set(${variable} DEPENDS ${headers} PARENT_SCOPE)
    else()
        set(${variable} DEPFILE "${depfile}" PARENT_SCOPE)
    endif()
endfunction()
