find_package(CLI11 REQUIRED)

add_executable(engine_bench engine_bench.cpp step_bench.cpp)
inkmend_expose(engine_bench bench)
target_link_libraries(engine_bench PRIVATE inkmend_nn CLI11::CLI11 inkmend_warnings)
target_compile_options(engine_bench PRIVATE -O0)

add_executable(align_bench align_bench.cpp)
target_link_libraries(align_bench PRIVATE inkmend_form_scans CLI11::CLI11)
target_compile_options(align_bench PRIVATE -O0)
