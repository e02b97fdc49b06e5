// The draws that synthesis makes.
#pragma once

#include <cmath>
#include <iterator>
#include <opencv2/core.hpp>

namespace inkmend {

// To hundredths, which keeps records short.
inline double rounded(double value) { return std::round(value * 100) / 100; }
inline cv::Point2d rounded(cv::Point2d point) { return {rounded(point.x), rounded(point.y)}; }

class Dice {
 public:
  explicit Dice(uint64_t seed) : random_(seed) {}

  double between(double low, double high) { return random_.uniform(low, high); }
  double within(double reach) { return between(-reach, reach); }
  int whole(int least, int most) { return random_.uniform(least, most + 1); }
  bool chance(double probability) { return between(0, 1) < probability; }
  uint32_t seed() { return random_.next(); }

  template <class Items>
  auto one_of(const Items& items) {
    return std::data(items)[whole(0, static_cast<int>(std::size(items)) - 1)];
  }

 private:
  cv::RNG random_;
};

}  // namespace inkmend
