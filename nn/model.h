// A network with its weights on a device.
#pragma once
#include <memory>

#include "kernels/core/device.h"
#include "nn/model_spec.h"
#include "nn/named_tensors.h"

namespace inkmend {

class Network;
class Parameters;
class Scope;
class Settings;

// What a network takes and gives.
struct Signature {
  int input_channels = 1;         // of the degraded page: 1 or 3
  int output_channels = 1;        // of the restored and the clean page
  int side_multiple = 1;          // the height and width of a tile are multiples of this
  bool needs_form = false;        // whether it is trained with the blank form and its mask
  bool sees_blank = false;        // whether the blank is an input of the network
  bool fuses = false;             // whether the blank replaces its output outside the fields
  bool learns_whole_page = true;  // otherwise its output there means nothing
  bool trained = true;            // otherwise it has no network, and is a filter that Restorer runs on whole pages

  int input_planes() const { return input_channels + (sees_blank ? 1 : 0); }
};

// Needs no device, so configs can be checked before any work.
Signature signature_of(const ModelSpec& spec);

using NetworkBuilder = std::unique_ptr<Network> (*)(const Scope& scope, const Settings& settings);

class Model {
 public:
  // Each initial weight depends only on the seed and the parameter's name. A network that is not one of
  // inkmend's is given as `construct<Kind>`, and takes the spec's settings as they are.
  Model(Device& device, const ModelSpec& spec, uint64_t seed, NetworkBuilder own = nullptr);
  ~Model();

  Device& device() const { return device_; }
  const ModelSpec& spec() const { return spec_; }
  Signature signature() const;
  int64_t parameter_count() const;

  NamedTensors weights() const;
  // Throws, naming the tensor, if one is missing, unknown, of another shape or not finite.
  void set_weights(const NamedTensors& weights);

  const Network& network() const { return *network_; }
  Parameters& parameters() const { return *parameters_; }

 private:
  Device& device_;
  ModelSpec spec_;
  std::unique_ptr<Parameters> parameters_;
  std::unique_ptr<Network> network_;
};

}  // namespace inkmend
