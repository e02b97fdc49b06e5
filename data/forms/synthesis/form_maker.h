// Made-up filled forms: first a record of what is on each, then its pixels from that record alone.
#pragma once

#include "data/forms/synthesis/form_config.h"
#include "data/forms/synthesis/record.h"
#include "data/splits.h"

namespace inkmend {

class FormMaker {
 public:
  // `form` is what config.source holds. Checks the fonts, and that there is somewhere to write.
  FormMaker(FormConfig config, Form form);

  const Form& form() const { return form_; }
  const std::string& packed_form() const { return packed_form_; }
  int size(Split split) const { return split_size(config_.count, split, 1); }
  double pixels_a_page() const;  // the mean over documents

  // Lines of "key: value" that differ whenever the documents would.
  std::string recipe() const;

  // Depends only on the config, without its count, and on `split` and `index`. Threads may call it at once.
  DocumentRecord invent(Split split, int index) const;

 private:
  struct Sheet {
    int page;
    uint32_t crc32;
    std::vector<Slot> slots;
    std::vector<cv::Rect> words;
  };

  FormConfig config_;
  Form form_;
  std::string packed_form_;
  std::vector<Sheet> sheets_;  // the pages with somewhere to write
};

// Throws unless `form` has the page that the record was made on.
cv::Mat draw_clean_page(const DocumentRecord& record, const Form& form, const cv::Vec3d& light = {1, 1, 1});

struct FormDocument {
  cv::Mat clean, degraded;
  Alignment alignment;  // refused too if it found another page
  std::string json;
};

FormDocument make_document(const DocumentRecord& record, const Form& form, const Aligner& aligner);

}  // namespace inkmend
