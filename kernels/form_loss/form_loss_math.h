#pragma once
#include "kernels/form_loss/form_loss.h"
#include "kernels/fusion/fusion_math.h"
#include "kernels/masked_l1/masked_l1_math.h"
#include "kernels/ssim/ssim_math.h"

namespace inkmend::form_loss {

struct Pixels {
  Pack raw, clean, mask, fused, inside;

  INK_FN Pixels(const FormLossInput& in, const ssim::Place& at)
      : raw(at.read(in.pages.shape, in.pages.x)),
        clean(at.read(in.pages.shape, in.pages.y)),
        mask(at.read(in.pages.shape, in.mask)),
        fused(in.blank ? fuse_pack(raw, at.read(in.pages.shape, in.blank), mask) : raw),
        inside(Reach(at.pack, in.pages.shape.w).inside()) {}

  INK_FN Pack off_structure() const { return masked_l1::by_rule(MaskRule::OffStructure, mask, inside); }
  INK_FN Pack in_fields() const { return masked_l1::by_rule(MaskRule::InFields, mask, inside); }
};

struct Forward {
  static constexpr int kMaps = ssim::Forward::kMaps;
  FormLossInput in;
  ssim::Forward similarity{in.pages};
  float page_error = 0, page_weight = 0, field_error = 0, field_weight = 0;

  INK_FN void read(const ssim::Place& at, Pack (&maps)[kMaps]) const {
    const Pixels p(in, at);
    ssim::Forward::make_maps(p.fused, p.clean, maps);
  }

  INK_FN void finish(const ssim::Place& at, const Pack (&means)[kMaps]) {
    similarity.finish(at, means);
    const Pixels p(in, at);
    page_error += total(p.off_structure() * magnitude(p.fused - p.clean));
    page_weight += total(p.off_structure());
    field_error += total(p.in_fields() * magnitude(p.raw - p.clean));
    field_weight += total(p.in_fields());
  }

  // Calls write(term, numerator, denominator).
  template <class Write>
  INK_FN void each_term(const Write& write) const {
    write(0, page_error, page_weight);
    write(1, similarity.dissimilarity, similarity.positions);
    write(2, field_error, field_weight);
  }
};

struct Backward {
  static constexpr int kMaps = ssim::Backward::kMaps;
  FormLossBwd op;

  INK_FN void read(const ssim::Place& at, Pack (&maps)[kMaps]) const {
    ssim::Backward::read_slopes(op.in.pages, at, maps);
  }

  INK_FN void finish(const ssim::Place& at, const Pack (&means)[kMaps]) const {
    const Shape& s = op.in.pages.shape;
    const Pixels p(op.in, at);
    const Pack dfused = *op.slopes[0] * p.off_structure() * masked_l1::sign(p.fused, p.clean) +
                        *op.slopes[1] * ssim::Backward::gradient(p.fused, p.clean, means);
    store(op.draw, at.row(s), Reach(at.pack, s.w),
          (op.in.blank ? p.mask * dfused : dfused) + *op.slopes[2] * p.in_fields() * masked_l1::sign(p.raw, p.clean));
  }
};

}  // namespace inkmend::form_loss
