// Replays a program as one CUDA graph.
#include "kernels/collective/group.h"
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

  // The first run is direct, since it makes the plans, workspaces and connections, which a capture may not.
  void run() {
    gpu_.make_current();
    if (warm_) {
      if (!executable_) capture();
      check(cudaGraphLaunch(executable_.get(), gpu_.stream()), "launching a graph");
    } else {
      issue();
      warm_ = true;
    }
  }

 private:
  void add_event(int launch) {
    if (launch >= 0 && !finished_.contains(launch)) finished_.emplace(launch, make_event(cudaEventDisableTiming));
  }

  void await(int launch) {
    if (launch >= 0) check(cudaStreamWaitEvent(gpu_.stream(), finished_.at(launch).get(), 0), "joining streams");
  }

  // Makes the selected lane wait for all that `other` has been given so far.
  void follow(Lane other) {
    check(cudaEventRecord(so_far_.get(), gpu_.stream(other)), "joining streams");
    check(cudaStreamWaitEvent(gpu_.stream(), so_far_.get(), 0), "joining streams");
  }

  void issue() try {
    bool side_forked = false, link_forked = false;  // a capture may wait only for streams that are part of it
    for (int i = 0; i < static_cast<int>(launches_.size()); ++i) {
      gpu_.select(launches_[i].lane);
      await(launches_[i].after);
      if (launches_[i].lane == Lane::Side) side_forked = true;
      if (launches_[i].lane == Lane::Link) {
        follow(Lane::Main);
        if (side_forked) follow(Lane::Side);
        link_forked = true;
      }
      if (launches_[i].after_link && link_forked) follow(Lane::Link);
      launches_[i].run();
      if (finished_.contains(i)) check(cudaEventRecord(finished_.at(i).get(), gpu_.stream()), "joining streams");
    }
    gpu_.select(Lane::Main);
    await(last_on_side_);
    if (link_forked) follow(Lane::Link);
  } catch (...) {
    gpu_.select(Lane::Main);  // the device may serve another program
    throw;
  }

  void capture() {
    check(cudaStreamBeginCapture(gpu_.stream(), cudaStreamCaptureModeThreadLocal), "capturing a graph");
    cudaGraph_t captured = nullptr;
    try {
      issue();
    } catch (...) {  // until its capture ends, a stream refuses all work
      if (cudaStreamEndCapture(gpu_.stream(), &captured) == cudaSuccess) cudaGraphDestroy(captured);
      throw;
    }
    check(cudaStreamEndCapture(gpu_.stream(), &captured), "capturing a graph");
    const Owned<cudaGraph_t, cudaGraphDestroy> graph(captured);
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiate(&executable, captured, cudaGraphInstantiateFlagUseNodePriority), "building a graph");
    executable_.reset(executable);
  }

  Cuda& gpu_;
  const std::vector<Launch>& launches_;
  std::map<int, Event> finished_;  // of each launch that the other lane waits for
  Event so_far_ = make_event(cudaEventDisableTiming);
  int last_on_side_ = -1;
  bool warm_ = false;
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
};

}  // namespace

std::function<void()> Cuda::replay(const std::vector<Launch>& launches) {
  make_current();
  return [graph = std::make_shared<Graph>(*this, launches), &pulse = group().pulse()] {
    pulse.during([&] { graph->run(); });
  };
}

}  // namespace inkmend
