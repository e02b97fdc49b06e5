#include "nn/sampler.h"

#include "kernels/core/error.h"
#include "kernels/sample/sample.h"

namespace inkmend {

void Sampler::check(const Signature& signature) const {
  constexpr int kMaxBatch = 16384;  // images lie on the grid's second axis
  if (batch < 1 || batch > kMaxBatch) fail("train.batch is {}, but must be from 1 to {}", batch, kMaxBatch);
  if (patch < 1 || patch % signature.side_multiple != 0) {
    fail("train.patch is {}, but this model needs a multiple of {}", patch, signature.side_multiple);
  }
  const Example& format = pages.format();
  if (format.degraded.channels != signature.input_channels || format.clean.channels != signature.output_channels) {
    fail("the model maps {} channels to {}, but the pages have {} and {}", signature.input_channels,
         signature.output_channels, format.degraded.channels, format.clean.channels);
  }
  if (signature.needs_form && (format.blank.channels != 1 || format.mask.channels != 1)) {
    fail("this model needs a blank form and its mask with each page");
  }
}

Batch Sampler::operator()(Tape& t, const int64_t* step) const {
  const auto patches = [&](const PageView& role) {
    return role.channels > 0 ? t.make({batch * role.channels, patch, patch, 1}, DType::F32) : Tensor{};
  };
  const auto planes = [&](const Tensor& x) { return Planes{x.floats(), x.shape.n / batch}; };
  const Example& format = pages.format();
  Batch cut{batch, patches(format.degraded), patches(format.clean), patches(format.blank), patches(format.mask)};
  t.run(SamplePatches{.pixels = reinterpret_cast<const uint8_t*>(pages.pixels()),
                      .pages = reinterpret_cast<const PageEntry*>(pages.entries()),
                      .page_count = pages.size(),
                      .pages_in_turn = pages_in_turn,
                      .seed = seed,
                      .step = step,
                      .batch = batch,
                      .side = patch,
                      .patches = {planes(cut.degraded), planes(cut.clean), planes(cut.blank), planes(cut.mask)}});
  return cut;
}

}  // namespace inkmend
