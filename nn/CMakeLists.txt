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

inkmend_sources(sources)
inkmend_layer(nn ${sources} ${CMAKE_CURRENT_BINARY_DIR}/model_list.cpp)
target_link_libraries(inkmend_nn PUBLIC inkmend_autograd PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
