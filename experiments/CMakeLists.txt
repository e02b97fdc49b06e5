include(${PROJECT_SOURCE_DIR}/third_party/experiments.cmake)

inkmend_sources(sources)
inkmend_layer(experiments ${sources})
target_include_directories(inkmend_experiments SYSTEM PRIVATE ${BOOST_CRC_INCLUDE_DIR} ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(inkmend_experiments
  PUBLIC inkmend_nn inkmend_data inkmend_eval
  PRIVATE nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX PkgConfig::GLIB PkgConfig::HDF5_SERIAL PkgConfig::xxhash
    PkgConfig::yaml_cpp)
set_source_files_properties(process/environment.cpp PROPERTIES COMPILE_DEFINITIONS
  "INKMEND_VERSION=\"${PROJECT_VERSION}\";INKMEND_COMPILER=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\"")
file(RELATIVE_PATH data_from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/inkmend)
set_source_files_properties(config/shipped.cpp PROPERTIES COMPILE_DEFINITIONS
  "INKMEND_DATA_FROM_PROGRAMS=\"${data_from_programs}\"")
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/configs ${PROJECT_BINARY_DIR}/configs SYMBOLIC)

# These run once in a command, and optimising them would take longer than they ever run.
list(FILTER sources INCLUDE REGEX "^(config|study)/")
set_source_files_properties(${sources}
  checks/checks_html.cpp checks/checks_json.cpp checks/dataset_checks.cpp
  doubt/judgement.cpp doubt/values_file.cpp
  report/latex.cpp
  report/study/curve_figures.cpp report/study/gallery.cpp report/study/prose.cpp report/study/run_tables.cpp
  report/study/score_figures.cpp report/study/score_tables.cpp
  scoring/results.cpp
  statistics/dense_region.cpp
  training/run_folder.cpp training/run_record.cpp
  PROPERTIES COMPILE_OPTIONS -O0)
