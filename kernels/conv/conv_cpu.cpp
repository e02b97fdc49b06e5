#include "kernels/conv/conv.h"
#include "kernels/cpu/cpu.h"

namespace inkmend {
namespace {

using Layout = dnnl::memory::desc;
using Tag = dnnl::memory::format_tag;

// oneDNN wants weights in a blocked layout of its own, so they pass through the workspace.
class Weights {
 public:
  Weights(Cpu& cpu, const Layout& from, const Layout& to)
      : cpu_(cpu),
        from_(from),
        to_(to),
        reorder_(dnnl::reorder::primitive_desc(cpu.engine(), from, cpu.engine(), to)) {}

  void* workspace() const { return cpu_.workspace(std::max(from_.get_size(), to_.get_size())); }
  void* reorder(const void* from, void* to) const {
    cpu_.execute(reorder_, {{DNNL_ARG_FROM, from_, from}, {DNNL_ARG_TO, to_, to}});
    return to;
  }

 private:
  Cpu& cpu_;
  Layout from_, to_;
  dnnl::reorder reorder_;
};

Cpu::Primitive<Conv> prepare(Cpu& cpu, const Conv& first) {
  const ConvShape& s = first.shape;
  const auto type = dnnl_type(s.type), f32 = dnnl_type(DType::F32);
  const Layout x({s.input.n, s.input.c, s.input.h, s.input.w}, type, Tag::nhwc);
  const Layout y({s.input.n, s.outputs, s.output().h, s.output().w}, type, Tag::nhwc);
  const dnnl::memory::dims filter{s.outputs, s.input.c, s.size, s.size};
  const dnnl::memory::dims step{s.stride, s.stride}, pad{s.padding(), s.padding()};
  const Layout any(filter, type, Tag::any), ours(filter, type, Tag::ohwi);
  const auto direct = dnnl::algorithm::convolution_direct;
  const dnnl::primitive_attr plain;
  const auto forward = describe<dnnl::convolution_forward>(cpu, plain)(dnnl::prop_kind::forward_training, direct, x,
                                                                       any, y, step, pad, pad);
  if (s.pass == ConvPass::WeightGradient) {
    const auto plan = describe<dnnl::convolution_backward_weights>(cpu, plain, forward)(
        direct, x, Layout(filter, f32, Tag::any), y, step, pad, pad);
    const Layout blocked = plan.diff_weights_desc();
    const Weights weights(cpu, blocked, Layout(filter, f32, Tag::ohwi));
    return [=, &cpu, conv = dnnl::primitive(plan)](const Conv& op) {
      cpu.execute(conv, {{DNNL_ARG_SRC, x, op.x},
                         {DNNL_ARG_DIFF_DST, y, op.y},
                         {DNNL_ARG_DIFF_WEIGHTS, blocked, weights.workspace()}});
      weights.reorder(weights.workspace(), op.w);
    };
  }
  const auto filtering = [&](const auto& plan, int role_of_x, int role_of_y) -> Cpu::Primitive<Conv> {
    const Layout blocked = plan.weights_desc();
    const Weights weights(cpu, ours, blocked);
    return [=, &cpu, conv = dnnl::primitive(plan)](const Conv& op) {
      cpu.execute(conv, {{role_of_x, x, op.x},
                         {DNNL_ARG_WEIGHTS, blocked, weights.reorder(op.w, weights.workspace())},
                         {role_of_y, y, op.y}});
    };
  };
  if (s.pass == ConvPass::Forward) return filtering(forward, DNNL_ARG_SRC, DNNL_ARG_DST);
  return filtering(describe<dnnl::convolution_backward_data>(cpu, plain, forward)(direct, x, any, y, step, pad, pad),
                   DNNL_ARG_DIFF_SRC, DNNL_ARG_DIFF_DST);
}

}  // namespace

void run(Cpu& cpu, const Conv& op) { cpu.run_primitive(op, op.shape.key(), prepare); }

}  // namespace inkmend
