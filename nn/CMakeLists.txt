inkmend_layer(nn
  layers.cpp model.cpp model_file.cpp network.cpp page_pool.cpp parameters.cpp predictor.cpp restormer.cpp
  restormer_block.cpp sampler.cpp stroke_layers.cpp trainer.cpp unet.cpp
  workload.cpp)
target_link_libraries(inkmend_nn PUBLIC inkmend_autograd PRIVATE nlohmann_json::nlohmann_json)
