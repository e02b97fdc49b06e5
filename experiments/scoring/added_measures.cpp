#include "experiments/scoring/added_measures.h"

#include <fmt/format.h>
#include <unistd.h>

#include <opencv2/imgproc.hpp>

#include "data/text/unicode.h"
#include "experiments/config/reader.h"
#include "experiments/files/stored_file.h"
#include "experiments/process/progress.h"
#include "experiments/scoring/results.h"
#include "experiments/training/fingerprint.h"
#include "kernels/core/error.h"
#include "nn/model_file.h"
#include "nn/perceptual.h"

namespace inkmend {
namespace {

constexpr int kDistsSide = 256;
constexpr uintmax_t kMaxScriptBytes = 1 << 20;

// As piq does: bilinear, by the exact factor, to a size that is rounded down.
cv::Mat shrunk_for_dists(const cv::Mat& image) {
  const int side = std::min(image.rows, image.cols);
  if (side <= kDistsSide) return image;
  const double factor = static_cast<double>(kDistsSide) / side;
  cv::Mat shrunk;
  cv::resize(image, shrunk, {}, factor, factor, cv::INTER_LINEAR);
  return shrunk({0, 0, cvFloor(image.cols * factor), cvFloor(image.rows * factor)}).clone();
}

template <class Network>
std::optional<double> distance_by(const Network& network, const Submission& page) {
  const auto prepared = [](const cv::Mat& pixels) {
    cv::Mat image;
    pixels.convertTo(image, CV_32F, 1.0 / 255);
    return std::is_same_v<Network, Dists> ? shrunk_for_dists(image) : image;
  };
  const cv::Mat a = prepared(page.image), b = prepared(page.clean);
  const auto values = [](const cv::Mat& image) {
    return std::span(image.ptr<float>(), image.total() * image.channels());
  };
  return network({a.rows, a.cols, a.channels(), values(a), values(b)});
}

void require_free_name(const std::string& name) {
  if (name.empty() || name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != name.npos) {
    fail("measures.{}: name a measure with small letters, digits, _ and -", name);
  }
  if (name == "lpips" || name == "dists" || is_key_of_scores(name)) {
    fail("measures.{0}: inkmend uses that name itself; choose another, such as my_{0}", name);
  }
}

std::string hash_of(const std::string& role, const OutsideCommand& command) {
  Hash hash;
  hash.add(role);
  for (const std::string& word : command.words) {
    hash.add(word);
    const std::filesystem::path file =
        command.folder / (word.starts_with('-') ? word.substr(word.find('=') + 1) : word);
    std::error_code no_file;  // whose size is then the largest
    if (std::filesystem::file_size(file, no_file) > kMaxScriptBytes || access(file.c_str(), R_OK) != 0) continue;
    hash.add(read_text_file(file, kMaxScriptBytes));
  }
  return hash.hex();
}

}  // namespace

AddedMeasures::AddedMeasures(const MeasureSettings& settings, const std::function<Device&()>& device) {
  if (!settings.lpips.empty()) add_network<Lpips>("lpips", settings.lpips, device);
  if (!settings.dists.empty()) add_network<Dists>("dists", settings.dists, device);
  for (const auto& [name, measure] : settings.outside) add_command(name, measure);
}

template <class Network>
void AddedMeasures::add_network(const std::string& name, const std::filesystem::path& file,
                                const std::function<Device&()>& device) {
  const NamedTensors weights = read_model_file(file).weights;
  Device& chosen = device();
  std::shared_ptr<const Network> network;
  try {
    network = std::make_shared<Network>(chosen, weights);
  } catch (const std::runtime_error& error) {
    fail("{}: cannot serve as the weights of {}: {}; docs/reference/perceptual.md says how to make them", file.string(),
         name, error.what());
  }
  const auto score = [=](int, const Pages& pages) {
    const Submission page = pages(0);
    const std::optional<double> distance = distance_by(*network, page);
    if (!std::isfinite(distance.value_or(0))) fail("{} of {} is not finite; check {}", name, page.page, file.string());
    return std::vector{distance};
  };
  added_.push_back({{name, false}, 1, score});
}

void AddedMeasures::add_command(const std::string& name, const OutsideMeasure& measure) {
  require_free_name(name);
  const CommandRunner runner("measures." + name + ".command", measure.command);
  const auto score = [runner](int count, const Pages& pages) {
    std::vector<std::string> names(count);
    const std::vector<std::string> outputs = runner.run(count, [&](int i) {
      Submission page = pages(i);
      names[i] = page.page;
      return page;
    });
    std::vector<std::optional<double>> values;
    for (int i = 0; i < count; ++i) {
      const std::string text = collapse_spaces(outputs[i]);
      if (values.emplace_back(real_in(text))) continue;
      runner.fail_on(names[i], fmt::format("printed \"{:.200}\", and must print one finite number alone", text));
    }
    return values;
  };
  added_.push_back({{name, measure.higher_is_better}, runner.capacity(), score});
}

void AddedMeasures::add_to(ScoreSheet& sheet, const Pages& pages) const {
  const int total = static_cast<int>(sheet.size());
  for (const Added& added : added_) {
    Progress progress("pages scored by " + added.measure.name, total);
    for (int first = 0; first < total; first += added.capacity) {
      const int count = std::min(added.capacity, total - first);
      const std::vector<std::optional<double>> values = added.score(count, [&](int i) { return pages(first + i); });
      for (int i = 0; i < count; ++i) sheet[first + i].added.emplace_back(added.measure).value = values[i];
      progress.show(first + count);
    }
  }
}

std::vector<std::string> scoring_parts(const MeasureSettings& measures, const OcrSettings& ocr) {
  std::vector<std::string> parts;
  const auto add_weights = [&](const std::string& name, const std::filesystem::path& file) {
    if (!file.empty()) parts.push_back(fingerprint(name + fingerprint(read_model_file(file).weights)));
  };
  add_weights("lpips", measures.lpips);
  add_weights("dists", measures.dists);
  for (const auto& [name, measure] : measures.outside) {
    parts.push_back(hash_of(name + (measure.higher_is_better ? " higher" : " lower"), measure.command));
  }
  if (!ocr.command.words.empty()) parts.push_back(hash_of("ocr", ocr.command));
  return parts;
}

std::string scoring_text(const std::vector<std::string>& parts) { return fmt::to_string(fmt::join(parts, " ")); }

std::string scoring_identity(const MeasureSettings& measures, const OcrSettings& ocr) {
  const std::vector<std::string> parts = scoring_parts(measures, ocr);
  return parts.empty() ? "" : fingerprint(scoring_text(parts));
}

}  // namespace inkmend
