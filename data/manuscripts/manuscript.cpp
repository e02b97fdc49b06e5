#include "data/manuscripts/manuscript.h"

#include <fmt/core.h>
#include <libdeflate.h>

#include <set>
#include <stdexcept>

#include "data/drawing/typesetting.h"
#include "data/manuscripts/degradation.h"
#include "data/manuscripts/page_text.h"
#include "data/manuscripts/pecha.h"
#include "data/pages/decoder.h"
#include "data/pages/open_page_files.h"
#include "data/pages/transcript.h"
#include "data/text/saved_text.h"
#include "data/text/unicode.h"

namespace inkmend {
namespace {

// Raise it whenever the same config would give other pages, so that stored sets are made again.
constexpr int kGeneratorVersion = 1;

constexpr const char* kDefaultFont = "Tibetan Machine Uni";

struct Style {
  std::string_view name;
  int count;
  PechaLayout layout;
  decltype(&blur_page) degrade;
};

const Style& style_of(ManuscriptStyle style) {
  static const Style ljt{"ljt", 200, {{1100, 270}, 27, 100}, blur_page};
  static const Style bjt{"bjt", 185, {{4400, 1100}, 80, 300}, age_page};
  return style == ManuscriptStyle::kLjt ? ljt : bjt;
}

void require(bool holds, const std::string& message) {
  if (!holds) throw std::runtime_error(message);
}

void settle_rendering(ManuscriptConfig& config) {
  const Style& style = style_of(config.style);
  if (config.count == 0) config.count = style.count;
  if (config.width == 0) config.width = style.layout.size.width;
  if (config.height == 0) config.height = style.layout.size.height;
  const int least = cvCeil(2.4 * style.layout.font_size), most = 16000;
  require(std::min(config.width, config.height) >= least && std::max(config.width, config.height) <= most,
          fmt::format("data.width and data.height must be from {} to {} for {} pages", least, most, style.name));

  const bool own_font = !config.font.empty();
  if (!own_font) config.font = kDefaultFont;
  require(is_font_installed(config.font),
          own_font ? fmt::format("data.font: no font \"{}\" is installed; `fc-list : family` lists them", config.font)
                   : fmt::format("the font {} is missing; install it (apt-get install fonts-tibetan-machine)",
                                 kDefaultFont));
}

// Sorting by a hash shuffles alike with every standard library.
std::vector<NamedPage> shuffled(const std::vector<NamedPage>& pages, uint64_t seed) {
  std::map<uint64_t, const NamedPage*> order;
  for (size_t i = 0; i < pages.size(); ++i) order[scramble(scramble(seed) ^ i)] = &pages[i];
  std::vector<NamedPage> result;
  result.reserve(pages.size());
  for (const auto& [hash, page] : order) result.push_back(*page);
  return result;
}

int first_of(Split split, int count) {
  int first = 0;
  for (const Split earlier : kSplits) first += earlier < split ? split_size(count, earlier) : 0;
  return first;
}

}  // namespace

ManuscriptStyle manuscript_style_named(std::string_view name) {
  for (const ManuscriptStyle style : {ManuscriptStyle::kLjt, ManuscriptStyle::kBjt}) {
    if (name == name_of(style)) return style;
  }
  throw std::runtime_error(fmt::format("unknown manuscript style \"{}\"; choose ljt or bjt", name));
}

std::string_view name_of(ManuscriptStyle style) { return style_of(style).name; }

struct ManuscriptMaker::Sources {
  std::string text;              // empty for made-up syllables
  std::vector<NamedPage> pages;  // empty when pages are rendered; else train, val and test in turn
  bool transcribed = false;
  mutable OpenPageFiles files;

  ManuscriptPage read(const ManuscriptConfig& config, Split split, int index) const {
    const NamedPage& source = pages[first_of(split, config.count) + index];
    const Page page = files.read(source.where.file, source.where.index, colour_for_channels(config.channels));
    PagePair pair{.name = source.name, .degraded = {}, .clean = page.pixels, .dpi = page.dpi};
    if (transcribed) pair.text = read_transcript_of(config.pages, source.name);
    return {pair, {}};
  }

