#include "bench/ladders/rung.h"

#include <algorithm>

namespace inkmend::bench {

std::vector<Rung> ladder_of(const CaseRow& shipped, Device& device) {
  std::vector<RungFile> files;
  if constexpr (kWithCuda) files = rung_files();
  std::vector<Rung> rungs;
  Passes most = Passes::Forward;
  for (const RungFile& file : files) {
    if (file.ladder != shipped.name) continue;
    const std::vector<CaseRow> table = case_table(device.precision() == DType::F32 ? file.in_fp32 : file.in_bf16);
    const CaseRow& row =
        *std::find_if(table.begin(), table.end(), [&](const CaseRow& r) { return r.name == shipped.name; });
    const bool has_backward = !Rig(device, row.at(row.small[0]).build).launches(true).empty();
    rungs.push_back({file.name, row, has_backward ? Passes::Both : Passes::Forward});
    if (has_backward) most = Passes::Both;
  }
  if (!rungs.empty()) rungs.push_back({"shipped", shipped, most});
  return rungs;
}

}  // namespace inkmend::bench
