#include "bench/roofline.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "bench/table.h"
#include "experiments/report/html.h"

namespace inkmend::bench {
namespace {

constexpr double kLeft = 70, kRight = 730, kTop = 40, kBottom = 400;
// Smaller rows time the launch more than the kernel, and would stretch the roofline's axes.
constexpr int64_t kLeastRooflineBytes = 100000;

struct Kind {
  const char *label, *colour;
};
constexpr std::array<Kind, 4> kKinds{{{"forward", "#0072b2"},
                                      {"backward", "#d55e00"},
                                      {"ladder", "#009e73"},
                                      {"other: steps, pages, parts of a step", "#8e5aa8"}}};

const Kind& kind_of(const std::string& name) {
  return kKinds[name.starts_with("ladder/") ? 2 : name.ends_with("/forward") ? 0 : name.ends_with("/backward") ? 1 : 3];
}

struct Point {
  double x, y;
  size_t row;
};

// y = min(height, slope·x)
struct Roof {
  std::string label;
  double height, slope;
};

// Logarithmic, over whole decades.
struct LogAxis {
  double from, to;  // in pixels
  int first = 99, last = -99;

  void include(double value) {
    const double decade = std::clamp(std::log10(value), -12.0, 12.0);
    first = std::min(first, static_cast<int>(std::floor(decade - 0.05)));
    last = std::max(last, static_cast<int>(std::ceil(decade + 0.05)));
  }
  double operator()(double value) const { return from + (to - from) * (std::log10(value) - first) / (last - first); }
  double low() const { return std::pow(10, first); }
  double high() const { return std::pow(10, last); }
};

std::string text(double x, double y, const char* anchor, const std::string& words, const char* attributes = "") {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" {}>{}</text>)", x, y, anchor, attributes,
                     escape_html(words));
}

std::string grid(const LogAxis& x, const LogAxis& y) {
  std::string svg;
  for (int decade = x.first; decade <= x.last; ++decade) {
    const double value = std::pow(10, decade);
    svg += fmt::format(R"(<path d="M{:.1f} {}V{}" stroke="#e3e7ed"/>)", x(value), kTop, kBottom);
    svg += text(x(value), kBottom + 18, "middle", fmt::format("{:g}", value));
  }
  for (int decade = y.first; decade <= y.last; ++decade) {
    const double value = std::pow(10, decade);
    svg += fmt::format(R"(<path d="M{} {:.1f}H{}" stroke="#e3e7ed"/>)", kLeft, y(value), kRight);
    svg += text(kLeft - 6, y(value) + 4, "end", fmt::format("{:g}", value));
  }
  return svg;
}

std::string draw(const Roof& roof, const LogAxis& x, const LogAxis& y) {
  const double knee = std::max(x.low(), roof.height / roof.slope), start = std::max(x.low(), y.low() / roof.slope);
  return fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}H{}" fill="none" stroke="#1d2430" stroke-width="1.5"/>)",
                     x(start), y(std::min(roof.height, roof.slope * start)), x(knee), y(roof.height), kRight) +
         text(kRight - 4, y(roof.height) - 6, "end", roof.label,
              R"(stroke="#fff" stroke-width="3" paint-order="stroke")");
}

std::string legend(const std::vector<Point>& points, const Results& results) {
  std::string svg;
  double left = kLeft;
  for (const Kind& kind : kKinds) {
    if (std::none_of(points.begin(), points.end(),
                     [&](const Point& p) { return &kind_of(results.rows[p.row].name) == &kind; }))
      continue;
    svg += fmt::format(R"(<circle cx="{}" cy="16" r="4" fill="{}"/>)", left + 4, kind.colour) +
           text(left + 14, 20, "start", kind.label);
    left += 100;
  }
  return svg;
}

std::string plot(const std::vector<Point>& points, const std::vector<Roof>& roofs, const Results& results,
                 const char* x_title, const char* y_title) {
  if (points.empty()) return html_element("p", "No row of this run belongs here.");
  LogAxis x{kLeft, kRight}, y{kBottom, kTop};
  for (const Point& point : points) x.include(point.x), y.include(point.y);
  for (const Roof& roof : roofs) {
    y.include(1.3 * roof.height);
    if (std::isfinite(roof.slope)) x.include(roof.height / roof.slope);
  }
  std::string svg = R"(<svg viewBox="0 0 760 445" font-size="13" role="img">)" + grid(x, y) + legend(points, results);
  for (const Point& point : points) {
    const Row& row = results.rows[point.row];
    const std::string title = fmt::format("{}: {}, {:.0f}% of peak", row.name, format_time(row.timing.median),
                                          100 * Shares(row, results.peaks).larger());
    svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="4" fill="{}" fill-opacity=".7">{}</circle>)", x(point.x),
                       y(point.y), kind_of(row.name).colour, html_element("title", title));
  }
  for (const Roof& roof : roofs) svg += draw(roof, x, y);
  return svg + text((kLeft + kRight) / 2, kBottom + 40, "middle", x_title) +
         text(-(kTop + kBottom) / 2, 14, "middle", y_title, "transform=\"rotate(-90)\"") + "</svg>\n";
}

}  // namespace

std::string roofline_html(const Results& results) {
  std::vector<Point> by_intensity, by_size;
  std::vector<Cells> table{column_titles()};
  for (size_t i = 0; i < results.rows.size(); ++i) {
    const Row& row = results.rows[i];
    table.push_back(cells_of(row, results.peaks));
    const auto bytes = static_cast<double>(row.work.bytes), flops = static_cast<double>(row.work.flops);
    if (bytes <= 0 || row.timing.median <= 0) continue;
    by_size.push_back({bytes / 1e6, bytes / row.timing.median / 1e6, i});
    if (flops > 0 && row.work.bytes >= kLeastRooflineBytes)
      by_intensity.push_back({flops / bytes, flops / row.timing.median / 1e6, i});
  }
  for (Cells& cells : table) std::rotate(cells.begin(), cells.end() - 1, cells.end());  // the name first

  const double bandwidth = results.peaks.bytes / 1e9;
  const std::vector<Roof> roofs{{"matrix peak", results.peaks.matrix_flops / 1e9, bandwidth},
                                {"vector peak", results.peaks.vector_flops / 1e9, bandwidth}};
  std::string body =
      html_element("p", describe_run(results) + ". Peaks measured in this run: " + describe_peaks(results.peaks) + ".");
  for (const Failure& failure : results.failures) body += html_element("p", table_line(failure));
  body += html_element("h2", "Roofline") +
          html_element("small",
                       "Rows that declare arithmetic and move 0.1 MB or more. The slope is the memory peak; a point "
                       "above it ran from a cache. Point at one for its name.") +
          plot(by_intensity, roofs, results, "FLOPs a byte", "GFLOP/s");
  body += html_element("h2", "Bandwidth by size") +
          html_element("small", "Every row. On the left, starting the work is what takes the time.") +
          plot(by_size, {{"memory peak", bandwidth, INFINITY}}, results, "MB moved", "GB/s");
  body += html_element("h2", "Rows") + html_table(table);
  for (const auto& [name, version] : results.environment) body += html_element("small", name + " " + version);
  return html_page("inkmend bench", body);
}

}  // namespace inkmend::bench
