// The limits of pages and model files, and jobs below them that do not fit, through the real commands under a cap.
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "data/files/atomic_file.h"
#include "experiments/process/page_memory.h"
#include "tests/experiments/capped.h"

namespace inkmend {
namespace {

template <class Number>
std::string bytes_of(Number number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::string pdf_of_pages(int count) {
  return fmt::format(
      "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Count {}/Kids [{}]>> endobj\n{}"
      "trailer <</Root 1 0 R>>\n%%EOF\n",
      count, numbered("1{0:05} 0 R ", count), numbered("1{0:05} 0 obj <</Type/Page/Parent 2 0 R>> endobj\n", count));
}

struct Inputs : ScratchFolder {
  // The zeros take no room on the disk.
  std::string save(const std::string& name, const std::string& bytes, uint64_t zeros = 0) const {
    write_file(*this / name, bytes);
    fs::resize_file(*this / name, bytes.size() + zeros);
    return *this / name;
  }
  std::string black_page(const std::string& name, uint64_t width, uint64_t height) const {
    return save(name, fmt::format("P5 {} {} 255\n", width, height), width * height);
  }
  Arguments restore(const std::string& input, const std::string& model = finished_run()) const {
    return {"restore", input, "--model", model, "--out", *this / "out"};
  }
  Arguments restore_with(const std::string& header, uint64_t data_bytes = 0) const {
    return restore(black_page("a.pgm", 8, 8), save("big.safetensors", bytes_of(header.size()) + header, data_bytes));
  }
  Arguments train(const Arguments& keys) const {
    return Arguments{"train", save("a.yaml", "model: {width: 8, depth: 1}"), "--out", *this / "run"} + keys;
  }
  void check_each_command_refuses(const std::string& file, const Arguments& mentions) const {
    check_capped_refusal(restore(file), mentions);
    check_capped_refusal({"eval", file, file}, mentions);
  }
};

TEST_CASE_FIXTURE(Inputs, "limits: too large a page or blank is refused") {
  check_each_command_refuses(black_page("wide.pgm", 16001, 16000), {"wide.pgm", "256 million"});
  check_capped_refusal({"align", black_page("a.pgm", 8, 8), "--form", *this / "wide.pgm", "--out", *this / "out"},
                       {"wide.pgm", "256 million"});
  check_capped_refusal(train({"data.kind=form", "data.dpi=600"}), {"32 million"});
  check_capped_refusal(train({"data.kind=form", "data.form=" + save("long.pdf", pdf_of_pages(51))}), {"50 pages"});
  const std::string fields = save("fields.yaml", "unit: mm\nfields:\n" + numbered("- {{name: f{0}}}\n", 10'001));
  check_capped_refusal(train({"data.kind=form", "data.dpi=50", "data.fields=" + fields}), {"10000 fields"});
}

TEST_CASE_FIXTURE(Inputs, "limits: a file of too many pages is refused") {
  std::string tiff("II*\0\x08\0\0\0", 8);
  for (uint32_t page = 1; page <= 10'001; ++page) {
    tiff += bytes_of(uint16_t{0}) + bytes_of(page < 10'001 ? 8 + 6 * page : 0);
  }
  check_each_command_refuses(save("book.tif", tiff), {"book.tif", "limit of 10000"});
  check_each_command_refuses(save("book.pdf", pdf_of_pages(10'001)), {"book.pdf", "limit of 10000"});
}

TEST_CASE_FIXTURE(Inputs, "limits: the text of a page is at most 256 KiB") {
  const std::string page = black_page("a.pgm", 64, 64);
  const Arguments eval{"eval", page, page, "--language", "eng", "--text"};
  check_capped_refusal(eval + Arguments{save("a.txt", std::string((256 << 10) + 1, 'a'))}, {"a.txt", "256 KiB"});
  check_capped_success(eval + Arguments{save("a.txt", std::string(256 << 10, 'a'))});
}

TEST_CASE_FIXTURE(Inputs, "limits: a model file's header cannot ask for more than a model needs") {
  const auto tensor_of = [](int64_t values) {
    return fmt::format(R"({{"w":{{"dtype":"F16","shape":[{}],"data_offsets":[0,{}]}}}})", values, 2 * values);
  };
  check_capped_refusal(restore_with(R"({"a":)" + std::string(8'000'000, '[')), {"big.safetensors", "2000000 values"});
  check_capped_refusal(restore_with(tensor_of(1'000'000'001), 2'000'000'002), {"big.safetensors", "10^9 parameters"});
  check_capped_refusal(restore_with(tensor_of(1'000'000'000), 2'000'000'000), {"big.safetensors", "needs 4.0 GB"});
  check_capped_refusal(restore("a.pgm", save("long.safetensors", bytes_of(uint64_t{100'000'001}) + "{", 100'000'000)),
                       {"long.safetensors", "100 MB"});
}

TEST_CASE_FIXTURE(Inputs, "memory: a page that does not fit is refused before it is decoded") {
  check_each_command_refuses(black_page("a.pgm", 16000, 16000), {"256 million pixels", "GB is free"});
  check_capped_refusal(restore(black_page("a.pgm", 4000, 4000)) + Arguments{"--tile", "0"}, {"GB free", "--tile"});
}

TEST_CASE("memory: a page is not refused for what the pages before it still hold") {
  const PageMemory at_the_start(PageTask::kReading);
  rlim_t mapped_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages;
  rlimit usual{};
  REQUIRE(getrlimit(RLIMIT_AS, &usual) == 0);
  const rlimit nearly_spent{mapped_pages * getpagesize() + 100'000'000, usual.rlim_max};
  REQUIRE(setrlimit(RLIMIT_AS, &nearly_spent) == 0);
  CHECK_NOTHROW(at_the_start.require_room(10e6));
  CHECK_THROWS(PageMemory(PageTask::kReading).require_room(10e6));
  setrlimit(RLIMIT_AS, &usual);
}

TEST_CASE_FIXTURE(Inputs, "memory: a run that does not fit is refused before any page is made or decoded") {
  for (int i = 0; i < 40; ++i) {
    for (const char* side : {"degraded", "clean"}) {
      black_page(fmt::format("pairs/{}/{}/{}.pgm", i > 0 ? "train" : "test", side, i), 5000, 5000);
    }
  }
  const std::string pairs = *this / "pairs";
  const std::vector<std::pair<Arguments, Arguments>> cases{
      {{"data.root=" + pairs}, {"40 pages needs 2.0 GB"}},
      {{"data.kind=manuscript", "data.pages=" + pairs + "/train/clean"}, {"39 pages needs"}},
      {{"data.kind=drawn", "data.count=100000"}, {"needs 32.8 GB", "data.count"}},
      {{"data.kind=manuscript", "data.count=100000"}, {"needs 59.4 GB", "data.count"}},
      {{"data.kind=form", "data.count=100000"}, {"needs 748.0 GB", "data.count"}},
      {{"data.kind=drawn", "data.count=3", "data.width=8192", "data.height=4096"},
       {"a page of 34 million pixels needs"}},
      {{"data.kind=manuscript", "train.batch=512"}, {"GB free", "train.batch"}},
      {{"data.kind=manuscript", "model.width=128", "model.depth=4"}, {"GB is free", "model.width"}},
      {{"data.kind=manuscript", "model.width=64", "model.depth=4"}, {"training a model", "model.width"}}};
  for (const auto& [keys, mentions] : cases) {
    check_capped_refusal(train(keys), mentions);
    CHECK_FALSE(fs::exists(*this / "run/dataset.h5"));
  }
  check_capped_refusal({"synth", *this / "a.yaml", "data.kind=manuscript", "data.width=16000", "data.height=16000",
                        "--out", *this / "set"},
                       {"a page of 256 million pixels needs", "data.width"});
}

}  // namespace
}  // namespace inkmend
