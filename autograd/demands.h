// What an operation demands of its arguments. Kernels trust their shapes, so these checks, made while a program is
// recorded, are all that stands between a mistake in a model and a wrong result.
#pragma once
#include <fmt/core.h>

#include <limits>

#include "autograd/tape.h"

namespace inkmend {

// Each check throws, naming the operation, its layer and the argument.
class Demands {
 public:
  Demands(const Tape& t, const char* operation) : tape_(t), operation_(operation) {}

  template <class... Args>
  void that(bool met, fmt::format_string<Args...> problem, Args&&... args) const {
    if (!met) refuse(fmt::format(problem, std::forward<Args>(args)...));
  }

  // NHWC in the tape's precision, with whole packs of channels.
  void activation(const char* name, const Tensor& x) const;
  void activation(const char* name, const Tensor& x, const Shape& shape) const;
  // Float32 planes.
  void image(const char* name, const Tensor& x) const;
  void image(const char* name, const Tensor& x, const Shape& shape) const;
  // Returns the channels of each of the `images` images, whose sides are those of `like`.
  int planes(const char* name, const Tensor& x, int images, const Shape& like) const;

  void channels(const Shape& shape, int multiple, int most = std::numeric_limits<int>::max()) const;
  void shrinks(const Shape& shape, int factor) const;

  // Of `count` values, before padding.
  void weights(const char* name, Weight weight, int count) const;
  void bias_if_any(Weight bias, int count) const;
  // Returns the rows of a matrix whose columns are `taps` times `inputs`.
  int matrix(Weight weight, int taps, int inputs) const;

 private:
  [[noreturn]] void refuse(const std::string& problem) const;
  void same_shape(const char* name, const Tensor& x, const Shape& shape) const;

  const Tape& tape_;
  const char* operation_;
};

}  // namespace inkmend
