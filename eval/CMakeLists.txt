inkmend_layer(eval digits.cpp fidelity.cpp ink.cpp scores.cpp strokes.cpp text_reader.cpp text_scores.cpp)
target_sources(inkmend_eval PRIVATE engine_pool.cpp word_reader.cpp)
target_link_libraries(inkmend_eval PUBLIC inkmend_data PRIVATE inkmend::tesseract OpenMP::OpenMP_CXX PkgConfig::GLIB)
