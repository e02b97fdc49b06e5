inkmend_sources(sources)
inkmend_layer(eval ${sources})
target_link_libraries(inkmend_eval PUBLIC inkmend_data PRIVATE inkmend::tesseract OpenMP::OpenMP_CXX PkgConfig::GLIB)
