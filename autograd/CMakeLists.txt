inkmend_sources(sources)
inkmend_layer(autograd ${sources})
target_link_libraries(inkmend_autograd PUBLIC inkmend_kernels)
