#include "experiments/report/html.h"

#include <fmt/core.h>
#include <yaml-cpp/binary.h>

#include "data/pages/page_writer.h"
#include "experiments/files/stored_file.h"
#include "experiments/report/text.h"

namespace inkmend {
namespace {

constexpr std::string_view kStyle = R"(
body { font: 15px/1.5 system-ui, sans-serif; color: #1d2430; background: #fff; max-width: 1180px; margin: 2em auto; padding: 0 1em }
h1, h3 { overflow-wrap: anywhere }
h2 { margin-top: 1.8em; border-bottom: 1px solid #d8dde5 }
h3 { font-size: 1em; margin: 1.4em 0 .4em }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; display: block; overflow-x: auto }
th, td { padding: .2em 1.8em .2em 0; text-align: left; border-bottom: 1px solid #eceff3; white-space: nowrap }
small, figcaption { color: #5b6575; font-size: 13px; display: block }
.row { display: flex; gap: 10px }
.row > * { flex: 1; min-width: 0; margin: 0 }
img { width: 100%; max-height: 420px; object-fit: contain; object-position: left; outline: 1px solid #d8dde5 }
:not(svg) > svg { max-width: 760px; width: 100%; height: auto }
pre { background: #f5f7fa; padding: 1em; overflow-x: auto }
summary { cursor: pointer; margin-top: 1em }
h4 { margin: .8em 0 .2em; font-weight: 500 }
ul { margin: 0 }
nav { display: flex; flex-wrap: wrap; gap: 0 1.4em }
nav a { color: #0068a3 }
.caution { background: #fdf5e3; border-left: 4px solid #e69f00; padding: .4em .8em; margin: .5em 0 }
.figures { margin-bottom: .6em; line-height: 1.35 }
.figures :is(th, td) { padding: .3em 1.2em .3em 0; vertical-align: top }
.figures :is(th, td):first-child { position: sticky; left: 0; background: #fff; white-space: normal; overflow-wrap: anywhere; width: max-content; min-width: 11em; max-width: 22em }
.context { color: #5b6575 }
.better { font-weight: 700; color: #0068a3 }
.worse { font-style: italic; color: #b34a00 }
.figures small { font-weight: 400; font-style: normal; font-size: 12px }
.plots, .tiles { display: grid; gap: 10px; margin-top: 1em; grid-template-columns: repeat(auto-fill, minmax(min(100%, 560px), 1fr)) }
.tiles { grid-template-columns: repeat(auto-fill, 288px); gap: 8px; margin-top: 0 }
:is(.plots, .tiles) figure { margin: 0; overflow-wrap: anywhere }
p.read { font-size: 17px; line-height: 1.9; overflow-wrap: anywhere }
del { background: #fbe0cf; text-decoration-color: #b34a0080 }
ins { background: #d6eaf7 }
)";

}  // namespace

std::string escape_html(std::string_view text) {
  std::string html;
  for (const char letter : printable(text)) {
    switch (letter) {
      case '&': html += "&amp;"; break;
      case '<': html += "&lt;"; break;
      case '>': html += "&gt;"; break;
      case '"': html += "&quot;"; break;
      case '\'': html += "&#39;"; break;
      default: html += letter;
    }
  }
  return html;
}

std::string html_element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>\n", tag, escape_html(text));
}

std::string html_details(std::string_view summary, std::string_view body_html, bool open) {
  if (body_html.empty()) return "";
  return fmt::format("<details{}>{}{}</details>\n", open ? " open" : "", html_element("summary", summary), body_html);
}

std::string html_table(const std::vector<std::vector<std::string>>& rows) {
  std::string html = "<table>\n";
  for (const auto& row : rows) {
    html += "<tr>";
    for (const std::string& cell : row) html += html_element(&row == &rows.front() ? "th" : "td", cell);
    html += "</tr>\n";
  }
  return html + "</table>\n";
}

std::string html_figure(const cv::Mat& pixels, std::string_view caption) {
  const std::string png = encode_png(pixels);
  return fmt::format("<figure><img alt=\"{}\" src=\"data:image/png;base64,{}\">{}</figure>\n", escape_html(caption),
                     YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(png.data()), png.size()),
                     html_element("figcaption", caption));
}

std::string html_page(std::string_view title, std::string_view body_html) {
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="format_version" content="{}">
{}<style>{}</style>
</head>
<body>
{}{}</body>
</html>
)",
                     kRunFormatVersion, html_element("title", title), kStyle, html_element("h1", title), body_html);
}

}  // namespace inkmend
