// What a model implements. It declares its parameters in its constructor, and has one line in nn/CMakeLists.txt.
#pragma once
#include "autograd/tape.h"
#include "nn/model.h"
#include "nn/parameters.h"

namespace inkmend {

// Images as float32 planes. Only models that need a form have `blank` and `mask`. Restoring has only `degraded`, whose
// last plane is the blank if the network sees that.
struct Batch {
  int images = 0;
  Tensor degraded{}, clean{}, blank{}, mask{};
  bool first_stage = false;
  // Set in training. Has `add_loss` fill a tape of its own, and updates the adversary by that loss at once.
  std::function<void(const std::function<void(Tape&)>& add_loss)> update_adversary{};
};

class Network {
 public:
  virtual ~Network() = default;

  virtual Signature signature() const = 0;
  virtual Var restore(Tape& t, const Batch& batch) const = 0;
  // Adds its terms to the tape's loss.
  virtual void add_loss(Tape& t, const Batch& batch) const = 0;
  // For how many of a run's steps Batch::first_stage is set.
  virtual int64_t first_stage_steps(int64_t /*steps*/) const { return 0; }
};

// Reads a spec's settings, and names the key of any that is out of range.
class Settings {
 public:
  explicit Settings(const ModelSpec& spec) : spec_(spec) {}

  bool flag(const std::string& key) const;
  int whole(const std::string& key, int least, int most, int multiple = 1) const;
  std::vector<int> list(const std::string& key, int length, int least, int most) const;
  int length(const std::string& key, int least, int most) const;  // of a list
  int channels(const std::string& key) const;                     // 1 or 3
  double weight(const std::string& key) const;

 private:
  const ModelSpec& spec_;
};

struct ModelKind {
  ModelSpec defaults;
  NetworkBuilder build;
};

template <class Kind>
std::unique_ptr<Network> construct(const Scope& scope, const Settings& settings) {
  return std::make_unique<Kind>(scope, settings);
}

// Of all the files that nn/CMakeLists.txt lists as models.
std::vector<ModelKind> model_kinds();

// Adds the parameters to `layout`. Settings that the spec leaves out keep their defaults.
std::unique_ptr<Network> build_network(const ModelSpec& spec, ParameterLayout& layout);

}  // namespace inkmend