  ManuscriptPage render(const ManuscriptConfig& config, Split split, int index, cv::RNG& random) const {
    PechaLayout layout = style_of(config.style).layout;
    layout.size = {config.width, config.height};
    const size_t bytes = bytes_to_fill(layout);
    const std::string words = text.empty() ? made_up_tibetan(bytes, random) : passage_of(text, split, bytes, random);
    ManuscriptPage page = draw_pecha(words, config.font, layout, config.channels, random);
    page.pair.name = fmt::format("{}-{:04}", split_name(split), index + 1);
    return page;
  }
};

ManuscriptMaker::ManuscriptMaker(ManuscriptConfig config) : config_(std::move(config)) {
  require(config_.channels == 1 || config_.channels == 3, "manuscript pages have 1 or 3 channels");
  require(config_.severity >= 0 && config_.severity <= 10, "data.severity must be from 0 to 10");
  require(config_.count == 0 || config_.count >= 3,
          "data.count must be at least 3, a page for each of train, val and test");

  auto sources = std::make_unique<Sources>();
  if (config_.pages.empty()) {
    settle_rendering(config_);
    if (!config_.text.empty()) {
      sources->text = to_nfc(collapse_spaces(read_saved_text(config_.text)));
      require(!sources->text.empty(), fmt::format("{} holds no text; give data.text some", config_.text.string()));
    }
  } else {
    require(config_.text.empty(), "data.text and data.pages exclude each other; give one of them");
    require(config_.width == 0 && config_.height == 0,
            "data.pages are used at their own size; leave out data.width and data.height");
    sources->pages = shuffled(list_pages(config_.pages), config_.seed);
    const int found = static_cast<int>(sources->pages.size());
    require(found >= 3, fmt::format("{} holds {} page(s); data.pages needs at least 3", config_.pages.string(), found));
    require(found >= config_.count,
            fmt::format("{} holds only {} pages; lower data.count", config_.pages.string(), found));
    if (config_.count == 0) config_.count = found;
    sources->pages.resize(config_.count);
    for (const NamedPage& page : sources->pages) sources->transcribed |= has_transcript(config_.pages, page.name);
  }
  sources_ = std::move(sources);
}

ManuscriptMaker::~ManuscriptMaker() = default;

std::string ManuscriptMaker::recipe() const {
  uint32_t checksum = 0;
  const auto add = [&](std::string_view bytes) { checksum = libdeflate_crc32(checksum, bytes.data(), bytes.size()); };
  add(sources_->text);
  std::set<std::filesystem::path> files;
  for (const NamedPage& page : sources_->pages) {
    add(page.name);
    if (files.insert(page.where.file).second) add(MappedFile(page.where.file).bytes());
    if (sources_->transcribed) add(read_transcript_of(config_.pages, page.name));
  }
  return fmt::format(
      "generator: {}\nstyle: {}\nseed: {}\ncount: {}\nwidth: {}\nheight: {}\nchannels: {}\nseverity: {}\nfont: {}\n"
      "source_crc32: {}\n",
      kGeneratorVersion, name_of(config_.style), config_.seed, config_.count, config_.width, config_.height,
      config_.channels, config_.severity, config_.font, checksum);
}

ManuscriptPage ManuscriptMaker::make(Split split, int index) const {
  require(index >= 0 && index < size(split), fmt::format("{} has no page {}", split_name(split), index));
  cv::RNG random(page_seed(config_.seed, split, index));
  ManuscriptPage page =
      config_.pages.empty() ? sources_->render(config_, split, index, random) : sources_->read(config_, split, index);
  Degraded degraded = style_of(config_.style).degrade(page.pair.clean, config_.severity, random);
  page.pair.degraded = degraded.pixels;
  page.parameters.merge(degraded.parameters);
  return page;
}

}  // namespace inkmend
