#include "kernels/conv/cudnn_plan.h"

#include <algorithm>
#include <optional>

namespace inkmend {
namespace {

struct PassNames {
  cudnnBackendDescriptorType_t kind;
  Descriptor::Name x, w, y, convolution, alpha, beta;
};

// In the order of ConvPass.
constexpr PassNames kPasses[] = {
    {CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR, CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X,
     CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W, CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y,
     CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC, CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA,
     CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA},
    {CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR, CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_DX,
     CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_W, CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_DY,
     CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_CONV_DESC, CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_ALPHA,
     CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_BETA},
    {CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_FILTER_DESCRIPTOR, CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_X,
     CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_DW, CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_DY,
     CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_CONV_DESC, CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_ALPHA,
     CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_BETA}};

Descriptor describe_tensor(int64_t id, DType type, const Shape& s) {
  const int64_t c = s.c;
  return Descriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR)
      .set(CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE,
           std::vector{type == DType::F32 ? CUDNN_DATA_FLOAT : CUDNN_DATA_BFLOAT16})
      .set(CUDNN_ATTR_TENSOR_DIMENSIONS, {s.n, c, s.h, s.w})
      .set(CUDNN_ATTR_TENSOR_STRIDES, {s.area() * c, 1, s.w * c, c})
      .set(CUDNN_ATTR_TENSOR_UNIQUE_ID, {id})
      .set(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, std::vector<int64_t>{16})
      .finalize();
}

Descriptor describe_operation(const ConvShape& s) {
  const std::vector<int64_t> ones{1, 1}, steps{s.stride, s.stride}, padding{s.padding(), s.padding()};
  Descriptor convolution(CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR);
  convolution.set(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_TYPE_DATA_TYPE, std::vector{CUDNN_DATA_FLOAT})
      .set(CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_TYPE_CONVOLUTION_MODE, std::vector{CUDNN_CROSS_CORRELATION})
      .set(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, std::vector<int64_t>{2})
      .set(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, padding)
      .set(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, padding)
      .set(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, steps)
      .set(CUDNN_ATTR_CONVOLUTION_DILATIONS, ones)
      .finalize();
  const PassNames& names = kPasses[static_cast<int>(s.pass)];
  return Descriptor(names.kind)
      .set(names.x, describe_tensor(kConvX, s.type, s.input))
      .set(names.w, describe_tensor(kConvW, s.type, {s.outputs, s.size, s.size, s.input.c}))
      .set(names.y, describe_tensor(kConvY, s.type, s.output()))
      .set(names.convolution, convolution)
      .set(names.alpha, CUDNN_TYPE_FLOAT, std::vector{1.0F})
      .set(names.beta, CUDNN_TYPE_FLOAT, std::vector{0.0F})
      .finalize();
}

// A present GPU is named by the graph's handle, as cuDNN's own front end does it.
Descriptor describe_graph(const ConvShape& shape, const PlanTarget& target) {
  Descriptor graph(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR);
  if (const auto* handle = std::get_if<cudnnHandle_t>(&target)) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    graph.set(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, CUDNN_TYPE_HANDLE, std::vector{*handle});
#pragma GCC diagnostic pop
  }
  return graph.set(CUDNN_ATTR_OPERATIONGRAPH_OPS, describe_operation(shape)).finalize();
}

// An absent one is named by its description, at each later step.
void name_absent_gpu(Descriptor& step, Descriptor::Name attribute, const PlanTarget& target) {
  const auto* json = std::get_if<std::string>(&target);
  if (!json) return;
  step.set(attribute,
           Descriptor(CUDNN_BACKEND_DEVICEPROP_DESCRIPTOR)
               .set(CUDNN_ATTR_DEVICEPROP_JSON_REPRESENTATION, CUDNN_TYPE_CHAR, std::vector(json->begin(), json->end()))
               .finalize());
}

