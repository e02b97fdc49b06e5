# Each NAME is a file NAME.cpp that defines `std::vector<ModelKind> NAME_models()`.
set(models
  unet
  restormer
  nafnet
  degan
  filters
)

list(TRANSFORM models REPLACE ".+" "\\0_models()" OUTPUT_VARIABLE calls)
list(JOIN calls ", " calls)
configure_file(model_list.cpp.in model_list.cpp @ONLY)
list(TRANSFORM models APPEND .cpp)

inkmend_layer(nn ${models} ${CMAKE_CURRENT_BINARY_DIR}/model_list.cpp
  layers.cpp model.cpp model_file.cpp network.cpp page_pool.cpp parameters.cpp predictor.cpp
  restormer_block.cpp sampler.cpp stroke_layers.cpp trainer.cpp workload.cpp perceptual.cpp vgg.cpp)
target_link_libraries(inkmend_nn PUBLIC inkmend_autograd PRIVATE nlohmann_json::nlohmann_json)
