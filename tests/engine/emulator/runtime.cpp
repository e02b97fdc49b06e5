// Memory, streams and graphs. Outside a capture, work runs at once.
#include <bit>
#include <cmath>
#include <cstring>
#include <set>
#include <vector>

#include "tests/engine/emulator/emulator.h"

struct EmulatedStream {
  std::set<int> tails;  // in a capture, the nodes that its next work waits for
  int device = emulator::current_device;
};

struct EmulatedEvent {
  int capture = 0;  // in which it was recorded
  std::set<int> tails;
  int device = emulator::current_device;
};

struct EmulatedGraph {
  struct Node {
    std::function<void()> work;
    std::set<int> after;
    cudaStream_t stream;
  };
  std::vector<Node> nodes;
  int launches = 0;
};

namespace emulator {
namespace {

struct Capture {
  int id = 0;
  cudaStream_t origin = nullptr;
  std::set<cudaStream_t> streams{};
  EmulatedGraph graph{};
  bool voided = false;
};

Capture capture;
std::string last_refusal, kernel_fault;

cudaError_t refuse(std::string reason) {
  last_refusal = std::move(reason);
  capture.voided = true;
  return cudaErrorRefused;
}

// A kernel's fault surfaces at the next synchronisation, as on a GPU.
cudaError_t report_kernel_fault() {
  return kernel_fault.empty() ? cudaSuccess : refuse(std::exchange(kernel_fault, ""));
}

}  // namespace

cudaError_t forbid_in_capture(const char* call) {
  return capture.origin ? refuse(std::string(call) + " is not allowed in a capture") : cudaSuccess;
}

cudaError_t enqueue(cudaStream_t stream, std::function<void()> work) {
  if (stream->device != current_device) return refuse("the stream is not of this thread's GPU");
  if (!capture.streams.contains(stream)) {
    // CUDA would run it now and leave it out of the graph, which is never what we mean.
    if (const cudaError_t status = forbid_in_capture("work on a stream outside the capture")) return status;
    work();
    return cudaSuccess;
  }
  capture.graph.nodes.push_back({std::move(work), stream->tails, stream});
  stream->tails = {static_cast<int>(capture.graph.nodes.size()) - 1};
  return cudaSuccess;
}

cudaError_t launch(const cudaLaunchConfig_t& config, const std::function<void()>& thread) {
  const dim3 grid = config.gridDim, block = config.blockDim;
  if (grid.x < 1 || grid.x > INT32_MAX || grid.y < 1 || grid.y > 65535) return refuse("the grid is out of range");
  if (block.x < 1 || block.x > 1024) return refuse("the block is out of range");
  if (config.dynamicSmemBytes > 48 << 10) return refuse("a block gets 48 KB of shared memory");
  if (grid.z * block.y * block.z != 1 || block.x % 32 != 0) return refuse("that launch shape is not emulated");
  return enqueue(config.stream, [config, thread] { kernel_fault += run_grid(config, thread); });
}

float read_element(const void* data, bool bf16, int64_t index) {
  if (!bf16) return static_cast<const float*>(data)[index];
  return std::bit_cast<float>(uint32_t{static_cast<const uint16_t*>(data)[index]} << 16);
}

void write_element(void* data, bool bf16, int64_t index, double value) {
  if (!bf16) {
    static_cast<float*>(data)[index] = static_cast<float>(value);
    return;
  }
  int exponent = 0;
  const double fraction = std::nearbyint(std::frexp(value, &exponent) * 256) / 256;
  static_cast<uint16_t*>(data)[index] =
      std::bit_cast<uint32_t>(static_cast<float>(std::ldexp(fraction, exponent))) >> 16;
}

}  // namespace emulator

using namespace emulator;

