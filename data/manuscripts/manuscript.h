// Made-up manuscript pages, clean and degraded.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "data/pairs.h"
#include "data/splits.h"

namespace inkmend {

enum class ManuscriptStyle {
  kLjt,  // "ljt": small pages with defocus blur, motion blur or both
  kBjt,  // "bjt": large pages with faded and broken strokes on aged, worn paper
};

ManuscriptStyle manuscript_style_named(std::string_view name);  // an unknown name is an error
std::string_view name_of(ManuscriptStyle style);

struct ManuscriptConfig {
  ManuscriptStyle style = ManuscriptStyle::kLjt;
  uint64_t seed = 1;
  int count = 0;                  // pages, split 7:1:2; 0 takes 200 (ljt), 185 (bjt), or all of `pages`
  int width = 0;                  // of a rendered page; 0 takes 1100 (ljt) or 4400 (bjt)
  int height = 0;                 // 0 takes 270 or 1100
  int channels = 1;               // 1 or 3
  double severity = 1;            // scales the degradation
  std::filesystem::path text{};   // a UTF-8 file to render; empty for made-up Tibetan syllables
  std::string font{};             // a family; empty for Tibetan Machine Uni, which the styles are calibrated on
  std::filesystem::path pages{};  // a folder of clean pages to degrade, in place of rendering; NAME.txt is a transcript
};

struct ManuscriptPage {
  PagePair pair;
  std::map<std::string, double> parameters;  // what was drawn for this page
};

// Checks the config, and reads its text or lists its pages.
class ManuscriptMaker {
 public:
  explicit ManuscriptMaker(ManuscriptConfig config);
  ~ManuscriptMaker();

  const ManuscriptConfig& config() const { return config_; }  // with each 0 replaced
  int size(Split split) const { return split_size(config_.count, split); }

  // Lines of "key: value" that differ whenever the pages would, the content of the text and clean pages included.
  std::string recipe() const;

  // Depends only on the config, `split` and `index`. Threads may call it at once.
  ManuscriptPage make(Split split, int index) const;

 private:
  struct Sources;
  ManuscriptConfig config_;
  std::unique_ptr<const Sources> sources_;
};

}  // namespace inkmend
