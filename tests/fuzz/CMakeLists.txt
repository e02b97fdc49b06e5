inkmend_sources(sources)
inkmend_test(fuzz ${sources})
target_link_libraries(fuzz_tests PRIVATE inkmend_experiments)
set_source_files_properties(mutation_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "INKMEND_SEEDS=\"${CMAKE_CURRENT_SOURCE_DIR}/seeds\"")
