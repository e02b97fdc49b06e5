// Replays a program as one CUDA graph.
#include "kernels/cuda/cuda.h"

namespace inkmend {
namespace {

class Graph {
 public:
  Graph(Cuda& gpu, const std::vector<Launch>& launches) : gpu_(gpu), launches_(launches) {
    for (int i = 0; i < static_cast<int>(launches.size()); ++i) {
      if (launches[i].lane == Lane::Side) last_on_side_ = i;
      add_event(launches[i].after);
    }
    add_event(last_on_side_);
  }

  // The first run is direct, since it makes the plans and workspaces, which a capture may not.
  void run() {
    if (!std::exchange(warm_, true)) return issue();
    if (!executable_) capture();
    check(cudaGraphLaunch(executable_.get(), gpu_.stream()), "launching a graph");
  }

 private:
  void add_event(int launch) {
    if (launch >= 0 && !finished_.contains(launch)) finished_.emplace(launch, make_event(cudaEventDisableTiming));
  }

  void await(int launch) {
    if (launch >= 0) check(cudaStreamWaitEvent(gpu_.stream(), finished_.at(launch).get(), 0), "joining streams");
  }

  void issue() {
    for (int i = 0; i < static_cast<int>(launches_.size()); ++i) {
      gpu_.select(launches_[i].lane);
      await(launches_[i].after);
      launches_[i].run();
      if (finished_.contains(i)) check(cudaEventRecord(finished_.at(i).get(), gpu_.stream()), "joining streams");
    }
    gpu_.select(Lane::Main);
    await(last_on_side_);
  }

  void capture() {
    check(cudaStreamBeginCapture(gpu_.stream(), cudaStreamCaptureModeThreadLocal), "capturing a graph");
    issue();
    cudaGraph_t captured = nullptr;
    check(cudaStreamEndCapture(gpu_.stream(), &captured), "capturing a graph");
    const Owned<cudaGraph_t, cudaGraphDestroy> graph(captured);
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiate(&executable, captured, cudaGraphInstantiateFlagUseNodePriority), "building a graph");
    executable_.reset(executable);
  }

  Cuda& gpu_;
  const std::vector<Launch>& launches_;
  std::map<int, Event> finished_;  // of each launch that the other lane waits for
  int last_on_side_ = -1;
  bool warm_ = false;
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
};

}  // namespace

std::function<void()> Cuda::replay(const std::vector<Launch>& launches) {
  return [graph = std::make_shared<Graph>(*this, launches)] { graph->run(); };
}

}  // namespace inkmend
