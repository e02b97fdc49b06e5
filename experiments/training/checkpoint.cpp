#include "experiments/training/checkpoint.h"

#include <optional>
#include <system_error>

#include "data/files/hdf5_group.h"
#include "experiments/files/stored_file.h"
#include "experiments/training/fingerprint.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

constexpr const char* kFormat = "inkmend-checkpoint";

// The one description of the layout; `Access` is a Writer, a Reader or a Hasher.
template <class Access, class Content>
void visit_layout(Access& file, Content& checkpoint) {
  file.attribute("run_id", checkpoint.run_id);
  file.attribute("computed_on", checkpoint.computed_on);
  file.attribute("seconds", checkpoint.seconds);
  file.attribute("step", checkpoint.state.step);
  file.tensors("weights", checkpoint.state.weights);
  file.tensors("first_moments", checkpoint.state.first_moments);
  file.tensors("second_moments", checkpoint.state.second_moments);
  file.tensors("best_weights", checkpoint.best_weights);
  file.series("loss", checkpoint.history.loss);
  file.series("gradient_norm", checkpoint.history.gradient_norm);
  file.series("unix_time", checkpoint.history.unix_time);
  file.series("val_loss", checkpoint.history.val_loss);
}

struct Writer {
  Hdf5Group file;

  template <class Value>
  void attribute(const char* name, const Value& value) const {
    file.set(name, value);
  }
  template <class Number>
  void series(const char* name, const std::vector<Number>& values) const {
    file.write_array(name, values, {std::ssize(values)});
  }
  void tensors(const char* name, const NamedTensors& named) const {
    const Hdf5Group group = file.create_group(name);
    for (const auto& [key, tensor] : named) group.write_array(key, tensor.values, tensor.shape);
  }
};

struct Reader {
  Hdf5Group file;
  bool with_tensors;

  void attribute(const char* name, std::string& value) const { value = file.text(name); }
  template <class Number>
  void attribute(const char* name, Number& value) const {
    value = static_cast<Number>(file.number(name));
  }
  template <class Number>
  void series(const char* name, std::vector<Number>& values) const {
    file.read_array(name, values);
  }
  void tensors(const char* name, NamedTensors& named) const {
    if (!with_tensors) return;
    const Hdf5Group group = file.group(name);
    for (const std::string& key : group.names()) named[key].shape = group.read_array(key, named[key].values);
  }
};

struct Hasher {
  Hash hash;

  void attribute(const char*, const std::string& value) { hash.add(value); }
  template <class Number>
  void attribute(const char*, Number value) {
    hash.add(&value, sizeof value);
  }
  template <class Number>
  void series(const char*, const std::vector<Number>& values) {
    hash.add(values.data(), values.size() * sizeof(Number));
  }
  void tensors(const char*, const NamedTensors& named) { hash.add(fingerprint(named)); }
};

// Of the values as read, so it also holds for a file that has no seal.
std::string checksum_of(const Checkpoint& checkpoint) {
  Hasher hasher;
  visit_layout(hasher, checkpoint);
  return hasher.hash.hex();
}

// Returns nothing unless the file is a whole checkpoint in our format. Sets `version` as soon as it is known.
std::optional<Checkpoint> decode(const Reader& reader, int64_t& version) {
  const Hdf5Group& file = reader.file;
  if (file.text("format") != kFormat) return {};
  reader.attribute("format_version", version);
  if (version > kRunFormatVersion) return {};
  Checkpoint checkpoint;
  visit_layout(reader, checkpoint);
  if (reader.with_tensors && file.text("checksum") != checksum_of(checkpoint)) return {};
  return checkpoint;
}

Checkpoint read(const std::filesystem::path& path, bool with_tensors) {
  int64_t version = 0;
  std::optional<Checkpoint> checkpoint;
  try {
    checkpoint = decode({Hdf5Group::open_file(path), with_tensors}, version);
  } catch (const std::system_error& error) {
    fail("{}: cannot be read ({})", path.string(), error.code().message());
  } catch (const std::runtime_error&) {
    checkpoint.reset();  // HDF5's reasons mean nothing to a user
  }
  if (checkpoint) return std::move(*checkpoint);
  refuse_newer_format(path.string(), version);
  fail(
      "{}: cut short, damaged or not an inkmend checkpoint; put back a good copy, or delete it to train from the start",
      path.string());
}

}  // namespace

void write_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint) {
  Hdf5Group::write_file(path, [&](const Hdf5Group& root) {
    const Writer writer{root};
    writer.attribute("format", std::string(kFormat));
    writer.attribute("format_version", int64_t{kRunFormatVersion});
    writer.attribute("checksum", checksum_of(checkpoint));
    visit_layout(writer, checkpoint);
  });
}

Checkpoint read_checkpoint(const std::filesystem::path& path) { return read(path, true); }

History read_history(const std::filesystem::path& path) { return read(path, false).history; }

}  // namespace inkmend
