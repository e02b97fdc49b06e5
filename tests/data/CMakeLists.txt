inkmend_sources(sources)
inkmend_test(data ${sources})
target_link_libraries(data_tests PRIVATE
  inkmend_data inkmend_form_scans OpenMP::OpenMP_CXX PkgConfig::DEFLATE PkgConfig::MAGICK PkgConfig::QPDF)
