#include "experiments/training/checkpoint.h"

#include <H5Cpp.h>

#include <algorithm>

#include "data/atomic_file.h"
#include "experiments/stored_file.h"
#include "experiments/training/fingerprint.h"
#include "kernels/core/error.h"

namespace inkmend {
namespace {

constexpr const char* kFormat = "inkmend-checkpoint";

const H5::PredType& type_of(float) { return H5::PredType::NATIVE_FLOAT; }
const H5::PredType& type_of(double) { return H5::PredType::NATIVE_DOUBLE; }
const H5::PredType& type_of(int64_t) { return H5::PredType::NATIVE_INT64; }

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
  H5::H5File file;

  void attribute(const char* name, const std::string& value) {
    const H5::StrType type(H5::PredType::C_S1, H5T_VARIABLE);
    file.createAttribute(name, type, H5::DataSpace()).write(type, value);
  }
  template <class Number>
  void attribute(const char* name, Number value) {
    file.createAttribute(name, type_of(value), H5::DataSpace()).write(type_of(value), &value);
  }
  template <class Number>
  static void array(const H5::Group& group, const std::string& name, const std::vector<Number>& values,
                    const std::vector<hsize_t>& shape) {
    const H5::PredType& type = type_of(Number{});
    group.createDataSet(name, type, H5::DataSpace(static_cast<int>(shape.size()), shape.data()))
        .write(values.data(), type);
  }
  template <class Number>
  void series(const char* name, const std::vector<Number>& values) {
    array(file, name, values, {values.size()});
  }
  void tensors(const char* name, const NamedTensors& named) {
    const H5::Group group = file.createGroup(name);
    for (const auto& [key, tensor] : named)
      array(group, key, tensor.values, {tensor.shape.begin(), tensor.shape.end()});
  }
};

struct Reader {
  H5::H5File file;

  H5::Attribute scalar(const char* name) const {
    const H5::Attribute stored = file.openAttribute(name);
    if (stored.getSpace().getSimpleExtentNpoints() != 1) throw H5::Exception();
    return stored;
  }
  void attribute(const char* name, std::string& value) const { scalar(name).read(scalar(name).getStrType(), value); }
  template <class Number>
  void attribute(const char* name, Number& value) const {
    scalar(name).read(type_of(value), &value);
  }
  template <class Number>
  std::vector<int64_t> array(const H5::DataSet& stored, std::vector<Number>& values) const {
    const H5::DataSpace space = stored.getSpace();
    std::vector<hsize_t> shape(space.getSimpleExtentNdims());
    space.getSimpleExtentDims(shape.data());
    const auto count = static_cast<hsize_t>(space.getSimpleExtentNpoints());
    if (count > file.getFileSize()) throw H5::Exception();
    values.resize(count);
    stored.read(values.data(), type_of(Number{}));
    return {shape.begin(), shape.end()};
  }
  template <class Number>
  void series(const char* name, std::vector<Number>& values) const {
    array(file.openDataSet(name), values);
  }
  void tensors(const char* name, NamedTensors& named) const {
    const H5::Group group = file.openGroup(name);
    for (hsize_t i = 0; i < group.getNumObjs(); ++i) {
      const std::string key = group.getObjnameByIdx(i);
      named[key].shape = array(group.openDataSet(key), named[key].values);
    }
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

// Of the values as read. HDF5's own checksums would miss damage to a dataset's type or address.
std::string checksum_of(const Checkpoint& checkpoint) {
  Hasher hasher;
  visit_layout(hasher, checkpoint);
  return hasher.hash.hex();
}

// Built in memory, because HDF5 cannot close a file that met a full disk, and then crashes at exit.
std::string encode(const Checkpoint& checkpoint) {
  H5::FileAccPropList in_memory;
  in_memory.setCore(16 << 20, false);
  Writer writer{H5::H5File("inkmend checkpoint in memory", H5F_ACC_TRUNC, H5::FileCreatPropList::DEFAULT, in_memory)};
  writer.attribute("format", std::string(kFormat));
  writer.attribute("format_version", int64_t{kRunFormatVersion});
  writer.attribute("checksum", checksum_of(checkpoint));
  visit_layout(writer, checkpoint);
  writer.file.flush(H5F_SCOPE_GLOBAL);
  std::string image(std::max<ssize_t>(0, H5Fget_file_image(writer.file.getId(), nullptr, 0)), '\0');
  if (H5Fget_file_image(writer.file.getId(), image.data(), image.size()) <= 0) throw H5::Exception("", "no image");
  return image;
}

}  // namespace

void write_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint) {
  H5::Exception::dontPrint();
  try {
    write_file(path, encode(checkpoint));
  } catch (const H5::Exception& error) {
    fail("{}: cannot be encoded ({}); is memory short?", path.string(), error.getDetailMsg());
  }
}

Checkpoint read_checkpoint(const std::filesystem::path& path) {
  H5::Exception::dontPrint();
  try {
    // The file only ever appears by renaming, so it needs no lock, which many cluster file systems refuse.
    const H5::FileAccPropList unlocked;
    H5Pset_file_locking(unlocked.getId(), false, true);
    const Reader reader{H5::H5File(path.string(), H5F_ACC_RDONLY, H5::FileCreatPropList::DEFAULT, unlocked)};
    std::string format, checksum;
    int64_t version = 0;
    reader.attribute("format", format);
    reader.attribute("format_version", version);
    if (format != kFormat) throw H5::Exception();
    refuse_newer_format(path.string(), version);
    Checkpoint checkpoint;
    visit_layout(reader, checkpoint);
    reader.attribute("checksum", checksum);
    if (checksum != checksum_of(checkpoint)) throw H5::Exception();
    return checkpoint;
  } catch (const H5::Exception&) {
    fail(
        "{}: cut short, damaged or not an inkmend checkpoint; put back a good copy, or delete it to train from the "
        "start",
        path.string());
  }
}

}  // namespace inkmend
