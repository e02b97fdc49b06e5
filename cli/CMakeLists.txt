inkmend_sources(sources)
add_executable(inkmend ${sources})
inkmend_expose(inkmend cli)
target_include_directories(inkmend SYSTEM PRIVATE ${CLI11_INCLUDE_DIR})
target_link_libraries(inkmend PRIVATE inkmend_bench_files inkmend_experiments inkmend_warnings)
# Nothing here is hot, and CLI11 is slow to optimise.
target_compile_options(inkmend PRIVATE -O0)
