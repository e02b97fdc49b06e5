inkmend_test(experiments
  align_test.cpp baselines_test.cpp bench_test.cpp checkpoint_test.cpp command_test.cpp config_test.cpp cost_test.cpp
  dataset_checks_test.cpp doubt_test.cpp extras_test.cpp form_job_test.cpp form_run_test.cpp form_set_test.cpp
  measures_test.cpp outside_test.cpp ranks_test.cpp report_test.cpp restore_test.cpp resume_test.cpp
  statistics_test.cpp stored_test.cpp study_file_test.cpp study_report_test.cpp study_test.cpp support.cpp
  table_test.cpp text_test.cpp tiler_test.cpp train_test.cpp watchdog_test.cpp)
target_link_libraries(experiments_tests PRIVATE inkmend_bench_files inkmend_form_scans nlohmann_json::nlohmann_json
  PkgConfig::HDF5_SERIAL)
set_source_files_properties(support.cpp ranks_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "INKMEND_PROGRAM=\"$<TARGET_FILE:inkmend>\";INKMEND_CONFIGS=\"${PROJECT_SOURCE_DIR}/configs\"")
set_source_files_properties(stored_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "INKMEND_STORED=\"${CMAKE_CURRENT_SOURCE_DIR}/stored\"")
add_dependencies(experiments_tests inkmend)
