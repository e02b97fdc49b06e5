// The methods that have no network. Here are their names and keys, so that configs and model files hold them as they
// hold any model; experiments/restoration/page_filter.cpp computes them.
#include "kernels/core/error.h"
#include "nn/network.h"

namespace inkmend {
namespace {

class WithoutNetwork : public Network {
 public:
  WithoutNetwork(const Scope& /*scope*/, const Settings& /*settings*/) {}

  Signature signature() const override { return {.trained = false}; }
  Var restore(Tape& /*t*/, const Batch& /*batch*/) const override { fail("this model has no network to run"); }
  void add_loss(Tape& /*t*/, const Batch& /*batch*/) const override { fail("this model has no network to train"); }
};

class ClassicPipeline final : public WithoutNetwork {
 public:
  ClassicPipeline(const Scope& scope, const Settings& settings) : WithoutNetwork(scope, settings) {
    settings.whole("denoise", 0, 255);
    settings.whole("widest_stroke", 2, 1000);
    settings.whole("white", 51, 100);
    settings.weight("sharpen");
  }
};

}  // namespace

std::vector<ModelKind> filters_models() {
  const ModelSpec crp{"crp", {{"denoise", 30}, {"widest_stroke", 30}, {"white", 90}, {"sharpen", 0.5}}};
  return {{{"noisy", {}}, construct<WithoutNetwork>}, {crp, construct<ClassicPipeline>}};
}

}  // namespace inkmend
