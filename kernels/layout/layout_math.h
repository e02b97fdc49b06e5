#pragma once
#include "kernels/core/pack.h"
#include "kernels/layout/layout.h"

namespace inkmend {

template <class From, class To>
struct ConvertPack {
  const From* from;
  To* to;

  INK_FN void operator()(int i) const { store(to + i * kPack, load(from + i * kPack)); }
};

template <class T>
struct AddPack {
  AddChannels op;

  INK_FN void operator()(int i) const {
    const int packs = op.channels / kPack, pixel = i / packs, channel = i % packs * kPack;
    Pack sum = load(op.a.at<T>(pixel, channel));
    if (op.b.data) sum += load(op.b.at<T>(pixel, channel));
    store(op.sum.at<T>(pixel, channel), sum);
  }
};

template <class T>
struct InterleavePixel {
  Interleave op;

  INK_FN void operator()(int pixel) const {
    const int image = pixel / op.area, within = pixel % op.area;
    Pack values{};
    INK_UNROLL for (int c = 0; c < kPack; ++c) {
      const int beyond = c - op.first.channels;
      if (beyond < 0) {
        values[c] = op.first.data[(image * op.first.channels + c) * op.area + within];
      } else if (beyond < op.second.channels) {
        values[c] = op.second.data[(image * op.second.channels + beyond) * op.area + within];
      }
    }
    store(static_cast<T*>(op.packed) + pixel * kPack, values);
  }
};

template <class Processor>
void run_each(Processor& processor, const Convert& op) {
  with_type(op.from_type, [&]<class From>(From) {
    with_type(op.to_type, [&]<class To>(To) {
      for_each(processor, static_cast<int>(op.count / kPack),
               ConvertPack<From, To>{static_cast<const From*>(op.from), static_cast<To*>(op.to)});
    });
  });
}

template <class Processor>
void run_each(Processor& processor, const AddChannels& op) {
  with_type(op.type, [&]<class T>(T) { for_each(processor, op.pixels * (op.channels / kPack), AddPack<T>{op}); });
}

template <class Processor>
void run_each(Processor& processor, const Interleave& op) {
  with_type(op.type, [&]<class T>(T) { for_each(processor, op.images * op.area, InterleavePixel<T>{op}); });
}

template <class T>
struct AddToImagePixel {
  AddToImage op;

  INK_FN void operator()(int pixel) const {
    const Pack values = load(static_cast<const T*>(op.packed) + pixel * kPack);
    INK_UNROLL for (int c = 0; c < kPack; ++c) {
      if (c >= op.image.channels) break;
      const int i = (pixel / op.area * op.image.channels + c) * op.area + pixel % op.area;
      op.sum[i] = op.image.data ? op.image.data[i] + values[c] : values[c];
    }
  }
};

template <class Processor>
void run_each(Processor& processor, const AddToImage& op) {
  with_type(op.type, [&]<class T>(T) { for_each(processor, op.images * op.area, AddToImagePixel<T>{op}); });
}

}  // namespace inkmend
