#include "kernels/collective/group.h"

#include <gloo/allreduce.h>
#include <gloo/broadcast.h>
#include <gloo/gather.h>
#include <gloo/math.h>
#include <gloo/rendezvous/context.h>
#include <gloo/rendezvous/file_store.h>
#include <gloo/rendezvous/prefix_store.h>
#include <gloo/transport/tcp/device.h>

#include <csignal>
#include <fstream>

#include "kernels/core/error.h"

namespace inkmend {
namespace {

// Gloo's buffers take a limit of zero literally.
constexpr std::chrono::milliseconds kForever = std::chrono::years(10);
// Gloo's own collectives mark their slots in the top byte.
constexpr uint64_t kGatherSlot = 1, kExchangeSlot = 2;

// FileStore::get gives up after 30 s, and a network file system may take longer to show a new file.
class PatientStore final : public gloo::rendezvous::FileStore {
 public:
  PatientStore(const std::string& folder, std::chrono::milliseconds patience)
      : FileStore(folder), patience_(patience) {}

  using FileStore::wait;
  void wait(const std::vector<std::string>& keys) override { wait(keys, patience_); }

  // FileStore::set does not notice a full disk, and would publish half an address.
  void set(const std::string& key, const std::vector<char>& data) override {
    const std::string aside = tmpPath(key), file = objectPath(key);
    std::ofstream out(aside, std::ios::binary);
    out.write(data.data(), std::ssize(data));
    out.close();
    if (out && std::rename(aside.c_str(), file.c_str()) == 0) return;
    throw std::filesystem::filesystem_error("", file, std::error_code(errno, std::generic_category()));
  }

 private:
  std::chrono::milliseconds patience_;
};

template <class Work>
void over_network(const Work& work) {
  try {
    work();
  } catch (const gloo::IoException& error) {
    throw ConnectionLost(fmt::format("the connection to another rank broke: {}", error.what()));
  }
}

template <class T>
void from_leader(const std::shared_ptr<gloo::Context>& context, T* values, size_t count) {
  gloo::BroadcastOptions options(context);
  options.setRoot(0);
  options.setOutput(values, count);
  gloo::broadcast(options);
}

template <class T>
std::vector<T> to_leader(const std::shared_ptr<gloo::Context>& context, T* values, size_t count) {
  std::vector<T> all(context->rank == 0 ? context->size * count : 0);
  gloo::GatherOptions options(context);
  options.setRoot(0);
  options.setInput(values, count);
  if (context->rank == 0) options.setOutput(all.data(), all.size());
  gloo::gather(options);
  return all;
}

}  // namespace

Group::Group(Place place, const std::filesystem::path& folder, const std::string& address, double seconds)
    : place_(place) {
  std::signal(SIGPIPE, SIG_IGN);  // Gloo writes to its sockets without MSG_NOSIGNAL
  const auto patience = std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
  const auto connect = [&](const char* purpose) {
    PatientStore files(folder, patience);
    gloo::rendezvous::PrefixStore store(purpose, files);
    std::shared_ptr<gloo::transport::Device> network = gloo::transport::tcp::CreateDevice(address.c_str());
    auto context = std::make_shared<gloo::rendezvous::Context>(place.rank, place.ranks);
    context->setTimeout(patience);
    context->connectFullMesh(store, network);
    context->setTimeout(kForever);
    return context;
  };
  try {
    context_ = connect("collectives");
    exchanges_ = connect("exchanges");
  } catch (const std::filesystem::filesystem_error& error) {
    fail("cannot write {}: {}; free some space there", error.path1().string(), error.code().message());
  } catch (const std::exception& error) {
    fail("rank {} at {} cannot connect to the others; name a network that all share in GLOO_SOCKET_IFNAME\n{}",
         place.rank, address, error.what());
  }
}

template <class Work>
void Group::together(const Work& work) {
  if (size() > 1) pulse_.during([&] { over_network(work); });
}

void Group::sum(std::span<float> values) {
  together([&] {
    gloo::AllreduceOptions options(context_);
    options.setOutput(values.data(), values.size());
    options.setReduceFunction(
        [](void* sum, const void* a, const void* b, size_t n) { gloo::sum<float>(sum, a, b, n); });
    gloo::allreduce(options);
  });
}

// Through the leader, since a ring would take a turn for each rank.
void Group::largest(std::span<int64_t> values) {
  together([&] {
    const std::vector<int64_t> all = to_leader(context_, values.data(), values.size());
    for (size_t i = 0; i < all.size(); ++i) values[i % values.size()] = std::max(values[i % values.size()], all[i]);
    from_leader(context_, values.data(), values.size());
  });
}

void Group::barrier() {
  int64_t nothing = 0;
  largest({&nothing, 1});
}

std::string Group::broadcast(std::string bytes) {
  together([&] {
    size_t length = bytes.size();
    from_leader(context_, &length, 1);
    bytes.resize(length);
    if (length > 0) from_leader(context_, bytes.data(), length);
  });
  return bytes;
}

std::vector<std::string> Group::gather(std::string bytes) {
  std::vector<std::string> all(leads() ? size() : 0);
  together([&] {
    size_t length = bytes.size();
    const std::vector<size_t> lengths = to_leader(context_, &length, 1);
    if (!leads()) {
      const auto buffer = context_->createUnboundBuffer(bytes.data(), length);
      buffer->send(0, kGatherSlot);
      buffer->waitSend(kForever);
    }
    for (int rank = 1; rank < std::ssize(all); ++rank) {
      all[rank].resize(lengths[rank]);
      const auto buffer = context_->createUnboundBuffer(all[rank].data(), lengths[rank]);
      buffer->recv(rank, kGatherSlot);
      buffer->waitRecv(kForever);
    }
  });
  if (leads()) all[0] = std::move(bytes);
  return all;
}

void Group::exchange(int peer, const void* out, void* in, size_t bytes) {
  over_network([&] {
    const auto sent = exchanges_->createUnboundBuffer(const_cast<void*>(out), bytes);
    const auto received = exchanges_->createUnboundBuffer(in, bytes);
    received->recv(peer, kExchangeSlot);
    sent->send(peer, kExchangeSlot);
    received->waitRecv(kForever);
    sent->waitSend(kForever);
  });
}

}  // namespace inkmend
