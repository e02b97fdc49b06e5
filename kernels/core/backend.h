// What the CPU and the GPU each provide, besides a `run` overload for every operation.
#pragma once
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "kernels/core/device.h"
#include "kernels/core/op.h"

namespace inkmend {

// The side lane holds work that nothing needs until the optimiser, such as weight gradients. A GPU runs it beside the
// main lane, where it fills the gaps that small kernels leave. The link lane holds the sums over the ranks; each
// starts once all earlier launches have finished, and runs beside the later ones.
enum class Lane { Main, Side, Link };

// The part of a model that a launch belongs to. Only profiles read it.
struct Label {
  std::string layer{};
  bool backward = false;
};

struct Launch {
  const char* name;
  Cost cost;
  Lane lane;
  int after;  // the launch on the other of the main and side lanes that must finish first, or -1
  std::function<void()> run;
  Label label{};
  bool after_link = false;  // whether all earlier launches on the link lane must finish first
};

class Backend {
 public:
  explicit Backend(Group& group) : group_(group) {}
  virtual ~Backend() = default;

  Group& group() const { return group_; }
  virtual Cpu* as_cpu() { return nullptr; }
  virtual Cuda* as_cuda() { return nullptr; }
  virtual std::string name() const = 0;
  virtual bool multiplies_bf16() const = 0;
  // How many units work at once. The order of every sum follows from it, so a CPU's does not depend on its threads.
  virtual int processors() const = 0;

  virtual size_t free_bytes() const = 0;
  virtual Buffer allocate(size_t bytes) = 0;
  virtual Buffer allocate_on_host(size_t bytes) = 0;
  virtual void copy(void* to, const void* from, size_t bytes) = 0;
  virtual void synchronize() = 0;

  // A function that starts all the launches each time that it is called. `launches` must outlive it.
  virtual std::function<void()> replay(const std::vector<Launch>& launches) = 0;
  // The milliseconds that the device spends on what `work` starts.
  virtual double time(const std::function<void()>& work) = 0;

 private:
  Group& group_;
};

// Workspace for the libraries, shared by all operations of a lane. Buffers never move, since graphs point into them.
class Workspace {
 public:
  std::byte* get(Backend& backend, size_t bytes);

 private:
  std::map<size_t, Buffer> by_size_;
};

std::unique_ptr<Backend> make_cpu(Group& group);
std::pair<std::string, std::string> cpu_library();

// These exist only in builds with CUDA.
std::unique_ptr<Backend> make_cuda(Group& group);
int count_cuda_devices();
int nccl_version();
std::optional<std::string> probe_cuda();
std::vector<std::pair<std::string, std::string>> cuda_libraries();

#ifdef INKMEND_WITH_CUDA
constexpr bool kWithCuda = true;
#else
constexpr bool kWithCuda = false;
#endif

}  // namespace inkmend
