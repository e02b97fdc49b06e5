#include "kernels/conv/cudnn_plan.h"
#include "kernels/cuda/cuda.h"
#include "kernels/layout/layout.h"

namespace inkmend {
namespace {

class Cudnn {
 public:
  explicit Cudnn(Cuda& gpu) {
    cudnnHandle_t created = nullptr;
    check(cudnnCreate(&created), "starting");
    handle_.reset(created);
    check(cudnnSetStream(created, gpu.stream()), "starting");
  }

  const ConvPlan& plan(const ConvShape& shape) {
    const auto found = plans_.find(shape.key());
    if (found != plans_.end()) return found->second;
    return plans_.emplace(shape.key(), plan_conv(shape, handle_.get())).first->second;
  }

  void execute(const ConvPlan& plan, const std::vector<void*>& x_w_y, void* workspace) {
    Descriptor pointers(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR);
    pointers.set(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, {kConvX, kConvW, kConvY})
        .set(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, CUDNN_TYPE_VOID_PTR, x_w_y)
        .set(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, CUDNN_TYPE_VOID_PTR, std::vector{workspace})
        .finalize();
    check(cudnnBackendExecute(handle_.get(), plan.plan.get(), pointers.get()), "running a convolution");
  }

 private:
  Owned<cudnnHandle_t, cudnnDestroy> handle_;
  std::map<std::vector<int64_t>, ConvPlan> plans_;
};

}  // namespace

void run(Cuda& gpu, const Conv& op) {
  auto& cudnn = gpu.library<Cudnn>();
  const ConvPlan& plan = cudnn.plan(op.shape);
  if (op.shape.pass != ConvPass::WeightGradient || op.shape.type == DType::F32) {
    return cudnn.execute(plan, {op.x, op.w, op.y}, gpu.workspace(plan.workspace_bytes));
  }
  // No precompiled engine writes float32 from bf16, so the gradient is rounded once, behind the engine's workspace.
  const int64_t offset = (plan.workspace_bytes + 255) / 256 * 256;
  std::byte* workspace = gpu.workspace(offset + op.shape.weights() * sizeof(Bf16));
  cudnn.execute(plan, {op.x, workspace + offset, op.y}, workspace);
  run(gpu, Convert{DType::BF16, DType::F32, workspace + offset, op.w, op.shape.weights()});
}

}  // namespace inkmend
