#pragma once

#include <filesystem>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <vector>

#include "data/pages/page_reader.h"
#include "data/splits.h"

namespace inkmend {

class OpenPageFiles;

struct PageLocation {
  std::filesystem::path file;
  int index = 0;  // of the page in the file, from 0
};

struct NamedPage {
  std::string name;  // the path below the folder, without extension; later pages end in -2, -3 …
  PageLocation where;
  int pages_in_file = 1;
};

struct PairLocation {
  std::string name;  // of the clean page
  PageLocation degraded, clean;
};

struct WrittenValue {
  cv::Rect box;
  std::string text;
};

// What a filled form has beside its pixels.
struct FormTruth {
  cv::Mat blank, mask;                 // of its page of the form, whose pixels they share
  std::vector<cv::Rect> boxes;         // that OCR reads, in the order of the lines of the page's text
  std::vector<WrittenValue> values{};  // of every field with text in it, scored or not
};

struct PagePair {
  std::string name;
  cv::Mat degraded, clean;            // of one size and type: CV_8UC1, or CV_8UC3 in RGB order
  double dpi = 0;                     // 0 where unknown
  std::optional<std::string> text{};  // what the page says, where known: UTF-8, lines end in \n
  std::optional<FormTruth> form{};    // on forms, where `degraded` is the aligned scan
};

struct PairSet {
  std::vector<PagePair> train, val, test;
  std::string packed_form{};  // the blank that the pages were made from, if they are forms
};

// Every page of a folder or file, in natural order. Unreadable files and ambiguous names are an error.
std::vector<NamedPage> list_pages(const std::filesystem::path& root);

// Pairs the pages of two folders by name, whatever the extension, or those of two files in order. Decodes no pixels.
// Later pages of a multi-page file also pair with files named "-2", "-3" …
// One error lists the missing partners, ambiguous names and unequal page counts.
std::vector<PairLocation> match_pairs(const std::filesystem::path& degraded, const std::filesystem::path& clean);

// Unequal sizes are an error. With kAsStored, both pages are RGB if either has colour.
PagePair read_pair(OpenPageFiles& files, const PairLocation& where, Colour colour);

// Of each degraded page. Decodes no pixels.
std::vector<double> count_pixels(const std::vector<PairLocation>& pairs);

// Reads ROOT/{train,val,test}/{degraded,clean} in parallel. val may be absent.
// Where a split also has a folder `text`, text/NAME.txt is each page's transcript.
PairSet load_pair_set(const std::filesystem::path& root, Colour colour, std::optional<Split> only = {});

// The pairs of one split of such a folder. Decodes no pixels.
std::vector<PairLocation> match_split(const std::filesystem::path& root, Split split);

}  // namespace inkmend
