// The real cuDNN plans, from descriptions of four GPUs, every convolution that the shipped configs run.
#include "kernels/conv/cudnn_plan.h"

#include <doctest/doctest.h>

#include "experiments/config/config.h"
#include "nn/vgg.h"
#include "tests/engine/support/passes.h"

namespace inkmend {
namespace {

struct Gpu {
  int version, processors, shared_bytes, l2_bytes, threads, blocks;

  std::string json() const {
    return fmt::format(
        R"({{"deviceVer":{},"multiProcessorCount":{},"maxSharedMemoryPerBlockOptin":{},"l2CacheSize":{},)"
        R"("maxThreadsPerSM":{},"maxCtasPerSM":{},"maxSharedMemoryPerBlock":49152,"reservedSharedMemoryPerBlock":1024,)"
        R"("warpSize":32,"regsPerBlock":65536,"maxRegistersPerSM":65536,"maxThreadsPerBlock":1024,)"
        R"("maxBlockSize":[1024,1024,64],"maxGridSize":[2147483647,65535,65535],"totalGlobalMem":85000000000,)"
        R"("smClockRateKHz":1980000,"memClockRateKHz":2619000,"supportCoopLaunch":1,"isTccDriver":0,"pciDeviceId":0,)"
        R"("cudaDeviceId":0,"driverVer":13000,"deviceName":"any"}})",
        version, processors, shared_bytes, l2_bytes, threads, blocks);
  }
};

constexpr Gpu kGpus[] = {{900, 132, 232448, 52428800, 2048, 32},
                         {800, 108, 166912, 41943040, 2048, 32},
                         {860, 82, 101376, 6291456, 1536, 16},
                         {890, 128, 101376, 75497472, 1536, 24}};

using Shapes = std::map<std::vector<int64_t>, ConvShape>;

// Records a step without running it, so nothing of its size is allocated.
void add_convolutions(const ModelSpec& spec, int images, int patch, Shapes& shapes) {
  Device cpu(DeviceKind::Cpu, DType::F32);
  const Model model(cpu, spec, 1);
  const Buffer gradients = model.parameters().zeros();
  Recorder recorder(cpu);
  record_passes(recorder, model.parameters().buffers(gradients), model.network(), images, patch);
  for (const Launch& launch : recorder.take_launches()) {
    if (const auto* conv = op_of<Conv>(launch)) shapes.emplace(conv->shape.key(), conv->shape);
  }
}

// A workspace as large as a tensor would be a copy into padded channels. A weight gradient also keeps partial sums
// there, which before sm_90 are a few float32 copies of even the largest filters.
int64_t least_hidden_copy(const ConvShape& shape, const Gpu& gpu) {
  const int64_t smaller_tensor = 2 * std::min(shape.input.size(), shape.output().size());
  const int64_t sums = std::max<int64_t>(10 << 20, gpu.version < 900 ? 16 * shape.weights() : 0);
  return std::max(smaller_tensor, shape.pass == ConvPass::WeightGradient ? sums : 1 << 20);
}

}  // namespace

TEST_CASE("channels that are not padded would show as a hidden copy") {
  const ConvShape unpadded{ConvPass::Forward, DType::BF16, {8, 128, 128, 48}, 18, 3};
  CHECK(plan_conv(unpadded, kGpus[0].json()).workspace_bytes >= least_hidden_copy(unpadded, kGpus[0]));
}

TEST_CASE("cuDNN has a repeatable plan for every convolution of every shipped config") {
  Shapes shapes;
  add_convolutions(default_spec("hybrid"), 8, 256, shapes);
  for (const auto& file : std::filesystem::recursive_directory_iterator(INKMEND_CONFIGS)) {
    if (file.path().extension() != ".yaml" || file.path().stem().extension() == ".study") continue;
    const std::vector<std::string> any_data{"data.kind=drawn"};
    const Config config = load_config(file.path(), any_data);
    if (!signature_of(config.model).trained) continue;
    add_convolutions(config.model, config.trainer.batch, config.trainer.patch, shapes);
  }
  REQUIRE(shapes.size() > 100);

  for (auto& entry : shapes) {
    ConvShape& shape = entry.second;
    const Shape& x = shape.input;
    INFO(std::string(Conv{shape, nullptr, nullptr, nullptr}.name()), " of ", x.n, "x", x.h, "x", x.w, "x", x.c, " to ",
         shape.outputs);
    for (const Gpu& gpu : kGpus) {
      const ConvPlan plan = plan_conv(shape, gpu.json());
      CHECK_FALSE(plan.tensor_cores);  // float32 means no TF32
      CHECK(plan.workspace_bytes <= kMaxConvWorkspace);
    }
    shape.type = DType::BF16;
    for (const Gpu& gpu : kGpus) {
      INFO("compute capability ", gpu.version);
      const ConvPlan plan = plan_conv(shape, gpu.json());
      if (x.c >= 32 && shape.outputs >= 32) CHECK(plan.tensor_cores);  // cuDNN finds them not worth it below that
      CHECK(plan.workspace_bytes < least_hidden_copy(shape, gpu));
    }
  }
}

TEST_CASE("cuDNN plans VGG's convolutions in float32, on the largest tile and an odd one") {
  for (const Shape tile : {Shape{2, Vgg::kTile, Vgg::kTile}, Shape{2, 37, 301}}) {
    for (int stage = 1; stage < std::ssize(Vgg::kChannels); ++stage) {
      for (const int inputs : {pad_to_pack(Vgg::kChannels[stage - 1]), Vgg::kChannels[stage]}) {
        const Shape x{2, tile.h >> (stage - 1), tile.w >> (stage - 1), inputs};
        for (const Gpu& gpu : kGpus) {
          const ConvPlan plan = plan_conv({ConvPass::Forward, DType::F32, x, Vgg::kChannels[stage], 3}, gpu.json());
          CHECK_FALSE(plan.tensor_cores);
          CHECK(plan.workspace_bytes <= kMaxConvWorkspace);
        }
      }
    }
  }
}

TEST_CASE("cuDNN plans a whole A4 page at 300 dpi within the workspace's limit") {
  for (const Gpu& gpu : kGpus) {
    for (const DType type : {DType::F32, DType::BF16}) {
      CHECK(plan_conv({ConvPass::Forward, type, {1, 3520, 2480, 64}, 32, 3}, gpu.json()).workspace_bytes <=
            kMaxConvWorkspace);
    }
  }
}

}  // namespace inkmend
