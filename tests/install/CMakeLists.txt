# The example is built here too, for the compiler's warnings and clang-tidy.
add_executable(own_model ${PROJECT_SOURCE_DIR}/examples/own_model/main.cpp)
target_link_libraries(own_model PRIVATE inkmend::nn inkmend_warnings)

inkmend_test(install install_test.cpp manual_test.cpp)
target_link_libraries(install_tests PRIVATE PkgConfig::GLIB)
target_compile_definitions(install_tests PRIVATE
  INKMEND_SOURCE="${PROJECT_SOURCE_DIR}" INKMEND_BUILD="${PROJECT_BINARY_DIR}" INKMEND_CUDA="${INKMEND_CUDA}")
add_dependencies(install_tests inkmend)
