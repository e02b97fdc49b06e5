// What the stroke prior learns, from the mean of a clean image's channels, with replicated borders:
//     ink = grey < (31×31 box mean of grey) − 0.04        target = max(ink, maxpool3×3(ink)·min(1, |Sobel(grey)|/4))
// Layout: float32 planes. Three passes: along the rows, down the columns, and the 3×3 neighbourhoods.
// Bytes: the clean image read, and eight planes' worth written and read again.
#pragma once
#include "kernels/core/op.h"

namespace inkmend {

struct StrokeTarget {
  static const char* name() { return "stroke_target"; }
  Shape shape;  // of the target: {images, h, w, 1}
  int channels;
  const float* clean;
  float *grey, *ink;  // between the passes
  float* target;      // which first holds the sums along the rows

  Cost cost() const { return {4 * (channels + 8) * shape.size()}; }
};
void run(Cpu& cpu, const StrokeTarget& op);
void run(Cuda& gpu, const StrokeTarget& op);

}  // namespace inkmend
