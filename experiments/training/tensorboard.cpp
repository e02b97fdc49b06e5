#include "experiments/training/tensorboard.h"

#include <bit>
#include <boost/crc.hpp>
#include <protozero/pbf_writer.hpp>

namespace inkmend {
namespace {

// Field numbers in TensorBoard's event.proto and summary.proto.
constexpr protozero::pbf_tag_type kWallTime = 1, kStep = 2, kFileVersion = 3, kSummary = 5;
constexpr protozero::pbf_tag_type kValue = 1, kTag = 1, kSimpleValue = 2;

template <class Number>
std::string bytes_of(Number value) {
  static_assert(std::endian::native == std::endian::little);
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string with_checksum(const std::string& bytes) {
  boost::crc_optimal<32, 0x1EDC6F41, 0xFFFFFFFF, 0xFFFFFFFF, true, true> crc32c;
  crc32c.process_bytes(bytes.data(), bytes.size());
  return bytes + bytes_of<uint32_t>(std::rotr<uint32_t>(crc32c.checksum(), 15) + 0xA282EAD8);
}

std::string record_of(const std::string& event) {
  return with_checksum(bytes_of<uint64_t>(event.size())) + with_checksum(event);
}

}  // namespace

std::string version_event(double unix_time) {
  std::string bytes;
  protozero::pbf_writer event(bytes);
  event.add_double(kWallTime, unix_time);
  event.add_string(kFileVersion, "brain.Event:2");
  return record_of(bytes);
}

std::string scalar_event(double unix_time, int64_t step, std::string_view tag, double value) {
  std::string bytes;
  protozero::pbf_writer event(bytes);
  event.add_double(kWallTime, unix_time);
  event.add_int64(kStep, step);
  {  // a nested message learns its length when its writer ends
    protozero::pbf_writer summary(event, kSummary), scalar(summary, kValue);
    scalar.add_string(kTag, tag.data(), tag.size());
    scalar.add_float(kSimpleValue, static_cast<float>(value));
  }
  return record_of(bytes);
}

}  // namespace inkmend
