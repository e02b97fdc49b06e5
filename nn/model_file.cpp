#include "nn/model_file.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>
#include <utility>

#include "kernels/core/error.h"
#include "kernels/core/random.h"
#include "kernels/cpu/require_memory.h"
#include "nn/parameters.h"

namespace inkmend {
namespace {

using Json = nlohmann::json;
static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");

constexpr int kFormatVersion = 1;
constexpr uint64_t kMaxHeaderBytes = 100'000'000;  // the format's own limit
constexpr int64_t kMaxHeaderValues = 2'000'000;

// Parsed, a value takes about a hundred bytes, however short it is. Each follows one of these marks.
Json parse_bounded(const std::string& text) {
  const auto marks = std::count_if(text.begin(), text.end(), [](char c) { return c == '[' || c == ',' || c == ':'; });
  if (marks > kMaxHeaderValues) fail("its header is over the limit of {} values", kMaxHeaderValues);
  return Json::parse(text);
}

// Converting a fraction or a larger number would change it in silence.
int64_t whole(const Json& number, int64_t most = INT64_MAX) {
  if (number.is_number_unsigned() && std::cmp_less_equal(number.get<uint64_t>(), most)) return number.get<int64_t>();
  fail("its header is damaged (a size is not a whole number from 0 to {})", most);
}

std::vector<int64_t> wholes(const Json& list) {
  std::vector<int64_t> numbers;
  for (const Json& number : list.get_ref<const Json::array_t&>()) numbers.push_back(whole(number));
  return numbers;
}

float from_half(uint16_t bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  const float size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                     : exponent == 0 ? std::ldexp(static_cast<float>(fraction), -24)
                                     : std::ldexp(static_cast<float>(fraction + 1024), exponent - 25);
  return bits >> 15 != 0 ? -size : size;
}

// A tensor's place among the bytes that follow the header.
struct Placed {
  std::string name, type;
  std::vector<int64_t> shape;
  int64_t begin, end;

