# CPack reads this for each kind of package. A tarball unpacks into a folder of its own, and a .deb into the root.
if(CPACK_GENERATOR STREQUAL TGZ)
    set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
endif()
