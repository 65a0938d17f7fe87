# Other projects' builds, the packages, and the applications.
register_script(cmake.ninja projects/cmake.sh compiler "")
register_script(cmake.oldest_with_make projects/cmake.sh compiler "OLD_CMAKE=1;GENERATOR=Unix Makefiles")
register_script(packages projects/packages.sh compiler "")
set_tests_properties(packages.a_project_fetches_it_from_a_git_url PROPERTIES TIMEOUT 1800 COST 200)

register_script(applications.cpu projects/applications.sh variants HEDDLE_DEVICE=cpu)
if(algorithm_targets MATCHES gfx942)
    register_script(applications.hip projects/applications.sh variants "${on_hip};SMALL=1;RANKS=1 4")
endif()
if(algorithm_targets MATCHES spirv)
    register_script(applications.pocl projects/applications.sh variants "OPENCL_DRIVER=pocl;HEDDLE_DEVICE=opencl;RANKS=1 2")
endif()
