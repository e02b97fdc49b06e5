#include "data/alignment/curl.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace inkmend {
namespace {

constexpr int kNodeSpacing = 24, kReweightings = 4;
// Settles what no shift does, such as the tilt of a page whose print is one line.
constexpr double kPullToFlat = 1e-5;

struct Term {
  int node;
  double factor;
};

// Least squares whose every equation joins nodes at most `reach` apart, by banded Cholesky. OpenCV solves only dense
// systems, which for a page's 1,500 nodes is a hundred times the arithmetic.
class BandedSystem {
 public:
  BandedSystem(int count, int reach) : reach_(reach), band_(static_cast<size_t>(count) * (reach + 1)), right_(count) {}

  template <size_t N>
  void add(const std::array<Term, N>& terms, double value, double weight) {
    for (const Term& a : terms) {
      right_[a.node] += weight * a.factor * value;
      for (const Term& b : terms) {
        if (b.node <= a.node) row(a.node)[b.node] += weight * a.factor * b.factor;
      }
    }
  }

  std::vector<double> solve() && {
    const int count = static_cast<int>(right_.size());
    for (int i = 0; i < count; ++i) {
      const int first = std::max(0, i - reach_);
      double* lower = row(i);
      for (int j = first; j <= i; ++j) {
        const double rest = lower[j] - dot(lower, row(j), first, j);
        lower[j] = j < i ? rest / row(j)[j] : std::sqrt(rest);
      }
      right_[i] = (right_[i] - dot(lower, right_.data(), first, i)) / lower[i];
    }
    for (int i = count - 1; i >= 0; --i) {
      right_[i] /= row(i)[i];
      for (int j = std::max(0, i - reach_); j < i; ++j) right_[j] -= row(i)[j] * right_[i];
    }
    return std::move(right_);
  }

 private:
  // Indexed by column, from i - reach to i.
  double* row(int i) { return band_.data() + static_cast<size_t>(i + 1) * reach_; }

  static double dot(const double* a, const double* b, int first, int end) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int k = first; k < end; ++k) sum += a[k] * b[k];
    return sum;
  }

  int reach_;
  std::vector<double> band_, right_;
};

BandedSystem thin_plate(cv::Size grid, double stiffness) {
  const int down = grid.width;
  BandedSystem plate(grid.area(), 2 * down);
  for (int i = 0; i < grid.area(); ++i) {
    const int columns_left = down - 1 - i % down, rows_left = grid.height - 1 - i / down;
    plate.add<1>({{{i, 1}}}, 0, kPullToFlat);
    if (columns_left >= 2) plate.add<3>({{{i, 1}, {i + 1, -2}, {i + 2, 1}}}, 0, stiffness);
    if (rows_left >= 2) plate.add<3>({{{i, 1}, {i + down, -2}, {i + 2 * down, 1}}}, 0, stiffness);
    if (columns_left >= 1 && rows_left >= 1) {
      plate.add<4>({{{i, 1}, {i + 1, -1}, {i + down, -1}, {i + down + 1, 1}}}, 0, 2 * stiffness);
    }
  }
  return plate;
}

std::array<Term, 4> nodes_around(cv::Point2f place, cv::Size grid) {
  const double x = place.x / kNodeSpacing, y = place.y / kNodeSpacing;
  const int column = std::clamp(static_cast<int>(x), 0, grid.width - 2);
  const int row = std::clamp(static_cast<int>(y), 0, grid.height - 2), i = row * grid.width + column;
  const double right = x - column, low = y - row;
  return {{{i, (1 - right) * (1 - low)},
           {i + 1, right * (1 - low)},
           {i + grid.width, (1 - right) * low},
           {i + grid.width + 1, right * low}}};
}

}  // namespace

Curl::Curl(cv::Size size, std::span<const Shift> shifts, double stiffness, double tolerance)
    : nodes_(size.height / kNodeSpacing + 2, size.width / kNodeSpacing + 2, cv::Vec2f()) {
  const BandedSystem plate = thin_plate(nodes_.size(), stiffness);
  for (int round = 0; round < kReweightings; ++round) {
    std::array systems{plate, plate};
    for (const Shift& shift : shifts) {
      const cv::Vec2f miss = (shift.by - at(shift.at)) / tolerance;
      // A block that is wrong along one axis has found the wrong print, so is wrong along both.
      const double doubt =
          round == 0 ? 0 : miss.mul(miss).dot(shift.weight) / std::max(shift.weight[0], shift.weight[1]);
      for (const int axis : {0, 1}) {
        systems[axis].add(nodes_around(shift.at, nodes_.size()), shift.by[axis], shift.weight[axis] / (1 + doubt));
      }
    }
    for (const int axis : {0, 1}) {
      const std::vector<double> solution = std::move(systems[axis]).solve();
      for (int i = 0; i < std::ssize(solution); ++i) nodes_(i)[axis] = static_cast<float>(solution[i]);
    }
  }
}

cv::Vec2f Curl::at(cv::Point2f place) const {
  if (is_flat()) return {};
  float x = 0, y = 0;
  for (const Term& term : nodes_around(place, {nodes_.cols, nodes_.rows})) {
    const cv::Vec2f& node = nodes_[0][term.node];
    x += static_cast<float>(term.factor) * node[0];
    y += static_cast<float>(term.factor) * node[1];
  }
  return {x, y};
}

double Curl::strain() const {
  if (is_flat()) return 0;
  const double across = cv::norm(nodes_.colRange(1, nodes_.cols), nodes_.colRange(0, nodes_.cols - 1), cv::NORM_INF);
  const double down = cv::norm(nodes_.rowRange(1, nodes_.rows), nodes_.rowRange(0, nodes_.rows - 1), cv::NORM_INF);
  return std::max(across, down) / kNodeSpacing;
}

}  // namespace inkmend
