#include "nn/model.h"

#include <doctest/doctest.h>

#include <cmath>
#include <fstream>
#include <sstream>

#include "nn/model_file.h"
#include "nn/parameters.h"
#include "nn/workload.h"
#include "tests/engine/support/pages.h"
#include "tests/support/scratch_folder.h"

namespace inkmend {
namespace {

using doctest::Contains;

std::string bytes_of(const ModelFile& file) {
  std::ostringstream out;
  write_model_file(out, file);
  return out.str();
}

ModelFile read_bytes(const std::string& bytes) {
  const ScratchFolder folder;
  std::ofstream(folder / "m.safetensors", std::ios::binary) << bytes;
  return read_model_file(folder / "m.safetensors");
}

std::string with_header(const std::string& header, const std::string& data) {
  const uint64_t size = header.size();
  return std::string(reinterpret_cast<const char*>(&size), sizeof size) + header + data;
}

}  // namespace

TEST_CASE("the models have their published sizes") {
  Device cpu(DeviceKind::Cpu);
  CHECK(Model(cpu, default_spec("unet"), 1).parameter_count() == 7'762'465);
  CHECK(Model(cpu, default_spec("hybrid"), 1).parameter_count() == 7'762'753);
  CHECK(Model(cpu, default_spec("restormer"), 1).parameter_count() == 26'124'052);
  CHECK(Model(cpu, {"restormer", {{"channels", 3}}}, 1).parameter_count() == 26'126'644);
  CHECK(Model(cpu, {"restormer", {{"refinement", 10}}}, 1).parameter_count() == 26'831'278);
  CHECK(Model(cpu, docrestormer(), 1).parameter_count() == 26'908'399);
  CHECK(count_arithmetic({"nafnet", {{"channels", 3}}}, 16).parameters == 29'159'715);
  CHECK(Model(cpu, default_spec("degan"), 1).parameter_count() == 1'812'585);  // the generator; the paper has 1.810 M
}

TEST_CASE("DE-GAN restores without its discriminator") {
  Device cpu(DeviceKind::Cpu);
  const Model model(cpu, tiny_degan(), 1);
  const std::vector<Launch> launches = restoring_launches(cpu, model.network(), model.parameters().buffers(), 16, 16);
  CHECK(launches.back().name == std::string("head"));
  for (const Launch& launch : launches) CHECK_FALSE(launch.label.layer.starts_with("discriminator"));
}

TEST_CASE("initial weights have PyTorch's ranges, and depend on seed and name alone") {
  Device cpu(DeviceKind::Cpu);
  const NamedTensors shallow = Model(cpu, {"unet", {{"depth", 1}}}, 1).weights();
  CHECK(shallow.at("enc.1.conv1.weight") ==
        Model(cpu, {"hybrid", {{"depth", 2}}}, 1).weights().at("enc.1.conv1.weight"));
  CHECK(shallow.at("head.weight") != Model(cpu, {"unet", {{"depth", 1}}}, 2).weights().at("head.weight"));
  CHECK(shallow.at("enc.0.conv2.weight") != shallow.at("dec.0.conv2.weight"));
  CHECK(shallow.at("enc.0.norm1.weight").values == std::vector<float>(32, 1));
  for (const auto& [name, fan_in] : {std::pair{"enc.1.conv1.weight", 32 * 9}, {"up.0.weight", 32 * 4}}) {
    const auto [least, most] = std::minmax_element(shallow.at(name).values.begin(), shallow.at(name).values.end());
    CHECK(*most * std::sqrt(fan_in) == doctest::Approx(1).epsilon(0.002));
    CHECK(*least * std::sqrt(fan_in) == doctest::Approx(-1).epsilon(0.002));
  }
}

TEST_CASE("bad settings and unfitting weights are refused by name") {
  CHECK_THROWS_WITH(validate({"unet", {{"width", 12}}}), Contains("model.width is 12"));
  CHECK_THROWS_WITH(validate({"unet", {{"depth", 7}}}), Contains("4096 channels"));
  CHECK_THROWS_WITH(validate({"restormer", {{"heads", std::vector<int64_t>{4, 2, 4, 8}}}}),
                    Contains("model.heads cuts"));
  CHECK_THROWS_WITH(validate({"restormer", {{"blocks", std::vector<int64_t>{1, 1}}}}), Contains("model.blocks must"));
  CHECK_THROWS_WITH(validate({"nafnet", {{"width", 64}}}), Contains("model.width is 64"));
  CHECK_THROWS_WITH(validate({"nafnet", {{"encoder_blocks", std::vector<int64_t>{}}}}), Contains("1 to 6 numbers"));
  CHECK_THROWS_WITH(validate({"nafnet", {{"encoder_blocks", std::vector<int64_t>{1, 1}}}}),
                    Contains("model.decoder_blocks must be a list of 2"));
  CHECK_THROWS_WITH(validate({"nafnet", {{"channels", 2}}}), Contains("1 or 3"));
  CHECK_THROWS_WITH(validate({"crp", {{"white", 50}}}), Contains("model.white is 50"));
  CHECK_THROWS_WITH(validate({"vnet", {}}), Contains("unet, hybrid"));

  Device cpu(DeviceKind::Cpu);
  Model model(cpu, tiny_unet(), 1);
  const auto set_after = [&](const auto& change) {
    NamedTensors weights = model.weights();
    change(weights);
    model.set_weights(weights);
  };
  CHECK_THROWS_WITH(set_after([](NamedTensors& w) { w.erase("head.bias"); }),
                    Contains("lack the tensor \"head.bias\""));
  CHECK_THROWS_WITH(set_after([](NamedTensors& w) { w["extra"] = {}; }), Contains("no tensor \"extra\""));
  CHECK_THROWS_WITH(set_after([](NamedTensors& w) { w["head.weight"].shape = {8}; }), Contains("needs [1, 8, 1, 1]"));
  CHECK_THROWS_WITH(set_after([](NamedTensors& w) { w["head.bias"].values = {NAN}; }), Contains("not finite"));
}

TEST_CASE("a model file reads back whole, and any cut of it is refused by name") {
  Device cpu(DeviceKind::Cpu);
  ModelSpec spec = tiny_unet();
  spec.settings.merge(default_spec("hybrid").settings);
  const ModelFile file{Model(cpu, spec, 1).weights(), ModelDescription{spec, 64, "seed: 1\n"}};
  const std::string bytes = bytes_of(file);
  const ModelFile read = read_bytes(bytes);
  CHECK(read.weights == file.weights);
  CHECK(read.description->spec == spec);
  CHECK(read.description->patch == 64);
  for (const size_t kept : {size_t{0}, size_t{5}, size_t{100}, bytes.size() / 2, bytes.size() - 1}) {
    CHECK_THROWS_WITH(read_bytes(bytes.substr(0, kept)), Contains("m.safetensors"));
  }
  std::string newer = bytes;
  newer.replace(newer.find("\"inkmend_format\":\"1\""), 20, "\"inkmend_format\":\"2\"");
  CHECK_THROWS_WITH(read_bytes(newer), Contains("upgrade inkmend"));
}

TEST_CASE("weights made elsewhere may be half precision, and a lying header is refused") {
  const auto file = [](const std::string& type, const std::string& shape) {
    return with_header(R"({"w":{"dtype":")" + type + R"(","shape":)" + shape + R"(,"data_offsets":[0,4]}})",
                       std::string("\x00\xBE\x01\x00", 4));
  };
  CHECK(read_bytes(file("F16", "[2]")).weights.at("w").values == std::vector<float>{-1.5F, 0x1p-24F});
  CHECK(read_bytes(file("BF16", "[2]")).weights.at("w").values[0] == -0.125F);
  CHECK_FALSE(read_bytes(file("F32", "[]")).description);
  CHECK_THROWS_WITH(read_bytes(file("F32", "[4611686018427387904,4]")), Contains("does not match"));
  CHECK_THROWS_WITH(read_bytes(file("F32", "[-1,-1]")), Contains("not a whole number from 0"));
  CHECK_THROWS_WITH(read_bytes(file("I32", "[1]")), Contains("I32"));
  CHECK_THROWS_WITH(read_bytes("PK\x03\x04 a zip archive, as torch.save writes"), Contains("not a safetensors file"));
}

}  // namespace inkmend
