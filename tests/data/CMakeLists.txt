inkmend_test(data file_fixtures.cpp files_test.cpp manuscript_test.cpp page_reader_test.cpp pairs_test.cpp)
target_link_libraries(data_tests PRIVATE inkmend_data OpenMP::OpenMP_CXX PkgConfig::DEFLATE PkgConfig::MAGICK)
target_sources(data_tests PRIVATE form_test.cpp)
target_link_libraries(data_tests PRIVATE PkgConfig::QPDF)
