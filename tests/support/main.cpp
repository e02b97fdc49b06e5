// The main function of every test program, and the tally from which scripts/test counts.
#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

#include <cstdlib>
#include <fstream>

namespace {

// Appends "started|passed|failed|skipped NAME" to the file that INKMEND_TEST_TALLY names. Each line is written at once,
// so a sanitizer's abort loses no result, and the last line names the test that it ended.
class Tally : public doctest::IReporter {
 public:
  explicit Tally(const doctest::ContextOptions& /*options*/) {
    if (const char* path = std::getenv("INKMEND_TEST_TALLY")) file_.open(path, std::ios::app);
  }

  void test_case_start(const doctest::TestCaseData& test) override {
    current_ = test.m_name;
    write("started", current_);
  }
  void test_case_end(const doctest::CurrentTestCaseStats& stats) override {
    write(stats.testCaseSuccess ? "passed" : "failed", current_);
  }
  void test_case_skipped(const doctest::TestCaseData& test) override {
    if (test.m_skip) write("skipped", test.m_name);  // doctest also calls this for tests that a filter leaves out
  }
  // A crash leaves "started" as the last line, as an abort does.
  void test_case_exception(const doctest::TestCaseException& exception) override {
    if (exception.is_crash) file_.close();
  }

  void report_query(const doctest::QueryData& /*query*/) override {}
  void test_run_start() override {}
  void test_run_end(const doctest::TestRunStats& /*stats*/) override {}
  void test_case_reenter(const doctest::TestCaseData& /*test*/) override {}
  void subcase_start(const doctest::SubcaseSignature& /*subcase*/) override {}
  void subcase_end() override {}
  void log_assert(const doctest::AssertData& /*assertion*/) override {}
  void log_message(const doctest::MessageData& /*message*/) override {}

 private:
  void write(const char* outcome, const char* name) { file_ << outcome << ' ' << name << '\n' << std::flush; }

  std::ofstream file_;
  const char* current_ = "";
};

}  // namespace

DOCTEST_REGISTER_LISTENER("tally", 1, Tally);
