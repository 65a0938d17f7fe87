# What the conformance suite cannot show of printf and assert: damaged records, faults, and the end of a process.
add_executable(damaged_records messages/damaged_records.c unit/main.c)
target_link_libraries(damaged_records PRIVATE heddle_runtime testing)
register(messages.damaged_records runtime "" damaged_records)

kernel_program(message_scenarios SOURCES messages/scenarios.c FLAGS ${every_vendor})
target_link_libraries(message_scenarios PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
kernel_objects(message_plugin SOURCES messages/plugin.c FLAGS ${every_vendor})
add_library(message_plugin MODULE ${message_plugin})
set_target_properties(message_plugin PROPERTIES LINKER_LANGUAGE C PREFIX "")
target_link_libraries(message_plugin PRIVATE heddle)

register_script(messages.cpu messages/lifetime.sh runtime "${on_cpu}")
register_script(messages.hip messages/lifetime.sh runtime "${on_hip}")

# On PoCL a fault is a signal in the driver's thread, before any wait.
foreach(name a_process_that_ends_shows_each_message_once a_plugin_may_be_closed_before_the_wait)
    register(messages.pocl.${name} runtime "OPENCL_DRIVER=pocl;HEDDLE_DEVICE=opencl"
             bash "${CMAKE_CURRENT_SOURCE_DIR}/messages/lifetime.sh" test_${name})
endforeach()
