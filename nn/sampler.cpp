#include "nn/sampler.h"

#include "kernels/collective/group.h"
#include "kernels/core/error.h"
#include "kernels/sample/sample.h"

namespace inkmend {

void require_equal_shares(int batch, int ranks) {
  if (batch % ranks == 0) return;
  fail(
      "train.batch is {}, which {} ranks cannot share equally; use a number of ranks that divides it, or "
      "train.batch={}",
      batch, ranks, divide_up(batch, ranks) * ranks);
}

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
  const Group& group = t.recorder().device().group();
  require_equal_shares(batch, group.size());
  const int share = batch / group.size();
  const auto patches = [&](const PageView& role) {
    return role.channels > 0 ? t.make({share * role.channels, patch, patch, 1}, DType::F32) : Tensor{};
  };
  const auto planes = [&](const Tensor& x) { return Planes{x.floats(), x.shape.n / share}; };
  const Example& format = pages.format();
  Batch cut{share, patches(format.degraded), patches(format.clean), patches(format.blank), patches(format.mask)};
  t.run(SamplePatches{.pixels = reinterpret_cast<const uint8_t*>(pages.pixels()),
                      .pages = reinterpret_cast<const PageEntry*>(pages.entries()),
                      .page_count = pages.size(),
                      .pages_in_turn = pages_in_turn,
                      .seed = seed,
                      .step = step,
                      .batch = share,
                      .side = patch,
                      .patches = {planes(cut.degraded), planes(cut.clean), planes(cut.blank), planes(cut.mask)},
                      .rank = group.rank(),
                      .ranks = group.size(),
                      .spots = reinterpret_cast<const Spot*>(pages.spots()),
                      .ink_share = static_cast<float>(ink_share)});
  return cut;
}

}  // namespace inkmend
