#include "kernels/cpu/cpu.h"
#include "kernels/gemm/gemm.h"
#include "kernels/layout/layout.h"

namespace inkmend {
namespace {

dnnl::memory::desc layout_of(const Matrix& x, DType type, int batch, int rows, int columns) {
  const int64_t down = x.transposed ? 1 : x.stride, across = x.transposed ? x.stride : 1;
  if (batch == 1) return {{rows, columns}, dnnl_type(type), dnnl::memory::dims{down, across}};
  const bool shared = x.batch_stride == 0;
  const int64_t extent = int64_t{x.transposed ? columns : rows} * x.stride;
  return {{shared ? 1 : batch, rows, columns},
          dnnl_type(type),
          dnnl::memory::dims{shared ? extent : x.batch_stride, down, across}};
}

Cpu::Primitive<Gemm> prepare(Cpu& cpu, const Gemm& op) {
  const auto a = layout_of(op.a, op.type, op.batch, op.m, op.k), b = layout_of(op.b, op.type, op.batch, op.k, op.n);
  const auto c = layout_of(op.c, op.result_type, op.batch, op.m, op.n);
  dnnl::post_ops afterwards;
  if (op.addend) afterwards.append_sum();
  dnnl::primitive_attr attributes;
  attributes.set_post_ops(afterwards);
  const auto bias = op.bias ? layout_of({nullptr, op.n}, op.result_type, 1, 1, op.n) : dnnl::memory::desc();
  const dnnl::matmul product(describe<dnnl::matmul>(cpu, attributes)(a, b, bias, c));
  return [=, &cpu](const Gemm& now) {
    std::vector<Cpu::Argument> all{
        {DNNL_ARG_SRC, a, now.a.data}, {DNNL_ARG_WEIGHTS, b, now.b.data}, {DNNL_ARG_DST, c, now.c.data}};
    if (now.bias) all.push_back({DNNL_ARG_BIAS, bias, now.bias});
    cpu.execute(product, all);
  };
}

}  // namespace

void run(Cpu& cpu, const Gemm& op) {
  // oneDNN adds only what the result already holds.
  for (int item = 0; op.addend && item < op.batch; ++item) {
    const int64_t offset = item * op.c.batch_stride * size_of(op.result_type);
    run(cpu, AddChannels{.type = op.result_type,
                         .pixels = op.m,
                         .channels = op.n,
                         .a = {static_cast<std::byte*>(const_cast<void*>(op.addend)) + offset, op.c.stride},
                         .sum = {static_cast<std::byte*>(op.c.data) + offset, op.c.stride}});
  }
  cpu.run_primitive(op, op.key(), prepare);
}

}  // namespace inkmend
