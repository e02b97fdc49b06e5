inkmend_sources(sources)
inkmend_test(eval ${sources})
target_link_libraries(eval_tests PRIVATE inkmend_eval)
