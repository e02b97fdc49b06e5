inkmend_layer(autograd
  activation_ops.cpp scaling_ops.cpp
  attention_ops.cpp buckets.cpp image_ops.cpp linear_ops.cpp loss_ops.cpp norm_ops.cpp stroke_ops.cpp tape.cpp
  tensor.cpp)
target_link_libraries(inkmend_autograd PUBLIC inkmend_kernels)