  double count() const { return std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<double>()); }
};

// Tensors together may take no more bytes than there are, which bounds the memory that a header can ask for.
std::vector<Placed> place_tensors(const Json& header, int64_t data_bytes) {
  std::vector<Placed> tensors;
  int64_t unclaimed = data_bytes;
  for (const auto& item : header.items()) {
    if (item.key() == "__metadata__") continue;
    const Json &entry = item.value(), &offsets = entry.at("data_offsets");
    const int64_t begin = whole(offsets.at(0)), end = whole(offsets.at(1));
    if (begin > end || end > data_bytes || end - begin > unclaimed) fail("it is cut short");
    unclaimed -= end - begin;
    tensors.push_back({item.key(), entry.at("dtype").get<std::string>(), wholes(entry.at("shape")), begin, end});
  }
  return tensors;
}

template <class Stored, class Widen>
std::vector<float> read_values(std::istream& in, const Placed& tensor, const Widen& widen) {
  const int64_t bytes = tensor.end - tensor.begin;
  if (tensor.count() * sizeof(Stored) != static_cast<double>(bytes)) fail("a tensor's shape does not match its bytes");
  std::vector<Stored> stored(bytes / sizeof(Stored));
  if (!in.read(reinterpret_cast<char*>(stored.data()), bytes)) fail("it cannot be read");
  std::vector<float> values(stored.size());
  std::transform(stored.begin(), stored.end(), values.begin(), widen);
  return values;
}

std::vector<float> read_as_floats(std::istream& in, const Placed& tensor) {
  const auto narrow = [](auto value) { return static_cast<float>(value); };
  const auto from_bfloat = [](uint32_t bits) { return std::bit_cast<float>(bits << 16); };
  if (tensor.type == "F32") return read_values<float>(in, tensor, narrow);
  if (tensor.type == "F64") return read_values<double>(in, tensor, narrow);
  if (tensor.type == "F16") return read_values<uint16_t>(in, tensor, from_half);
  if (tensor.type == "BF16") return read_values<uint16_t>(in, tensor, from_bfloat);
  fail("it holds a tensor of type {}, which is not floating-point", tensor.type);
}

void read_setting(const Json& json, int64_t& value) { value = whole(json); }
void read_setting(const Json& json, std::vector<int64_t>& values) { values = wholes(json); }
void read_setting(const Json& json, auto& value) { json.get_to(value); }

// Metadata values are strings, so the description is JSON within JSON.
ModelDescription read_description(const Json& metadata) {
  const auto field = [&](const char* key) { return parse_bounded(metadata.at(key).get<std::string>()); };
  if (const int64_t version = whole(field("inkmend_format")); version > kFormatVersion) {
    fail("it has format {}, and this inkmend reads up to {}; upgrade inkmend", version, kFormatVersion);
  }
  const Json model = field("model");
  ModelDescription description{default_spec(model.at("name").get<std::string>()),
                               static_cast<int>(whole(field("patch"), INT32_MAX)),
                               metadata.at("config").get<std::string>(), metadata.value("form", "")};
  if (description.patch < 1) fail("its patch size is {}", description.patch);
  for (const auto& item : model.items()) {
    if (item.key() == "name") continue;
    const auto known = description.spec.settings.find(item.key());
    if (known == description.spec.settings.end()) fail("it sets model.{}; upgrade inkmend", item.key());
    std::visit([&](auto& value) { read_setting(item.value(), value); }, known->second);
  }
  validate(description.spec);
  return description;
}

// Of all that decides a restored page. Stored files depend on its every step.
std::string checksum_of(const Json& metadata, const NamedTensors& weights) {
  uint64_t sum = 0;
  for (const char* key : {"model", "patch", "config", "form"}) {
    for (const unsigned char byte : metadata.value(key, "")) sum = mix(sum, byte);
  }
  for (const auto& named : weights) {
    for (const float value : named.second.values) sum = mix(sum, std::bit_cast<uint32_t>(value));
  }
  return fmt::format("{:016x}", sum);
}

ModelFile read_file(const std::filesystem::path& path) {
  std::error_code error;
  const uint64_t size = std::filesystem::file_size(path, error);
  std::ifstream in(path, std::ios::binary);
  if (error || !in) fail("{}", error ? error.message() : "it cannot be opened");
  uint64_t header_bytes = 0;
  in.read(reinterpret_cast<char*>(&header_bytes), sizeof header_bytes);
  if (!in || header_bytes > UINT32_MAX || in.peek() != '{') fail("it is not a safetensors file");
  if (header_bytes > kMaxHeaderBytes) fail("its header is over the limit of {} MB", kMaxHeaderBytes / 1'000'000);
  const uint64_t data_start = sizeof header_bytes + header_bytes;
  if (data_start > size) fail("it is cut short");
  std::string text(header_bytes, '\0');
  in.read(text.data(), static_cast<std::streamsize>(header_bytes));

  const Json header = parse_bounded(text);
  const std::vector<Placed> tensors = place_tensors(header, static_cast<int64_t>(size - data_start));
  double values = 0;
  for (const Placed& tensor : tensors)
    values += std::min(tensor.count(), static_cast<double>(tensor.end - tensor.begin));
  if (values > kMaxParameters) fail("it is over the limit of 10^9 parameters; is it the right file?");
  require_memory(values * sizeof(float), "it", "close other programs");

  ModelFile file;
  const auto metadata = header.find("__metadata__");
  if (metadata != header.end() && metadata->contains("inkmend_format")) file.description = read_description(*metadata);
  for (const Placed& tensor : tensors) {
    in.seekg(static_cast<std::streamoff>(data_start) + tensor.begin);
    file.weights[tensor.name] = {tensor.shape, read_as_floats(in, tensor)};
  }
  if (file.description && metadata->contains("checksum") &&
      metadata->at("checksum") != checksum_of(*metadata, file.weights)) {
    fail("it is damaged; copy it again, or if you have changed it yourself, drop the checksum from its metadata");
  }
  return file;
}

}  // namespace

ModelFile read_model_file(const std::filesystem::path& path) {
  try {
    return read_file(path);
  } catch (const Json::exception& error) {
    fail("cannot use the model {}: its header is damaged ({:.200})", path.string(), error.what());
  } catch (const std::runtime_error& error) {
    fail("cannot use the model {}: {:.500}", path.string(), error.what());
  }
}

void write_model_file(std::ostream& out, const ModelFile& file) {
  Json header = Json::object();
  if (file.description) {
    Json model{{"name", file.description->spec.name}};
    for (const auto& setting : file.description->spec.settings) {
      std::visit([&](const auto& value) { model[setting.first] = value; }, setting.second);
    }
    Json metadata{{"format", "pt"},
                  {"inkmend_format", std::to_string(kFormatVersion)},
                  {"model", model.dump()},
                  {"patch", std::to_string(file.description->patch)},
                  {"config", file.description->config}};
    if (!file.description->form.empty()) metadata["form"] = file.description->form;
    // A path in the config need not be UTF-8, and the checksum is of what will be read.
    metadata = Json::parse(metadata.dump(-1, ' ', false, Json::error_handler_t::replace));
    metadata["checksum"] = checksum_of(metadata, file.weights);
    header["__metadata__"] = std::move(metadata);
  }
  uint64_t offset = 0;
  for (const auto& [name, tensor] : file.weights) {
    const uint64_t begin = std::exchange(offset, offset + tensor.values.size() * sizeof(float));
    header[name] = {{"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {begin, offset}}};
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const uint64_t header_bytes = text.size();
  out.write(reinterpret_cast<const char*>(&header_bytes), sizeof header_bytes) << text;
  for (const auto& [name, tensor] : file.weights) {
    out.write(reinterpret_cast<const char*>(tensor.values.data()),
              static_cast<std::streamsize>(tensor.values.size() * sizeof(float)));
  }
}

}  // namespace inkmend
