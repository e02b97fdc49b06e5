// Pieces of a self-contained HTML page. Every argument is plain text unless its name ends in `_html`.
#pragma once
#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace inkmend {

std::string escape_html(std::string_view text);

// <tag>text</tag>
std::string html_element(std::string_view tag, std::string_view text);

// Shown on a click, unless `open`. Empty if its body is.
std::string html_details(std::string_view summary, std::string_view body_html, bool open = false);

// The first row holds the titles.
std::string html_table(const std::vector<std::vector<std::string>>& rows);

// The pixels are embedded as a PNG.
std::string html_figure(const cv::Mat& pixels, std::string_view caption);

std::string html_page(std::string_view title, std::string_view body_html);

}  // namespace inkmend
