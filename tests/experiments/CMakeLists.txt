inkmend_test(experiments
  form_set_test.cpp
  ranks_test.cpp watchdog_test.cpp
  measures_test.cpp outside_test.cpp
  bench_test.cpp cost_test.cpp dataset_checks_test.cpp
  doubt_test.cpp extras_test.cpp
  support.cpp checkpoint_test.cpp config_test.cpp report_test.cpp stored_test.cpp tiler_test.cpp
  command_test.cpp form_job_test.cpp form_run_test.cpp restore_test.cpp resume_test.cpp text_test.cpp train_test.cpp)
target_link_libraries(experiments_tests PRIVATE inkmend_bench_files nlohmann_json::nlohmann_json
  PkgConfig::HDF5_SERIAL)
set_source_files_properties(support.cpp ranks_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "INKMEND_PROGRAM=\"$<TARGET_FILE:inkmend>\";INKMEND_CONFIGS=\"${PROJECT_SOURCE_DIR}/configs\"")
set_source_files_properties(stored_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "INKMEND_STORED=\"${CMAKE_CURRENT_SOURCE_DIR}/stored\"")
target_sources(experiments_tests PRIVATE statistics_test.cpp study_report_test.cpp study_file_test.cpp study_test.cpp table_test.cpp)
add_dependencies(experiments_tests inkmend)
target_sources(experiments_tests PRIVATE align_test.cpp)
target_link_libraries(experiments_tests PRIVATE inkmend_form_scans)
target_sources(experiments_tests PRIVATE baselines_test.cpp)
