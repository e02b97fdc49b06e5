#include "autograd/demands.h"

#include "kernels/core/error.h"

namespace inkmend {

void Demands::refuse(const std::string& problem) const {
  const std::string& layer = tape_.recorder().label().layer;
  fail("{}{}: {}", operation_, layer.empty() ? "" : " in " + layer, problem);
}

void Demands::same_shape(const char* name, const Tensor& x, const Shape& shape) const {
  that(x.shape == shape, "{} is {}, but must be {}", name, to_string(x.shape), to_string(shape));
}

void Demands::activation(const char* name, const Tensor& x) const {
  that(x.data != nullptr, "{} is empty", name);
  that(x.type == tape_.precision() && x.shape.c % kPack == 0,
       "{} is {} in {}, but must be in {} with a multiple of {} channels; interleave() makes that of an image", name,
       to_string(x.shape), name_of(x.type), name_of(tape_.precision()), kPack);
}

void Demands::activation(const char* name, const Tensor& x, const Shape& shape) const {
  activation(name, x);
  same_shape(name, x, shape);
}

void Demands::image(const char* name, const Tensor& x) const {
  that(x.data != nullptr, "{} is empty", name);
  that(x.type == DType::F32 && x.shape.c == 1,
       "{} has {} channels, but must be an image; add_to_image() and sigmoid_head() make one", name, x.shape.c);
}

void Demands::image(const char* name, const Tensor& x, const Shape& shape) const {
  image(name, x);
  same_shape(name, x, shape);
}

int Demands::planes(const char* name, const Tensor& x, int images, const Shape& like) const {
  image(name, x, {x.shape.n, like.h, like.w, 1});
  that(images > 0 && x.shape.n % images == 0, "{} has {} planes, which are not those of {} images", name, x.shape.n,
       images);
  return x.shape.n / images;
}

void Demands::channels(const Shape& shape, int multiple, int most) const {
  that(shape.c % multiple == 0, "it gets {} channels, but needs a multiple of {}", shape.c, multiple);
  that(shape.c <= most, "it gets {} channels, but takes at most {}", shape.c, most);
}

void Demands::shrinks(const Shape& shape, int factor) const {
  that(shape.h % factor == 0 && shape.w % factor == 0,
       "it cannot shrink {}x{} pixels {} times; the model's side_multiple must count every such step", shape.w, shape.h,
       factor);
}

void Demands::weights(const char* name, Weight weight, int count) const {
  that(weight.count == pad_to_pack(count), "{} must be {} values, but {} were declared", name, pad_to_pack(count),
       weight.count);
}

void Demands::bias_if_any(Weight bias, int count) const {
  if (bias.count > 0) weights("the bias", bias, count);
}

int Demands::matrix(Weight weight, int taps, int inputs) const {
  const int rows = weight.count / (taps * inputs);
  that(rows % kPack == 0 && weight.is_matrix(rows, taps * inputs),
       "its weight was not declared for {} taps of {} channels", taps, inputs);
  return rows;
}

}  // namespace inkmend
