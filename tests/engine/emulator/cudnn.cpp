// A naive convolution behind cuDNN's descriptors. It believes only what the descriptors say, so a wrong size, stride,
// role or mode in our calls gives a wrong result.
#include <cudnn_graph.h>

#include <cstring>
#include <map>
#include <vector>

#include "tests/engine/emulator/emulator.h"

struct EmulatedCudnn {
  cudaStream_t stream = nullptr;
};

namespace {

using Name = cudnnBackendAttributeName_t;
constexpr int64_t kWorkspaceBytes = 131;

struct Descriptor {
  cudnnBackendDescriptorType_t kind;
  std::map<Name, std::vector<int64_t>> attributes{};  // each value's bytes, widened
  bool finalized = false;

  const std::vector<int64_t>& operator[](Name name) const { return attributes.at(name); }
  template <class T>
  T as(Name name, size_t index = 0) const {
    T value;
    std::memcpy(&value, &attributes.at(name).at(index), sizeof value);
    return value;
  }
  const Descriptor& part(Name name) const { return *as<const Descriptor*>(name); }
};

Descriptor& of(cudnnBackendDescriptor_t descriptor) { return *static_cast<Descriptor*>(descriptor); }

struct Tensor {
  std::vector<int64_t> dims, strides;  // in the order N, C, H, W
  bool bf16;
  void* data = nullptr;
  bool aligned = false;  // as its descriptor promises

  Tensor(const Descriptor& tensor, const Descriptor& pointers)
      : dims(tensor[CUDNN_ATTR_TENSOR_DIMENSIONS]),
        strides(tensor[CUDNN_ATTR_TENSOR_STRIDES]),
        bf16(tensor[CUDNN_ATTR_TENSOR_DATA_TYPE][0] == CUDNN_DATA_BFLOAT16) {
    const auto& ids = pointers[CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS];
    const auto id = std::find(ids.begin(), ids.end(), tensor[CUDNN_ATTR_TENSOR_UNIQUE_ID][0]);
    data = pointers.as<void*>(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, id - ids.begin());
    aligned = emulator::is_aligned(data, tensor[CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT][0]);
  }

  // Visits each element's place in memory, in the order N, H, W, C.
  template <class Visit>
  void each(const Visit& visit) const {
    for (int64_t i = 0; i < dims[0] * dims[1] * dims[2] * dims[3]; ++i) {
      const int64_t pixel = i / dims[1], row = pixel / dims[3];
      visit(i, row / dims[2] * strides[0] + i % dims[1] * strides[1] + row % dims[2] * strides[2] +
                   pixel % dims[3] * strides[3]);
    }
  }
  std::vector<double> values(bool zeros) const {
    std::vector<double> all(dims[0] * dims[1] * dims[2] * dims[3]);
    if (!zeros) each([&](int64_t i, int64_t place) { all[i] = emulator::read_element(data, bf16, place); });
    return all;
  }
};

struct Convolution {
  enum Role { X, W, Y } computed;
  Tensor x, w, y;
  std::vector<int64_t> padding, step, dilation;
  bool flipped;
  float alpha, beta;

  // Works on the copies that values() made, whose sizes follow from the loops' own bounds.
  __attribute__((no_sanitize("address", "undefined"))) void accumulate(double* xs, double* ws, double* ys) const {
    const int64_t inputs = x.dims[1], outputs = y.dims[1], taps = w.dims[2] * w.dims[3];
    for (int64_t pixel = 0; pixel < y.dims[0] * y.dims[2] * y.dims[3]; ++pixel) {
      for (int64_t tap = 0; tap < taps; ++tap) {
        const int64_t at = flipped ? taps - 1 - tap : tap, image = pixel / (y.dims[2] * y.dims[3]);
        const int64_t row = pixel / y.dims[3] % y.dims[2] * step[0] - padding[0] + at / w.dims[3] * dilation[0];
        const int64_t column = pixel % y.dims[3] * step[1] - padding[1] + at % w.dims[3] * dilation[1];
        if (row < 0 || row >= x.dims[2] || column < 0 || column >= x.dims[3]) continue;
        double* in = xs + ((image * x.dims[2] + row) * x.dims[3] + column) * inputs;
        for (int64_t k = 0; k < outputs; ++k) {
          double *filter = ws + (k * taps + tap) * inputs, &out = ys[pixel * outputs + k], sum = 0;
          for (int64_t c = 0; computed == Y && c < inputs; ++c) sum += in[c] * filter[c];
          for (int64_t c = 0; computed == X && c < inputs; ++c) in[c] += out * filter[c];
          for (int64_t c = 0; computed == W && c < inputs; ++c) filter[c] += out * in[c];
          out += sum;
        }
      }
    }
  }

  void operator()() const {
    std::vector<double> all[] = {x.values(computed == X), w.values(computed == W), y.values(computed == Y)};
    accumulate(all[X].data(), all[W].data(), all[Y].data());
    const Tensor& to = computed == X ? x : computed == W ? w : y;
    to.each([&](int64_t i, int64_t place) {
      const double old = beta == 0 ? 0 : beta * emulator::read_element(to.data, to.bf16, place);
      emulator::write_element(to.data, to.bf16, place, alpha * all[computed][i] + old);
    });
  }
};

Convolution read_operation(const Descriptor& op, const Descriptor& pointers) {
  const auto read = [&](Convolution::Role computed, Name x, Name w, Name y, Name settings, Name alpha, Name beta) {
    const Descriptor& how = op.part(settings);
    return Convolution{computed,
                       {op.part(x), pointers},
                       {op.part(w), pointers},
                       {op.part(y), pointers},
                       how[CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS],
                       how[CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES],
                       how[CUDNN_ATTR_CONVOLUTION_DILATIONS],
                       how[CUDNN_ATTR_CONVOLUTION_CONV_MODE][0] == CUDNN_CONVOLUTION,
                       op.as<float>(alpha),
                       op.as<float>(beta)};
  };
#define NAMES(pass, x, w, y) \
  pass##_##x, pass##_##w, pass##_##y, pass##_CONV_DESC, pass##_ALPHA, pass##_BETA  // NOLINT(bugprone-macro-parentheses)
  if (op.kind == CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR) {
    return read(Convolution::Y, NAMES(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD, X, W, Y));
  }
  if (op.kind == CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR) {
    return read(Convolution::X, NAMES(CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA, DX, W, DY));
  }
  return read(Convolution::W, NAMES(CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER, X, DW, DY));
}

cudnnStatus_t status_of(bool good) { return good ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_BAD_PARAM; }

}  // namespace

