#include "nn/perceptual.h"

#include <numeric>

#include "kernels/core/error.h"

namespace inkmend {
namespace {

constexpr int kStages = Vgg::kChannels.size();

constexpr int channels_before(int stage) {
  return std::accumulate(Vgg::kChannels.begin(), Vgg::kChannels.begin() + stage, 0);
}

// Of one channel of both images.
struct Sums {
  double pixels = 0, a = 0, b = 0, squares = 0, products = 0;

  void add_row(double width, double a_mean, double b_mean, double variances, double covariance) {
    pixels += width;
    a += width * a_mean;
    b += width * b_mean;
    squares += width * (variances + a_mean * a_mean + b_mean * b_mean);
    products += width * (covariance + a_mean * b_mean);
  }

  double similarity(double alpha, double beta) const {
    constexpr double kEpsilon = 1e-6;
    const double product = a * b / (pixels * pixels), both = (a * a + b * b) / (pixels * pixels);
    return alpha * (2 * product + kEpsilon) / (both + kEpsilon) +
           beta * (2 * (products / pixels - product) + kEpsilon) / (squares / pixels - both + kEpsilon);
  }
};

}  // namespace

Lpips::Lpips(Device& device, const NamedTensors& weights, int tile) : vgg_(device, weights, Pooling::Max, tile) {
  for (int stage = 1; stage < kStages; ++stage) {
    const std::string name = fmt::format("lin{}.model.1.weight", stage - 1);
    channel_weights_.push_back(device.upload(values_of(weights, name, {1, Vgg::kChannels[stage], 1, 1})));
  }
}

std::optional<double> Lpips::operator()(const ImagePair& images) const {
  if (std::min(images.height, images.width) < Vgg::kStride) return {};
  const auto reduce = [&](Tape& t, int stage, const FeatureWindow& window) {
    if (stage == 0) return Tensor{};
    Tensor distances = t.floats(window.height(), window.width());
    t.run(UnitDistance{window, reinterpret_cast<const float*>(channel_weights_[stage - 1].get()), distances.floats()});
    return distances;
  };
  double distance = 0;
  vgg_.run(images, reduce, [&](int stage, const FeatureWindow&, const std::vector<float>& distances) {
    const double pixels = static_cast<double>(images.height >> (stage - 1)) * (images.width >> (stage - 1));
    distance += std::accumulate(distances.begin(), distances.end(), 0.0) / pixels;
  });
  return distance;
}

Dists::Dists(Device& device, const NamedTensors& weights, int tile)
    : vgg_(device, weights, Pooling::L2, tile),
      alpha_(values_of(weights, "alpha", {1, channels_before(kStages), 1, 1})),
      beta_(values_of(weights, "beta", {1, channels_before(kStages), 1, 1})) {}

double Dists::operator()(const ImagePair& images) const {
  const auto reduce = [](Tape& t, int, const FeatureWindow& window) {
    Tensor moments = t.floats(window.height(), RowMoments::kMoments * window.shape.c);
    t.run(RowMoments{window, moments.floats()});
    return moments;
  };
  std::vector<Sums> sums(alpha_.size());
  vgg_.run(images, reduce, [&](int stage, const FeatureWindow& window, const std::vector<float>& moments) {
    const size_t step = window.shape.c;
    for (int c = 0; c < Vgg::kChannels[stage]; ++c) {
      // The image itself is compared as it was before standardising.
      const double scale = stage == 0 ? Vgg::kDeviation[c] : 1, shift = stage == 0 ? Vgg::kMean[c] : 0;
      for (size_t i = c; i < moments.size(); i += RowMoments::kMoments * step) {
        sums[channels_before(stage) + c].add_row(
            window.width(), scale * moments[i] + shift, scale * moments[i + step] + shift,
            scale * scale * moments[i + 2 * step], scale * scale * moments[i + 3 * step]);
      }
    }
  });
  double similarity = 0, weight = 0;
  for (size_t c = 0; c < sums.size(); ++c) {
    similarity += sums[c].similarity(alpha_[c], beta_[c]);
    weight += static_cast<double>(alpha_[c]) + beta_[c];
  }
  return 1 - similarity / weight;
}

}  // namespace inkmend
