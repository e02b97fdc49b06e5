add_executable(inkmend
  main.cpp align.cpp bench.cpp device_choice.cpp doctor.cpp eval.cpp restore.cpp study.cpp synth.cpp train.cpp)
inkmend_expose(inkmend cli)
target_include_directories(inkmend SYSTEM PRIVATE ${CLI11_INCLUDE_DIR})
target_link_libraries(inkmend PRIVATE inkmend_bench_files inkmend_experiments inkmend_warnings)
# Nothing here is hot, and CLI11 is slow to optimise.
target_compile_options(inkmend PRIVATE -O0)
