// What a model file says of itself, and of the form that it carries.
#include <sstream>

#include "data/files/atomic_file.h"
#include "data/forms/form.h"
#include "nn/model_file.h"
#include "tests/experiments/support.h"

namespace inkmend {
namespace {

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string complaint(const std::string& bytes) {
  const ScratchFolder folder;
  write_file(folder / "m.safetensors", bytes);
  return error_of([&] { read_model_file(folder / "m.safetensors"); });
}

std::string small_model() {
  std::ostringstream out;
  write_model_file(out,
                   {{{"w", {{2}, {1, 2}}}}, ModelDescription{default_spec("unet"), 256, "root: caf\xE9", "blank"}});
  return out.str();
}

TEST_CASE("model file: a changed weight or description is refused, unless the checksum has been dropped") {
  const std::string whole = small_model(), other_weight = whole.substr(0, whole.size() - 1) + "A";
  CHECK(complaint(whole) == "");
  for (const std::string& changed : {other_weight, replaced(whole, "\"256\"", "\"128\""), replaced(whole, ":32", ":16"),
                                     replaced(whole, "root", "Root"), replaced(whole, "blank", "Blank")}) {
    check_mentions(complaint(changed), {"m.safetensors", "damaged", "checksum"});
  }
  CHECK(complaint(replaced(other_weight, "checksum", "whatever")) == "");
  // Stored files depend on it.
  check_mentions(whole, {R"("checksum":"8afdbc62b1a16280")"});
}

TEST_CASE("model file: a size that is not whole is refused, not rounded") {
  const std::string unchecked = replaced(small_model(), "checksum", "whatever");
  for (const char* patch : {"\"2.5\"", "\"9e9\"", "\"-16\""}) {
    check_mentions(complaint(replaced(unchecked, "\"256\"", patch)), {"not a whole number"});
  }
}

TEST_CASE("stored form: a size that is not whole is refused, and so is a flood of values") {
  const cv::Mat page(8, 8, CV_8U, cv::Scalar(255));
  const std::string packed = pack_form({"a", 200, {{page, page, {}}}});
  for (const char* width : {"\"width\":8.5", "\"width\":1e300", "\"width\":4294967304"}) {
    check_mentions(error_of([&] { unpack_form(replaced(packed, "\"width\":8", width)); }), {"out of range"});
  }
  check_mentions(error_of([&] { unpack_form(std::string(3'000'000, '[')); }), {"more values"});
}

}  // namespace
}  // namespace inkmend
