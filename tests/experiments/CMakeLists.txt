add_library(write_faults MODULE faults/write_faults.cpp)
inkmend_expose(write_faults tests)
target_link_libraries(write_faults PRIVATE inkmend_warnings ${CMAKE_DL_LIBS})

inkmend_sources(sources)
list(REMOVE_ITEM sources faults/write_faults.cpp)
inkmend_test(experiments ${sources})
target_link_libraries(experiments_tests PRIVATE inkmend_bench_files inkmend_form_scans nlohmann_json::nlohmann_json
  PkgConfig::HDF5_SERIAL)
set_source_files_properties(capped.cpp command_test.cpp support.cpp ranks_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "INKMEND_PROGRAM=\"$<TARGET_FILE:inkmend>\";INKMEND_CONFIGS=\"${PROJECT_SOURCE_DIR}/configs\"")
set_source_files_properties(stored_test.cpp stored_folders_test.cpp faults/damage_test.cpp faults/jobs.cpp
  PROPERTIES COMPILE_DEFINITIONS "INKMEND_STORED=\"${CMAKE_CURRENT_SOURCE_DIR}/stored\"")
set_source_files_properties(faults/write_fault_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "INKMEND_WRITE_FAULTS=\"$<TARGET_FILE:write_faults>\"")
add_dependencies(experiments_tests inkmend write_faults)
