#pragma once
#include "data/files/atomic_file.h"
#include "data/pages/page_writer.h"
#include "experiments/config/config.h"
#include "tests/experiments/support.h"

namespace inkmend {

// A small blank, which is the top of the project's own, and a config for it.
struct SmallForm {
  static cv::Mat page() {
    static const cv::Mat top = load_form({.dpi = 100}).pages[0].blank(cv::Rect(20, 20, 520, 340)).clone();
    return top;
  }

  SmallForm() {
    write_png(blank, page(), 100);
    write_file(config,
               "data: {kind: form, form: en blanco ñ.png, dpi: 100, count: 4, marks: 1, handwriting: 0.5,\n"
               "  noise: {range: [2, 8]}, threshold: {probability: 0}}\n");
  }

  Config read(const Arguments& overrides = {}) const { return load_config(config, overrides); }

  ScratchFolder folder;
  fs::path blank = folder / "en blanco ñ.png", config = folder / "small.yaml";
};

}  // namespace inkmend