std::optional<ConvPlan> try_engine(const Descriptor& config, DType type, const PlanTarget& target) {
  const Descriptor engine = config.parts(CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_BACKEND_ENGINE_DESCRIPTOR, 1).at(0);
  const auto notes = engine.values<cudnnBackendNumericalNote_t>(
      CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, CUDNN_TYPE_NUMERICAL_NOTE, CUDNN_NUMERICAL_NOTE_TYPE_COUNT);
  const auto behaviour = engine.values<cudnnBackendBehaviorNote_t>(
      CUDNN_ATTR_ENGINE_BEHAVIOR_NOTE, CUDNN_TYPE_BEHAVIOR_NOTE, CUDNN_BEHAVIOR_NOTE_TYPE_COUNT);
  const auto has = [](const auto& all, auto note) { return std::find(all.begin(), all.end(), note) != all.end(); };
  const bool tensor_cores = has(notes, CUDNN_NUMERICAL_NOTE_TENSOR_CORE);
  if (has(notes, CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC) || has(notes, CUDNN_NUMERICAL_NOTE_DOWN_CONVERT_INPUTS) ||
      has(notes, CUDNN_NUMERICAL_NOTE_REDUCED_PRECISION_REDUCTION) || has(notes, CUDNN_NUMERICAL_NOTE_FFT) ||
      has(notes, CUDNN_NUMERICAL_NOTE_WINOGRAD) || (type == DType::F32 && tensor_cores) ||  // that would be TF32
      has(behaviour, CUDNN_BEHAVIOR_NOTE_RUNTIME_COMPILATION)) {                            // seconds for each shape
    return std::nullopt;
  }
  Descriptor plan(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);
  plan.set(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, config);
  name_absent_gpu(plan, CUDNN_ATTR_EXECUTION_PLAN_DEVICEPROP, target);
  if (!plan.try_finalize()) return std::nullopt;
  return ConvPlan{plan, plan.values<int64_t>(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, CUDNN_TYPE_INT64, 1).at(0),
                  tensor_cores};
}

// For a transposed convolution, some GPUs rank first an engine that copies both tensors into another layout.
bool copies_tensors(const ConvShape& shape, const ConvPlan& plan) {
  return shape.stride > 1 && shape.pass == ConvPass::InputGradient &&
         plan.workspace_bytes >= (shape.input.size() + shape.output().size()) * size_of(shape.type);
}

}  // namespace

ConvPlan plan_conv(const ConvShape& shape, const PlanTarget& target) {
  const Descriptor graph = describe_graph(shape, target);
  for (const auto mode : {CUDNN_HEUR_MODE_A, CUDNN_HEUR_MODE_FALLBACK}) {
    Descriptor ranking(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR);
    name_absent_gpu(ranking, CUDNN_ATTR_ENGINEHEUR_DEVICEPROP, target);
    ranking.set(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, graph)
        .set(CUDNN_ATTR_ENGINEHEUR_MODE, CUDNN_TYPE_HEUR_MODE, std::vector{mode})
        .finalize();
    const int64_t count = ranking.read(CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_TYPE_BACKEND_DESCRIPTOR, 0, nullptr);
    std::optional<ConvPlan> copying;
    for (const auto& config : ranking.parts(CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR, count)) {
      const std::optional<ConvPlan> plan = try_engine(config, shape.type, target);
      if (!plan || plan->workspace_bytes > kMaxConvWorkspace) continue;
      if (copying && copying->tensor_cores && !plan->tensor_cores) continue;
      if (!copies_tensors(shape, *plan)) return *plan;
      if (!copying) copying = plan;
    }
    if (copying) return *copying;
  }
  const Shape& x = shape.input;
  fail("cuDNN has no repeatable {} engine for a {}x{} convolution from {} to {} channels on {} images of {}x{}",
       name_of(shape.type), shape.size, shape.size, x.c, shape.outputs, x.n, x.w, x.h);
}

}  // namespace inkmend
