#include "nn/model_file.h"

#include <bit>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

#include "kernels/core/error.h"

namespace inkmend {
namespace {

using Json = nlohmann::json;
static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");

constexpr int kFormatVersion = 1;
constexpr uint64_t kMaxHeaderBytes = 100'000'000;  // the format's own limit

float from_half(uint16_t bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  const float size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                     : exponent == 0 ? std::ldexp(static_cast<float>(fraction), -24)
                                     : std::ldexp(static_cast<float>(fraction + 1024), exponent - 25);
  return bits >> 15 != 0 ? -size : size;
}

template <class Stored, class Widen>
std::vector<float> read_values(std::istream& in, double count, uint64_t bytes, const Widen& widen) {
  if (count * sizeof(Stored) != static_cast<double>(bytes)) fail("a tensor's shape does not match its bytes");
  std::vector<Stored> stored(bytes / sizeof(Stored));
  if (!in.read(reinterpret_cast<char*>(stored.data()), static_cast<std::streamsize>(bytes))) fail("it cannot be read");
  std::vector<float> values(stored.size());
  std::transform(stored.begin(), stored.end(), values.begin(), widen);
  return values;
}

// `unclaimed` is how many bytes no earlier tensor has taken, which bounds the memory that a header can ask for.
HostTensor read_tensor(std::istream& in, const Json& entry, uint64_t data_start, uint64_t data_bytes,
                       uint64_t& unclaimed) {
  HostTensor tensor{entry.at("shape").get<std::vector<int64_t>>(), {}};
  const auto [begin, end] = entry.at("data_offsets").get<std::pair<uint64_t, uint64_t>>();
  if (begin > end || end > data_bytes || end - begin > unclaimed) fail("it is cut short");
  const uint64_t bytes = end - begin;
  unclaimed -= bytes;
  double count = 1;
  for (const int64_t extent : tensor.shape) count *= extent < 0 ? NAN : static_cast<double>(extent);
  in.seekg(static_cast<std::streamoff>(data_start + begin));

  const auto type = entry.at("dtype").get<std::string>();
  const auto narrow = [](auto value) { return static_cast<float>(value); };
  if (type == "F32") {
    tensor.values = read_values<float>(in, count, bytes, narrow);
  } else if (type == "F64") {
    tensor.values = read_values<double>(in, count, bytes, narrow);
  } else if (type == "F16") {
    tensor.values = read_values<uint16_t>(in, count, bytes, from_half);
  } else if (type == "BF16") {
    tensor.values =
        read_values<uint16_t>(in, count, bytes, [](uint32_t bits) { return std::bit_cast<float>(bits << 16); });
  } else {
    fail("it holds a tensor of type {}, which is not floating-point", type);
  }
  return tensor;
}

// Metadata values are strings, so the description is JSON within JSON.
ModelDescription read_description(const Json& metadata) {
  const auto field = [&](const char* key) { return Json::parse(metadata.at(key).get<std::string>()); };
  if (const int version = field("inkmend_format").get<int>(); version > kFormatVersion) {
    fail("it has format {}, and this inkmend reads up to {}; upgrade inkmend", version, kFormatVersion);
  }
  const Json model = field("model");
  ModelDescription description{default_spec(model.at("name").get<std::string>()), field("patch").get<int>(),
                               metadata.at("config").get<std::string>(), metadata.value("form", "")};
  if (description.patch < 1) fail("its patch size is {}", description.patch);
  for (const auto& item : model.items()) {
    if (item.key() == "name") continue;
    const auto known = description.spec.settings.find(item.key());
    if (known == description.spec.settings.end()) fail("it sets model.{}; upgrade inkmend", item.key());
    std::visit([&](auto& value) { item.value().get_to(value); }, known->second);
  }
  validate(description.spec);
  return description;
}

ModelFile read_file(const std::filesystem::path& path) {
  std::error_code error;
  const uint64_t size = std::filesystem::file_size(path, error);
  std::ifstream in(path, std::ios::binary);
  if (error || !in) fail("{}", error ? error.message() : "it cannot be opened");
  uint64_t header_bytes = 0;
  in.read(reinterpret_cast<char*>(&header_bytes), sizeof header_bytes);
  if (!in || header_bytes > kMaxHeaderBytes || in.peek() != '{') fail("it is not a safetensors file");
  const uint64_t data_start = sizeof header_bytes + header_bytes;
  if (data_start > size) fail("it is cut short");
  std::string text(header_bytes, '\0');
  in.read(text.data(), static_cast<std::streamsize>(header_bytes));

  const Json header = Json::parse(text);
  ModelFile file;
  uint64_t unclaimed = size - data_start;
  for (const auto& item : header.items()) {
    if (item.key() != "__metadata__") {
      file.weights[item.key()] = read_tensor(in, item.value(), data_start, size - data_start, unclaimed);
    } else if (item.value().contains("inkmend_format")) {
      file.description = read_description(item.value());
    }
  }
  return file;
}

}  // namespace

ModelFile read_model_file(const std::filesystem::path& path) {
  try {
    return read_file(path);
  } catch (const Json::exception& error) {
    fail("cannot use the model {}: its header is damaged ({})", path.string(), error.what());
  } catch (const std::runtime_error& error) {
    fail("cannot use the model {}: {}", path.string(), error.what());
  }
}

void write_model_file(std::ostream& out, const ModelFile& file) {
  Json header = Json::object();
  if (file.description) {
    Json model{{"name", file.description->spec.name}};
    for (const auto& setting : file.description->spec.settings) {
      std::visit([&](const auto& value) { model[setting.first] = value; }, setting.second);
    }
    header["__metadata__"] = {{"format", "pt"},
                              {"inkmend_format", std::to_string(kFormatVersion)},
                              {"model", model.dump()},
                              {"patch", std::to_string(file.description->patch)},
                              {"config", file.description->config}};
    if (!file.description->form.empty()) header["__metadata__"]["form"] = file.description->form;
  }
  uint64_t offset = 0;
  for (const auto& [name, tensor] : file.weights) {
    const uint64_t begin = std::exchange(offset, offset + tensor.values.size() * sizeof(float));
    header[name] = {{"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {begin, offset}}};
  }
  // A path in the config need not be UTF-8.
  std::string text = header.dump(-1, ' ', false, Json::error_handler_t::replace);
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const uint64_t header_bytes = text.size();
  out.write(reinterpret_cast<const char*>(&header_bytes), sizeof header_bytes) << text;
  for (const auto& [name, tensor] : file.weights) {
    out.write(reinterpret_cast<const char*>(tensor.values.data()),
              static_cast<std::streamsize>(tensor.values.size() * sizeof(float)));
  }
}

}  // namespace inkmend