size_t cudnnGetVersion() { return 0; }
const char* cudnnGetErrorString(cudnnStatus_t) { return "the stand-in refused the call"; }
cudnnStatus_t cudnnDestroy(cudnnHandle_t handle) { return delete handle, CUDNN_STATUS_SUCCESS; }
cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream) {
  return handle->stream = stream, CUDNN_STATUS_SUCCESS;
}
cudnnStatus_t cudnnBackendDestroyDescriptor(cudnnBackendDescriptor_t d) { return delete &of(d), CUDNN_STATUS_SUCCESS; }
cudnnStatus_t cudnnBackendFinalize(cudnnBackendDescriptor_t d) {
  return status_of(!std::exchange(of(d).finalized, true));
}

cudnnStatus_t cudnnCreate(cudnnHandle_t* handle) {
  if (emulator::forbid_in_capture("cudnnCreate") != cudaSuccess) return CUDNN_STATUS_BAD_PARAM;
  return *handle = new EmulatedCudnn, CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBackendCreateDescriptor(cudnnBackendDescriptorType_t kind, cudnnBackendDescriptor_t* descriptor) {
  return *descriptor = new Descriptor{kind}, CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBackendSetAttribute(cudnnBackendDescriptor_t descriptor, Name name, cudnnBackendAttributeType_t type,
                                       int64_t count, const void* values) {
  const bool is_part = type == CUDNN_TYPE_BACKEND_DESCRIPTOR;
  const size_t size =
      is_part || type == CUDNN_TYPE_INT64 || type == CUDNN_TYPE_VOID_PTR || type == CUDNN_TYPE_HANDLE ? 8 : 4;
  auto& kept = of(descriptor).attributes[name] = std::vector<int64_t>(count);
  for (int64_t i = 0; i < count; ++i) std::memcpy(&kept[i], static_cast<const char*>(values) + i * size, size);
  return status_of(!of(descriptor).finalized && (!is_part || of(descriptor).part(name).finalized));
}

// Two engines are offered. The first is marked as not repeatable, and refuses to run.
cudnnStatus_t cudnnBackendGetAttribute(cudnnBackendDescriptor_t descriptor, Name name, cudnnBackendAttributeType_t,
                                       int64_t capacity, int64_t* count, void* values) {
  const Descriptor& self = of(descriptor);
  *count = 0;
  if (name == CUDNN_ATTR_ENGINEHEUR_RESULTS || name == CUDNN_ATTR_ENGINECFG_ENGINE) {
    *count = name == CUDNN_ATTR_ENGINEHEUR_RESULTS ? 2 : 1;
    for (int64_t i = 0; i < std::min(*count, capacity); ++i) {
      Descriptor& part = of(static_cast<void**>(values)[i]) = self;
      if (*count == 2 && i == 0) part.attributes[CUDNN_ATTR_ENGINE_NUMERICAL_NOTE] = {};
    }
  } else if (name == CUDNN_ATTR_ENGINE_NUMERICAL_NOTE && self.attributes.contains(name)) {
    *count = 1;
    *static_cast<cudnnBackendNumericalNote_t*>(values) = CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC;
  } else if (name == CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE) {
    *count = 1;
    *static_cast<int64_t*>(values) = kWorkspaceBytes;
  }
  return status_of(self.finalized);
}

cudnnStatus_t cudnnBackendExecute(cudnnHandle_t handle, cudnnBackendDescriptor_t plan,
                                  cudnnBackendDescriptor_t pointers) {
  const Descriptor& engine = of(plan).part(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG);
  const Convolution c = read_operation(
      engine.part(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH).part(CUDNN_ATTR_OPERATIONGRAPH_OPS), of(pointers));
  const auto side_agrees = [&](int axis) {
    const int64_t reach = (c.w.dims[2 + axis] - 1) * c.dilation[axis] + 1;
    return c.y.dims[2 + axis] == 1 + (c.x.dims[2 + axis] + 2 * c.padding[axis] - reach) / c.step[axis];
  };
  const bool shapes_agree = c.x.dims[0] == c.y.dims[0] && c.x.dims[1] == c.w.dims[1] && c.y.dims[1] == c.w.dims[0] &&
                            side_agrees(0) && side_agrees(1);
  if (!shapes_agree || engine.attributes.contains(CUDNN_ATTR_ENGINE_NUMERICAL_NOTE)) return CUDNN_STATUS_BAD_PARAM;
  void* workspace = of(pointers).as<void*>(CUDNN_ATTR_VARIANT_PACK_WORKSPACE);
  if (!c.x.aligned || !c.w.aligned || !c.y.aligned) return CUDNN_STATUS_BAD_PARAM;
  return status_of(cudaSuccess == emulator::enqueue(handle->stream, [c, workspace] {
                     c();
                     std::memset(workspace, 0xFF, kWorkspaceBytes);
                   }));
}
