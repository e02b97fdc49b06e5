inkmend_layer(eval fidelity.cpp ink.cpp scores.cpp strokes.cpp)
target_link_libraries(inkmend_eval PUBLIC inkmend_data PRIVATE OpenMP::OpenMP_CXX)
