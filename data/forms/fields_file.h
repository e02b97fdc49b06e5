// The YAML file that names the fields of a blank. docs/reference/blanks.md describes it.
#pragma once

#include <filesystem>
#include <memory>

#include "data/forms/placed_field.h"

namespace YAML {
class Node;
}

namespace inkmend {

struct PageMeasures {
  cv::Size2d points;
  double image_dpi = 0;  // of the image file that it came from; 0 for a PDF
};

// Errors name the file, the line and the key.
class FieldsFile {
 public:
  explicit FieldsFile(const std::filesystem::path& path);

  double image_dpi() const;  // 0 where the file does not say
  std::vector<PlacedFields> place_on(const std::vector<PageMeasures>& pages) const;

 private:
  std::string name_;
  std::shared_ptr<const YAML::Node> root_;
};

}  // namespace inkmend
