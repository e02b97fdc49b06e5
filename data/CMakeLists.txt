include(${PROJECT_SOURCE_DIR}/third_party/data.cmake)

inkmend_sources(sources)
inkmend_layer(data ${sources})
target_link_libraries(inkmend_data
  PUBLIC inkmend::opencv
  PRIVATE nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX PkgConfig::DEFLATE PkgConfig::GLIB PkgConfig::HDF5_SERIAL
    PkgConfig::JPEG PkgConfig::MAGICK PkgConfig::PANGO PkgConfig::POPPLER PkgConfig::QPDF PkgConfig::yaml_cpp)
