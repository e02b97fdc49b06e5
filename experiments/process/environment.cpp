#include "experiments/process/environment.h"

#include <H5public.h>
#include <fmt/core.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <fstream>
#include <opencv2/core/utility.hpp>

#include "eval/text_reader.h"
#include "kernels/core/device.h"

namespace inkmend {
namespace {

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "unnamed processor";
}

}  // namespace

std::string inkmend_version() { return INKMEND_VERSION; }

std::vector<std::pair<std::string, std::string>> library_versions() {
  std::vector<std::pair<std::string, std::string>> versions = engine_libraries();
  versions.emplace_back("OpenCV", cv::getVersionString());
  versions.emplace_back("HDF5", fmt::format("{}.{}.{}", H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE));
  versions.emplace_back("Tesseract", tesseract_version());
  versions.emplace_back("compiler", INKMEND_COMPILER);
  return versions;
}

std::string describe_machine() {
  utsname system{};
  uname(&system);
  const auto bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return fmt::format("{} {} {}, {}, {} cores, {:.0f} GiB", system.sysname, system.release, system.machine,
                     processor_name(), cv::getNumberOfCPUs(), bytes / (1 << 30));
}

}  // namespace inkmend
