inkmend_sources(sources)
inkmend_test(experiments ${sources})
target_link_libraries(experiments_tests PRIVATE inkmend_bench_files inkmend_form_scans nlohmann_json::nlohmann_json
  PkgConfig::HDF5_SERIAL)
set_source_files_properties(support.cpp ranks_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "INKMEND_PROGRAM=\"$<TARGET_FILE:inkmend>\";INKMEND_CONFIGS=\"${PROJECT_SOURCE_DIR}/configs\"")
set_source_files_properties(stored_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "INKMEND_STORED=\"${CMAKE_CURRENT_SOURCE_DIR}/stored\"")
add_dependencies(experiments_tests inkmend)
