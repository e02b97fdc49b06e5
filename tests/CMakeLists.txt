find_package(doctest REQUIRED)

add_library(inkmend_test_main STATIC support/main.cpp)
inkmend_expose(inkmend_test_main tests)
target_link_libraries(inkmend_test_main PUBLIC doctest::doctest inkmend_warnings)
target_compile_definitions(inkmend_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

add_library(inkmend_form_scans STATIC support/form_scans.cpp)
inkmend_expose(inkmend_form_scans tests)
target_link_libraries(inkmend_form_scans PUBLIC inkmend_data inkmend_warnings)

# The doctest program NAME_tests, from the sources that follow. scripts/test runs every such program.
function(inkmend_test name)
  add_executable(${name}_tests ${ARGN})
  target_link_libraries(${name}_tests PRIVATE inkmend_test_main)
  # Test bodies only call the product, and compile twice as fast this way.
  target_compile_options(${name}_tests PRIVATE -O0)
endfunction()

foreach(part engine data eval experiments fuzz)
  add_subdirectory(${part})
endforeach()
