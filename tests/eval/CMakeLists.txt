inkmend_test(eval digits_test.cpp scores_test.cpp strokes_test.cpp text_test.cpp)
target_link_libraries(eval_tests PRIVATE inkmend_eval)
