// What the preloaded library of write_faults.cpp shares with the tests that load it.
#pragma once

namespace inkmend {

// Its log's records are padded with spaces to this length, so that the place of one gives its number.
inline constexpr int kCallRecordBytes = 256;

}  // namespace inkmend
