// The plots of a study's report. Each list leaves out what there is nothing to draw for.
#pragma once
#include "experiments/report/plot.h"
#include "experiments/report/study/analysis.h"

namespace inkmend {

inline constexpr size_t kLinesInPlot = 12;

struct Figure {
  std::string name;  // for its file: any text
  Plot plot;
};

// Of one column.
std::vector<Figure> difference_figures(const Analysis& analysis, size_t column);
std::vector<Figure> sweep_figures(const Analysis& analysis, size_t column);
std::vector<Figure> cost_figures(const Analysis& analysis, size_t column);

// All variants together, each loss as a multiple of its own lowest.
std::vector<Figure> relative_curve_figures(const Analysis& analysis);
// One for each variant, in its own loss, unless they are very many.
std::vector<Figure> own_curve_figures(const Analysis& analysis);

// As many copies of `whole` as it takes to hold its series, kLinesInPlot in each.
std::vector<Figure> split_series(const Figure& whole);

}  // namespace inkmend
