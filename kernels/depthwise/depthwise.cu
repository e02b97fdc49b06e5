#include "kernels/depthwise/column_cuda.h"

namespace inkmend {
namespace {

using namespace depthwise;

// A tile of x with its halo, and the other tensor that a backward pass needs, in shared memory.
template <class K>
struct Staged {
  using T = typename K::T;
  using Input = Window<T, K::kHaloColumns + (K::kGateGradient ? 2 * K::kSide : 0)>;
  using Second = Window<T, K::kGateGradient ? K::kHaloColumns : kStencilTile>;
  static constexpr int kSecondRows = K::kGateGradient                      ? K::kHaloRows
                                     : K::kPass == DepthwisePass::Gradient ? K::kRows
                                                                           : 0;
  static constexpr int kFloats =
      (K::kHaloRows * Input::kRowValues + kSecondRows * Second::kRowValues) * sizeof(T) / sizeof(float);
  static_assert(Column<K>::kSumFloats <= kFloats);

  Input x{reinterpret_cast<T*>(shared_floats())};
  Second second{x.values + K::kHaloRows * Input::kRowValues};
};

template <class K>
__global__ void __launch_bounds__(kThreads, K::kTaps + K::kSums > 10 ? 2 : 3) depthwise_kernel(const Depthwise op) {
  Column<K> own(op);
  const Staged<K> staged;
  const Range tiles = own.tiles();
  for (int index = tiles.begin; index < tiles.end; ++index) {
    const Tile tile = tile_at<K>(op.shape, index);
    staged.x.template stage<K::kHaloRows>(op.x, op.shape, own.image, tile.top - K::kUp, tile.left - K::kSide,
                                          own.first_channel);
    if constexpr (K::kPass == DepthwisePass::Gradient) {
      staged.second.template stage<K::kRows>(op.centre, op.shape, own.image, tile.top, tile.left, own.first_channel);
    }
    wait_for_copies();
    __syncthreads();
    own.template walk<K::kPass == DepthwisePass::Gate ? 2 : 1>(tile, [&](int row, typename K::T* y) {
      if constexpr (K::kPass == DepthwisePass::Gradient) {
        Lanes::write_both(y, own.transpose(staged.x, row, staged.second.read(row, own.column)));
      } else if constexpr (K::kPass == DepthwisePass::Gate) {
        Lanes::write_one(y, gate<K>(own.filter(staged.x, row, own.column)));
      } else {
        const Duo<float> filtered = own.filter(staged.x, row, own.column);
        own.sums[0].add_product(filtered, filtered);
        Lanes::write_both(y, filtered);
      }
    });
    __syncthreads();
  }
  if constexpr (K::kSumRows > 0) own.write_sums();
}

// Three columns of a Window.
template <int kRows>
struct Registers {
  Duo<float> values[kRows][3];

  INK_FN Duo<float> read(int row, int column) const { return values[row][column]; }
};

// The gradient of the gate's filtered input, which lives only in shared memory, as a tile with its halo.
template <class K>
struct GateGradients {
  using T = typename K::T;
  static constexpr int kOverlap = 2 * K::kUp;  // rows that a tile shares with the one above
  static_assert(K::kSide == 1 && kOverlap <= K::kRows);
  const Column<K>& own;
  Staged<K> staged{};

  // Moves the window's last rows to its top, and computes its last kCount from the image's row `top` on.
  template <int kCount>
  INK_FN void advance(int top, int left) const {
    constexpr int kFirst = K::kHaloRows - kCount;
    // Beside its own column, a half-warp takes a few rows of the one on the tile's left or right.
    constexpr int kEdgeRows = divide_up(kCount, kStencilTile / 2);
    const int edge = own.column % 2 * (kStencilTile + 1), edge_row = own.column / 2 * kEdgeRows;
    const bool has_edge = edge_row < kCount;

    const Depthwise& op = own.op;
    staged.x.template stage<kCount + kOverlap>(op.x, op.shape, own.image, top - K::kUp, left - 2 * K::kSide,
                                               own.first_channel);
    fetch<kCount>(kFirst, own.column + 1, top, left + own.column);
    if (has_edge) fetch<kEdgeRows>(kFirst + edge_row, edge, top + edge_row, left + edge - 1);
    wait_for_copies();
    __syncthreads();
    compute<kCount>(kFirst, 0, own.column + 1);
    if (has_edge) compute<kEdgeRows>(kFirst, edge_row, edge);
    __syncthreads();
  }

  // dy waits in the place of the gradient that the same thread will make from it. It is zero outside the image.
  template <int kCount>
  INK_FN void fetch(int first, int column, int y, int x) const {
    const Shape& s = own.op.shape;
    const bool present = own.has_channels && x >= 0 && x < s.w;
    const T* from = static_cast<const T*>(own.op.centre) + own.channel / 2;
    float dy[kCount];
    INK_UNROLL for (int i = 0; i < kCount; ++i) {
      const bool inside = present && y + i >= 0 && y + i < s.h;
      dy[i] = inside ? Lanes::read_one(from + ((own.image * s.h + y + i) * s.w + x) * (s.c / 2)) : 0;
    }
    INK_UNROLL for (int i = 0; i < kCount; ++i) {
      const int row = first + i;
      if (row >= K::kRows) Lanes::write_both(staged.second.at(row - K::kRows, column), staged.second.read(row, column));
      Lanes::write_both(staged.second.at(row, column), {dy[i], 0});
    }
  }

  // x passes through registers by hand: after each write to shared memory, the compiler would load it again.
  template <int kCount>
  INK_FN void compute(int first, int x_row, int column) const {
    Registers<kCount + kOverlap> x;
    INK_GPU_UNROLL for (int i = 0; i < kCount + kOverlap; ++i) {
      INK_UNROLL for (int j = 0; j < 3; ++j) x.values[i][j] = staged.x.read(x_row + i, column + j);
      if (i < kOverlap) continue;
      T* place = staged.second.at(first + x_row + i - kOverlap, column);
      Lanes::write_both(place, gate_gradient<K>(own.filter(x, i - kOverlap, 0), Lanes::read_both(place).even));
    }
  }
};

template <class K>
__global__ void __launch_bounds__(kThreads, kResident<typename K::T>) gate_gradient_kernel(const Depthwise op) {
  Column<K> own(op);
  const GateGradients<K> gradients{own};
  const Range tiles = own.tiles();
  for (int index = tiles.begin; index < tiles.end; ++index) {
    const Tile tile = tile_at<K>(op.shape, index);
    if (index == tiles.begin || tile.top == 0) gradients.template advance<2 * K::kUp>(tile.top - K::kUp, tile.left);
    gradients.template advance<K::kRows>(tile.top + K::kUp, tile.left);
    own.walk(tile, [&](int row, typename K::T* dx) {
      const Duo<float> input = gradients.staged.x.read(row, own.column + 2 * K::kSide);
      Lanes::write_both(dx, own.transpose(gradients.staged.second, row, input));
    });
    __syncthreads();
  }
  own.write_sums();
}

}  // namespace

void run(Cuda& gpu, const Depthwise& op) {
  const int blocks = divide_up(op.shape.c, kStencilChannels) * op.shape.n * op.chunks;
  with_variant(op, [&]<class K>(K) {
    const Grid grid{.x = blocks, .shared_floats = Staged<K>::kFloats};
    if constexpr (K::kGateGradient) {
      launch(gpu, gate_gradient_kernel<K>, grid, op);
    } else {
      launch(gpu, depthwise_kernel<K>, grid, op);
    }
  });
}

}  // namespace inkmend
