// Restores whole pages with a model. Both `restore` and the test scores of `train` go through it.
#pragma once
#include <filesystem>
#include <list>

#include "data/pages/page_reader.h"
#include "experiments/restoration/tiler.h"

namespace inkmend {

// Model::set_weights, with `source` named in its errors.
void set_weights_from(const std::filesystem::path& source, const NamedTensors& weights, Model& model);

class Restorer {
 public:
  // A `tile` of 0 takes each page in one piece. Keeps a reference to the model.
  Restorer(Model& model, int tile);

  Signature signature() const { return model_.signature(); }

  // From 8-bit pixels with a channel for each of the model's input planes, to 8-bit pixels of the same size.
  cv::Mat restore(const cv::Mat& page);

 private:
  struct Planned {
    TileBatch batch;
    Predictor predictor;
    Planned(Model& model, TileBatch shape) : batch(shape), predictor(model, shape) {}
  };

  Predictor& predictor_for(TileBatch batch);

  Model& model_;
  Tiling tiling_;
  std::list<Planned> planned_;  // the most recently used first
};

}  // namespace inkmend
