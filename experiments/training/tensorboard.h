// TensorBoard's event file: TFRecords of tensorflow.Event messages.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>

namespace inkmend {

// The record that opens a file.
std::string version_event(double unix_time);

std::string scalar_event(double unix_time, int64_t step, std::string_view tag, double value);

}  // namespace inkmend
