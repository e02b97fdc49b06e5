#include "data/files/hdf5_group.h"

#include <hdf5.h>

#include <array>
#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "data/files/atomic_file.h"
#include "data/files/deflate.h"
#include "data/files/seal.h"
#include "data/pages/page_reader.h"

namespace inkmend {
namespace {

template <class Result>
Result checked(Result result) {
  if (result >= 0) return result;
  for (const int reason : {ENOSPC, EDQUOT, EFBIG, EACCES, EROFS}) {
    if (errno == reason) throw std::system_error(reason, std::generic_category());
  }
  std::string reason = "HDF5 failed";
  const auto keep_innermost = [](unsigned, const H5E_error2_t* error, void* text) -> herr_t {
    if (error->desc) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_DOWNWARD, keep_innermost, &reason);
  throw std::runtime_error(reason);
}

}  // namespace

struct Hdf5Handle {
  explicit Hdf5Handle(hid_t opened) : id(checked(opened)) {}
  Hdf5Handle(const Hdf5Handle&) = delete;
  Hdf5Handle& operator=(const Hdf5Handle&) = delete;
  ~Hdf5Handle() { H5Idec_ref(id); }
  operator hid_t() const { return id; }  // NOLINT(google-explicit-constructor)
  const hid_t id;
};

namespace {

using Handle = Hdf5Handle;

void start_library() {
  H5dont_atexit();  // its exit handler crashes on a file that could not be written
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  errno = 0;
}

hid_t file_access() {
  const hid_t access = checked(H5Pcreate(H5P_FILE_ACCESS));
  // Files appear by renaming, so they need no lock, which many cluster file systems refuse.
  H5Pset_file_locking(access, false, true);
  // A small dataset would wait in this buffer until it closes, where a failure to write it goes unseen.
  H5Pset_sieve_buf_size(access, 0);
  return access;
}

hid_t text_type(H5T_cset_t encoding) {
  const hid_t type = checked(H5Tcopy(H5T_C_S1));
  H5Tset_size(type, H5T_VARIABLE);
  H5Tset_cset(type, encoding);
  return type;
}

hid_t type_of(float) { return H5T_NATIVE_FLOAT; }
hid_t type_of(double) { return H5T_NATIVE_DOUBLE; }

hid_t without_times() {
  const hid_t layout = checked(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_obj_track_times(layout, false);
  return layout;
}

std::vector<int64_t> shape_of(hid_t dataset) {
  std::array<hsize_t, H5S_MAX_RANK> shape{};
  const int rank = checked(H5Sget_simple_extent_dims(Handle(H5Dget_space(dataset)), shape.data(), nullptr));
  return {shape.begin(), shape.begin() + rank};
}

bool is_one_deflated_chunk(hid_t dataset, const std::vector<int64_t>& shape) {
  const Handle layout(H5Dget_create_plist(dataset));
  std::array<hsize_t, 3> chunk{};
  return H5Pget_nfilters(layout) == 1 &&
         H5Pget_filter2(layout, 0, nullptr, nullptr, nullptr, 0, nullptr, nullptr) == H5Z_FILTER_DEFLATE &&
         H5Pget_chunk(layout, 3, chunk.data()) > 0 && std::equal(shape.begin(), shape.end(), chunk.begin()) &&
         H5Tequal(Handle(H5Dget_type(dataset)), H5T_STD_U8LE) > 0;
}

void write_attribute(hid_t owner, const std::string& name, hid_t type, const void* value) {
  const Handle scalar(H5Screate(H5S_SCALAR));
  checked(H5Awrite(Handle(H5Acreate2(owner, name.c_str(), type, scalar, H5P_DEFAULT, H5P_DEFAULT)), type, value));
}

void read_attribute(hid_t owner, const std::string& name, hid_t type, void* value) {
  const Handle attribute(H5Aopen(owner, name.c_str(), H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1) {
    throw std::runtime_error(name + " is not a single value");
  }
  checked(H5Aread(attribute, type, value));
}

}  // namespace

PackedImage::PackedImage(const cv::Mat& pixels)
    : size(pixels.size()), channels(pixels.channels()), zlib_stream(deflate_quickly(pixels)) {}

Hdf5Group::Hdf5Group(int64_t id) : handle_(std::make_shared<const Handle>(id)) {}

void Hdf5Group::write_file(const std::filesystem::path& path, const std::function<void(const Hdf5Group&)>& fill) {
  write_file_by_path(path, [&](const std::filesystem::path& aside) {
    start_library();
    const hid_t file = H5Fcreate(aside.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, Handle(file_access()));
    {
      const Hdf5Group root(file);
      fill(root);
      checked(H5Fflush(file, H5F_SCOPE_LOCAL));
      H5Iinc_ref(file);  // closing writes too, and a destructor could not report that it failed
    }
    checked(H5Fclose(file));
    add_seal(aside);
  });
}

Hdf5Group Hdf5Group::open_file(const std::filesystem::path& path) {
  const bool is_sealed = check_seal(path);
  start_library();
  Hdf5Group root(H5Fopen(path.c_str(), H5F_ACC_RDONLY, Handle(file_access())));
  haddr_t used_bytes = 0;
  checked(H5Fget_eoa(*root.handle_, &used_bytes));
  const uintmax_t further_bytes = std::filesystem::file_size(path) - used_bytes;
  if (!is_sealed && further_bytes > 0 && further_bytes <= kSealBytes) {
    throw std::runtime_error("its end is cut off or damaged");
  }
  return root;
}

Hdf5Group Hdf5Group::create_group(const std::string& name) const {
  return Hdf5Group(H5Gcreate2(*handle_, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
}

Hdf5Group Hdf5Group::group(const std::string& name) const {
  return Hdf5Group(H5Gopen2(*handle_, name.c_str(), H5P_DEFAULT));
}

int Hdf5Group::size() const {
  H5G_info_t info;
  checked(H5Gget_info(*handle_, &info));
  return static_cast<int>(info.nlinks);
}

std::vector<std::string> Hdf5Group::names() const {
  std::vector<std::string> found;
  const auto keep = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  checked(H5Literate(*handle_, H5_INDEX_NAME, H5_ITER_INC, nullptr, keep, &found));
  return found;
}

void Hdf5Group::set(const std::string& name, int64_t value) const {
  write_attribute(*handle_, name, H5T_NATIVE_INT64, &value);
}

void Hdf5Group::set(const std::string& name, double value) const {
  write_attribute(*handle_, name, H5T_NATIVE_DOUBLE, &value);
}

void Hdf5Group::set(const std::string& name, const std::string& text) const {
  const char* start = text.c_str();
  write_attribute(*handle_, name, Handle(text_type(H5T_CSET_UTF8)), static_cast<const void*>(&start));
}

bool Hdf5Group::has(const std::string& name) const { return checked(H5Aexists(*handle_, name.c_str())) > 0; }

double Hdf5Group::number(const std::string& name) const {
  double value = 0;
  read_attribute(*handle_, name, H5T_NATIVE_DOUBLE, &value);
  return value;
}

std::map<std::string, double> Hdf5Group::numbers() const {
  using Numbers = std::map<std::string, double>;
  Numbers found;
  const auto keep = [](hid_t, const char* name, const H5A_info_t*, void* map) -> herr_t {
    static_cast<Numbers*>(map)->emplace(name, 0);
    return 0;
  };
  checked(H5Aiterate2(*handle_, H5_INDEX_NAME, H5_ITER_INC, nullptr, keep, &found));
  for (auto& [name, value] : found) value = number(name);
  return found;
}

std::string Hdf5Group::text(const std::string& name) const {
  // HDF5 refuses to read ASCII as UTF-8.
  const H5T_cset_t encoding = H5Tget_cset(Handle(H5Aget_type(Handle(H5Aopen(*handle_, name.c_str(), H5P_DEFAULT)))));
  char* start = nullptr;
  read_attribute(*handle_, name, Handle(text_type(encoding)), static_cast<void*>(&start));
  const std::unique_ptr<char, decltype(&H5free_memory)> owner(start, H5free_memory);
  return start ? start : "";
}

void Hdf5Group::write_image(const std::string& name, const PackedImage& image) const {
  const int rank = image.channels == 1 ? 2 : 3;
  const std::array<hsize_t, 3> shape{static_cast<hsize_t>(image.size.height), static_cast<hsize_t>(image.size.width),
                                     3};
  const std::array<hsize_t, 3> origin{};
  const Handle layout(without_times()), space(H5Screate_simple(rank, shape.data(), nullptr));
  checked(H5Pset_chunk(layout, rank, shape.data()));
  checked(H5Pset_deflate(layout, 1));
  const Handle dataset(H5Dcreate2(*handle_, name.c_str(), H5T_STD_U8LE, space, H5P_DEFAULT, layout, H5P_DEFAULT));
  checked(H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, origin.data(), image.zlib_stream.size(), image.zlib_stream.data()));
}

FetchedImage Hdf5Group::fetch_image(const std::string& name) const {
  const Handle dataset(H5Dopen2(*handle_, name.c_str(), H5P_DEFAULT));
  const std::vector<int64_t> shape = shape_of(dataset);
  const size_t rank = shape.size();
  if ((rank != 2 && (rank != 3 || shape[2] != 3)) || shape[0] < 1 || shape[1] < 1 ||
      shape[0] > kMaxPagePixels / shape[1]) {
    throw std::runtime_error(name + " is not a grey or RGB page");
  }
  cv::Mat pixels(static_cast<int>(shape[0]), static_cast<int>(shape[1]), rank == 2 ? CV_8UC1 : CV_8UC3);
  if (!is_one_deflated_chunk(dataset, shape)) {  // as when another program has written it
    checked(H5Dread(dataset, H5T_NATIVE_UINT8, H5S_ALL, H5S_ALL, H5P_DEFAULT, pixels.data));
    return [pixels] { return pixels; };
  }
  const std::array<hsize_t, 3> origin{};
  hsize_t bytes = 0;
  checked(H5Dget_chunk_storage_size(dataset, origin.data(), &bytes));
  std::string stream(bytes, '\0');
  uint32_t skipped_filters = 0;
  checked(H5Dread_chunk(dataset, H5P_DEFAULT, origin.data(), &skipped_filters, stream.data()));
  return [pixels, stream = std::move(stream)] {
    cv::Mat inflated = pixels;
    inflate_into(inflated, stream);
    return inflated;
  };
}

template <class Number>
void Hdf5Group::write_array(const std::string& name, const std::vector<Number>& values,
                            const std::vector<int64_t>& shape) const {
  const std::vector<hsize_t> sides(shape.begin(), shape.end());
  const Handle layout(without_times()), space(H5Screate_simple(static_cast<int>(sides.size()), sides.data(), nullptr));
  const Handle dataset(H5Dcreate2(*handle_, name.c_str(), type_of(Number{}), space, H5P_DEFAULT, layout, H5P_DEFAULT));
  checked(H5Dwrite(dataset, type_of(Number{}), H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
}

template <class Number>
std::vector<int64_t> Hdf5Group::read_array(const std::string& name, std::vector<Number>& values) const {
  const Handle dataset(H5Dopen2(*handle_, name.c_str(), H5P_DEFAULT));
  const auto count = static_cast<hsize_t>(checked(H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset)))));
  hsize_t file_bytes = 0;
  checked(H5Fget_filesize(Handle(H5Iget_file_id(dataset)), &file_bytes));
  if (count > file_bytes) throw std::runtime_error(name + " is larger than its file");
  values.resize(count);
  checked(H5Dread(dataset, type_of(Number{}), H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  return shape_of(dataset);
}

template void Hdf5Group::write_array(const std::string&, const std::vector<float>&, const std::vector<int64_t>&) const;
template void Hdf5Group::write_array(const std::string&, const std::vector<double>&, const std::vector<int64_t>&) const;
template std::vector<int64_t> Hdf5Group::read_array(const std::string&, std::vector<float>&) const;
template std::vector<int64_t> Hdf5Group::read_array(const std::string&, std::vector<double>&) const;

}  // namespace inkmend
