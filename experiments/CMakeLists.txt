include(${PROJECT_SOURCE_DIR}/third_party/experiments.cmake)

inkmend_layer(experiments
  added_measures.cpp align_files.cpp child_process.cpp cost.cpp dataset.cpp environment.cpp file_lock.cpp
  file_scores.cpp made_sets.cpp ocr.cpp outside_command.cpp progress.cpp quantities.cpp results.cpp score_table.cpp
  scorer.cpp self_check.cpp stored_file.cpp synthesis.cpp task_queue.cpp word_coverage.cpp
  checks/checks_html.cpp checks/checks_json.cpp checks/dataset_checks.cpp checks/page_statistics.cpp
  checks/real_coverage.cpp checks/set_survey.cpp checks/split_checks.cpp
  config/config.cpp config/entries.cpp config/reader.cpp config/yaml_file.cpp
  doubt/confidence.cpp doubt/field_ink.cpp doubt/field_reader.cpp doubt/judgement.cpp doubt/ranking.cpp
  doubt/review.cpp doubt/surroundings.cpp doubt/uncertainty.cpp doubt/values_file.cpp
  ranks/agreement.cpp ranks/ending.cpp ranks/launcher.cpp ranks/meeting.cpp ranks/network.cpp ranks/ranks.cpp
  ranks/shares.cpp ranks/watchdog.cpp
  report/crop.cpp report/csv.cpp report/file_set.cpp report/html.cpp report/latex.cpp report/loss_curves.cpp
  report/marked_text.cpp report/plot.cpp report/plot_marks.cpp report/ruler.cpp report/run_report.cpp report/table.cpp
  report/text.cpp
  report/study/analysis.cpp report/study/comparison.cpp report/study/convergence.cpp report/study/curve_figures.cpp
  report/study/gallery.cpp report/study/prose.cpp report/study/run_tables.cpp report/study/score_figures.cpp
  report/study/score_tables.cpp
  restoration/broad_marks.cpp restoration/extras.cpp restoration/flattening.cpp restoration/form_choice.cpp
  restoration/form_job.cpp restoration/ink_response.cpp restoration/lost_ink.cpp restoration/output_plan.cpp
  restoration/page_filter.cpp restoration/parts.cpp restoration/pipeline.cpp restoration/restore_files.cpp
  restoration/restorer.cpp restoration/table.cpp restoration/tiler.cpp
  statistics/dense_region.cpp statistics/intervals.cpp statistics/resampling.cpp statistics/two_samples.cpp
  study/briefing.cpp study/config_maker.cpp study/identity.cpp study/jobs.cpp study/plan.cpp study/report.cpp
  study/slurm.cpp study/study.cpp study/study_file.cpp study/study_folder.cpp study/workers.cpp
  training/checkpoint.cpp training/fingerprint.cpp training/history.cpp training/loop.cpp training/metrics_log.cpp
  training/pooling.cpp training/run.cpp training/run_folder.cpp training/run_record.cpp training/stop_signals.cpp
  training/tensorboard.cpp training/testing.cpp)
target_include_directories(inkmend_experiments SYSTEM PRIVATE ${BOOST_CRC_INCLUDE_DIR} ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(inkmend_experiments
  PUBLIC inkmend_nn inkmend_data inkmend_eval
  PRIVATE PkgConfig::GLIB PkgConfig::yaml_cpp PkgConfig::xxhash PkgConfig::HDF5_SERIAL nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)
set_source_files_properties(environment.cpp PROPERTIES COMPILE_DEFINITIONS
  "INKMEND_VERSION=\"${PROJECT_VERSION}\";INKMEND_COMPILER=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\"")

# These run once in a command, and optimising them would take longer than they ever run.
set_source_files_properties(
  results.cpp
  checks/checks_html.cpp checks/checks_json.cpp checks/dataset_checks.cpp
  config/config.cpp config/entries.cpp config/reader.cpp config/yaml_file.cpp
  doubt/judgement.cpp doubt/values_file.cpp
  report/latex.cpp
  report/study/curve_figures.cpp report/study/gallery.cpp report/study/prose.cpp report/study/run_tables.cpp
  report/study/score_figures.cpp report/study/score_tables.cpp
  statistics/dense_region.cpp
  study/briefing.cpp study/config_maker.cpp study/identity.cpp study/jobs.cpp study/plan.cpp study/report.cpp
  study/slurm.cpp study/study.cpp study/study_file.cpp study/study_folder.cpp study/workers.cpp
  training/run_folder.cpp training/run_record.cpp
  PROPERTIES COMPILE_OPTIONS -O0)