const char* cudaGetErrorString(cudaError_t) { return last_refusal.c_str(); }
cudaError_t cudaGetDeviceCount(int* count) { return *count = devices, cudaSuccess; }
cudaError_t cudaSetDevice(int device) {
  return device >= 0 && device < devices ? (current_device = device, cudaSuccess) : refuse("there is no such GPU");
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int) {
  return *properties = {"emulator", 9, processors}, cudaSuccess;
}
cudaError_t cudaMemGetInfo(size_t* free, size_t* total) { return *free = *total = free_bytes, cudaSuccess; }

cudaError_t cudaMalloc(void** memory, size_t bytes) {
  if (const cudaError_t status = forbid_in_capture("cudaMalloc")) return status;
  if (posix_memalign(memory, 256, bytes) != 0) return refuse("out of memory");
  std::memset(*memory, 0xFF, bytes);  // NaN
  return cudaSuccess;
}

cudaError_t cudaFree(void* memory) { return std::free(memory), forbid_in_capture("cudaFree"); }
cudaError_t cudaMallocHost(void** memory, size_t bytes) { return cudaMalloc(memory, bytes); }
cudaError_t cudaFreeHost(void* memory) { return cudaFree(memory); }

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind, cudaStream_t stream) {
  return enqueue(stream, [=] { std::copy_n(static_cast<const char*>(from), bytes, static_cast<char*>(to)); });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned, int) {
  return *stream = new EmulatedStream, cudaSuccess;
}
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) { return *event = new EmulatedEvent, cudaSuccess; }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return delete event, cudaSuccess; }
cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return delete graph, cudaSuccess; }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) { return delete executable, cudaSuccess; }
cudaError_t cudaEventElapsedTime(float*, cudaEvent_t, cudaEvent_t) { return refuse("the emulator gives no timings"); }

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (stream == capture.origin) capture = {.id = capture.id};
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t) {
  if (const cudaError_t status = forbid_in_capture("cudaStreamSynchronize")) return status;
  return report_kernel_fault();
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  if (event->device != stream->device) return refuse("the event and the stream are of different GPUs");
  *event = capture.streams.contains(stream) ? EmulatedEvent{capture.id, stream->tails} : EmulatedEvent{};
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  if (!capture.origin) return cudaSuccess;
  if (event->capture != capture.id) return refuse("a capture cannot wait for an event from outside it");
  if (capture.streams.insert(stream).second) stream->tails.clear();
  stream->tails.insert(event->tails.begin(), event->tails.end());
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode) {
  if (const cudaError_t status = forbid_in_capture("cudaStreamBeginCapture")) return status;
  capture = {.id = capture.id + 1, .origin = stream, .streams = {stream}};
  stream->tails.clear();
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  const Capture ended = std::exchange(capture, {.id = capture.id});
  if (stream != ended.origin || ended.voided) return refuse("the capture was voided");
  std::set<int> awaited = stream->tails;
  for (const auto& node : ended.graph.nodes) awaited.insert(node.after.begin(), node.after.end());
  if (awaited.size() != ended.graph.nodes.size()) return refuse("a forked stream was not joined");
  *graph = new EmulatedGraph(ended.graph);
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, uint64_t) {
  return *executable = new EmulatedGraph(*graph), cudaSuccess;
}

// Launches take turns to let one stream run ahead of the others as far as the edges allow, which is when a missing edge
// shows.
cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream) {
  return enqueue(stream, [graph] {
    std::vector<cudaStream_t> streams;
    for (const auto& node : graph->nodes) {
      if (std::find(streams.begin(), streams.end(), node.stream) == streams.end()) streams.push_back(node.stream);
    }
    const size_t first = graph->launches++;
    std::vector<bool> done(graph->nodes.size());
    const std::function<void(int)> run = [&](int index) {
      if (done[index]) return;
      for (const int earlier : graph->nodes[index].after) run(earlier);
      graph->nodes[index].work();
      done[index] = true;
    };
    for (size_t turn = first; turn < first + streams.size(); ++turn) {
      for (int i = 0; i < std::ssize(done); ++i) {
        if (graph->nodes[i].stream == streams[turn % streams.size()]) run(i);
      }
    }
  });
}
